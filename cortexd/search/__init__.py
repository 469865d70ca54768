"""Full-text search by words and by meaning, for `resolve` and `wiki`.

Files are cut into `passages`, and a question into `terms`, which are widened by `meaning`. An index (`store`, kept
fresh by `service`) narrows the passages to a shortlist. `ranking` orders that together with passages that are in no
index, so that scores from all sources can be compared.
"""
