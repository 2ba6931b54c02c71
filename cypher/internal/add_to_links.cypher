// A value that is there already stays. Returns each relationship found, as it is afterwards.
UNWIND $rows AS row
CALL (row) {
  MATCH (source:Corder {id: row.ids[0]}), (target:Corder {id: row.ids[1]})
  MATCH (source)-[link]->(target) WHERE type(link) = row.type AND link.corder = true
  FOREACH (key IN keys(row.properties) | SET link[key] = coalesce(link[key], row.properties[key]))
  RETURN properties(link) AS properties
}
RETURN row.place AS place, properties
