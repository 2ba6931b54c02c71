// A value that is there already stays. Returns each node found, as it is afterwards.
UNWIND $rows AS row
CALL (row) {
  MATCH (node:Corder {id: row.ids[0]})
  SET node:$(row.labels)
  FOREACH (key IN keys(row.properties) | SET node[key] = coalesce(node[key], row.properties[key]))
  RETURN properties(node) AS properties
}
RETURN row.place AS place, properties
