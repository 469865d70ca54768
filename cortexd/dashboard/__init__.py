"""A read-only web dashboard, served on loopback while `cortexd dashboard` runs."""
