"""Every Cypher statement, as files."""
