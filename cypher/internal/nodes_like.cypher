// The nodes that have these labels, and exactly one of these maps of properties.
MATCH (node:$($labels)) WHERE properties(node) IN $wanted
RETURN node
