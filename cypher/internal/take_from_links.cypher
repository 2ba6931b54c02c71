UNWIND $rows AS row
MATCH (source:Corder {id: row.ids[0]}), (target:Corder {id: row.ids[1]})
MATCH (source)-[link]->(target) WHERE type(link) = row.type AND link.corder = true
FOREACH (key IN keys(row.properties) | SET link[key] = null)
