"""What the web explorer shows, all of it read from the cache and none from Neo4j."""
