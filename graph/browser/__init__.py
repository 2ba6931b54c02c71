"""Neo4j Browser, with our colours and a guide to the query library."""
