MATCH (node:$($labels)) WHERE properties(node) = $properties
RETURN node LIMIT 2
