// Neo4j keeps both numbers, so this takes no time.
CALL () { MATCH (node:Corder) RETURN count(node) AS nodes }
CALL () { MATCH (:Corder)-[link]->() RETURN count(link) AS relationships }
RETURN nodes, relationships
