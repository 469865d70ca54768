"""Is this text safe to load? Verdicts, findings with positions, and the text that may reach the model."""
