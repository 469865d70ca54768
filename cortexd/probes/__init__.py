"""What is on this machine: stat calls, the socket and process tables, and the version commands of known programs."""
