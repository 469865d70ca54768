"""The config file: its keys, reading it as the person meant it, and following it while the daemon runs."""
