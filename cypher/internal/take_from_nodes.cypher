UNWIND $rows AS row
MATCH (node:Corder {id: row.ids[0]})
REMOVE node:$(row.labels)
FOREACH (key IN keys(row.properties) | SET node[key] = null)
