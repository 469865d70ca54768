"""What a context file names that no longer exists."""
