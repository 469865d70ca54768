"""The prompt-injection scanner: verdicts, findings with positions, and the text that may reach the model."""
