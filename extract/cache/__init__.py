"""All that is derived from the stored documents. It can be deleted, and is then made again."""
