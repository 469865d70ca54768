"""The Hermes Agent: its home, config, memory, skills and history, and the plugin with its installer."""
