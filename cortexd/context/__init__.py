"""Context files: which ones apply to a session, and the exact text that the model gets from them."""
