"""Claude Code: its settings, instruction files and memory."""
