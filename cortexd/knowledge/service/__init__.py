"""Reading sources and screening replies, for the wiki and the skills."""
