"""Serving the agents that have hooks. A hook can add text and cannot take any away, so here cortexd only warns."""
