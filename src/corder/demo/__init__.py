"""A small invented institute to try corder on."""
