"""Finding experts and documents."""
