"""The daemon's health, status and recent events."""
