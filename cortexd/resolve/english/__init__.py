"""How words are compared. Every step uses it."""
