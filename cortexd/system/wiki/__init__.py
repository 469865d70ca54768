"""A wiki on disk: its files, and the index that is derived from them."""
