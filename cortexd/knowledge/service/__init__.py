"""Reading sources and sanitizing replies, for the wiki and the skills."""
