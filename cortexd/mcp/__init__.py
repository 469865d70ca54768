"""An MCP server that gives any agent a few of the daemon's operations, none of which changes anything."""
