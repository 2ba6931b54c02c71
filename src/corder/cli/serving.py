"""`corder serve`: the web explorer."""
