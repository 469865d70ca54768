"""Full-text search by words and by meaning, for `resolve` and `wiki`.

Files are cut into `passages`, which an index (`store`, kept fresh by `service`) narrows to a shortlist. `ranking`
orders a shortlist together with passages that are in no index, so that scores from all sources can be compared.
"""
