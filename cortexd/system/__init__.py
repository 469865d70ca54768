"""Every effect: files, live checks, the store and the Hermes home."""
