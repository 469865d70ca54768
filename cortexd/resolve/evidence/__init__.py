"""Step 2: what each source says. Memory, history and docs give passages, and live checks give clues."""
