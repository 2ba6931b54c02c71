UNWIND $ids AS id
MATCH (node:Corder {id: id})
RETURN node
