"""Making Neo4j hold the network of a run. Only the pipeline sees the staged rows."""
