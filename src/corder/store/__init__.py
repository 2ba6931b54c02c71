"""The SQLite cache of all that is derived from the documents. If lost, it is made again.

`Corpus` reads it, and redacts what it returns. The other modules are the pipeline's, to fill it.
"""
