"""Real parts for the tests: a machine in a temporary HOME, and a daemon on a socket."""
