"""Communities of practice: people who work together, or on the same things."""
