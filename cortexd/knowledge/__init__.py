"""The exact parts of keeping a wiki and learning skills: parsing, links, search terms, splitting and lint."""
