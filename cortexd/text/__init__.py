"""What every feature needs to know about text: its encoding, its Markdown blocks, its secrets."""
