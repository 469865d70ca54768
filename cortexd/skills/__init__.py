"""Skills in Hermes's format: drafting one from documents, and checking one."""
