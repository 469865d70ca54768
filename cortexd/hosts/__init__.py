"""One package for each agent: where its files are, their formats, its hooks, and how to install into it."""
