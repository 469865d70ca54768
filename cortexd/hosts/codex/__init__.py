"""Codex: its settings, instruction files and memory."""
