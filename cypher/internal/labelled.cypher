// The nodes whose ids start with a prefix. Unlike a label, users cannot add that to another node.
MATCH (node:Corder) WHERE node.id STARTS WITH $prefix
RETURN properties(node) AS node
