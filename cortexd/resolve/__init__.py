"""Which source do we believe?

`chain.follow` takes a question through five steps, for each source that `matrix` names:

1. `question`: what is being asked?
2. `evidence`: what does the source say?
3. `relevance`: which of that is an answer, which a lead, and which a near miss?
4. `conflicts`: which claim stands, given how far `cortexd.confidence` believes each?
5. `answer`: the reply, and its record.
"""
