"""What surrounds an entity: its ties, their causes, and the people beyond them."""
