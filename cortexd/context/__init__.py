"""Which files apply here, and the exact text that the model should get from them."""
