MATCH (node:Corder {id: $id})
REMOVE node:$($labels)
