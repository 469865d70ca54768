"""How far each source is believed, for memory and resolve alike."""
