"""Step 5: the reply, and its record."""
