"""The long-running process: it listens, watches, reloads, logs and stops."""
