"""cortexd and the real Hermes, in one run on the same files. `make bench` runs it."""
