UNWIND $ids AS id
MATCH (node:Corder {id: id})
DETACH DELETE node
