"""Step 4: how far each claim is believed, and which one stands when they disagree."""
