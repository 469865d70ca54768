"""`cortexd install`, `uninstall` and `doctor`."""
