"""What model calls cost: tokens by day, model and effort, and what became of the prompt cache."""
