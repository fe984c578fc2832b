"""Categories, types, lexicons, corpora and the AB chart."""
