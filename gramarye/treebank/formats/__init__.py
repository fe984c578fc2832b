"""The file formats of treebanks. ``registry.py`` lists them."""
