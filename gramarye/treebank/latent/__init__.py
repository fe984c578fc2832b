"""PCFGs with latent annotations, as in the Berkeley parser."""
