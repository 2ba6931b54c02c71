"""Related terms, and the ontology."""
