"""`cortexd status` and `cortexd log`."""
