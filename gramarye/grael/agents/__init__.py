"""The kinds of agent. ``species.py`` is their contract, and ``registry.py`` lists them."""
