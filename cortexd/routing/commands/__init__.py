"""`cortexd route` and `cortexd router`."""
