"""Who knows what, and who knows whom."""
