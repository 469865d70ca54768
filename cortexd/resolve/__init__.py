"""Which source do we believe?

`question` finds the situation, for which `matrix` names the sources. `chain` asks them in turn for `evidence`: live
checks, and the passages that a search ranks first. Only exact evidence is sure: a check that accounts for the whole
question, or one of the few `statements` that are taken word for word. `conflicts` decides between claims.
"""
