"""A wiki in the layout of Hermes's `llm-wiki` skill: raw sources, the pages written from them, and a schema."""
