"""Which source do we believe?

`chain.follow` takes a question through five steps, each a package, for each source that `matrix` names:

1. `question`: what is being asked?
2. `evidence`: what does the source say?
3. `relevance`: which of that is an answer, which a lead, and which a near miss?
4. `weighing`: how far is each claim believed, and which one stands?
5. `answer`: the reply, and its record.

Only the scoring of claims is exported here, so that importing it stays cheap.
"""
