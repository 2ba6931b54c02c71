"""Communities of practice, and the report."""
