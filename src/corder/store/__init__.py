"""The SQLite cache of all that is derived from the documents. If lost, it is made again.

`Corpus` reads it. The other modules are the pipeline's, to fill it. Documents are redacted before
they get here, so it holds no forgotten name.
"""
