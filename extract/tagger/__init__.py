"""A small, fast model that finds and types names."""
