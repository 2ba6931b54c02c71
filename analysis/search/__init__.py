"""Finding experts and documents for any words."""
