"""`cortexd drift` and `cortexd check`."""
