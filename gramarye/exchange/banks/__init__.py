"""Banks: sentences whose words have categories or tags, on their way to a corpus or lexicon."""
