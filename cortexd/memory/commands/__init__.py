"""`cortexd memory` and `cortexd checkpoint`."""
