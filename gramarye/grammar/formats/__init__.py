"""The text formats of corpora and lexicons."""
