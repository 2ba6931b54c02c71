"""The subjects a site writes about, found without a taxonomy."""
