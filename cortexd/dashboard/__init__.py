"""A read-only page of all that cortexd knows, served on loopback while `cortexd dashboard` runs."""
