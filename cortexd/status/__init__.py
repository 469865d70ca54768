"""The daemon's account of itself."""
