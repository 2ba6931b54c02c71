"""The Neo4j server, and the network as it is written to it and read from it."""
