"""`cortexd scan` and `cortexd trust`."""
