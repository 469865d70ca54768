"""Putting cortexd on a machine, taking it off again, and finding what is wrong with it."""
