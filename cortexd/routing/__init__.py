"""How hard should the model think about this message?"""
