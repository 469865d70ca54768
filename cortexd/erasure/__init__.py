"""Removing every copy that cortexd keeps of a deleted session or a purged memory entry, in whichever feature."""
