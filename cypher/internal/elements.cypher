UNWIND $ids AS id
MATCH (node:Corder {id: id})
RETURN id, elementId(node) AS element
