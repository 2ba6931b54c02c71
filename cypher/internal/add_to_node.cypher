MATCH (node:Corder {id: $id})
SET node += $properties, node:$($labels)
