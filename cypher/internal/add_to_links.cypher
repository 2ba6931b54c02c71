// A value that is there already stays. Returns what each relationship that was found had before.
UNWIND $rows AS row
CALL (row) {
  MATCH (source:Corder {id: row.ids[0]}), (target:Corder {id: row.ids[1]})
  MATCH (source)-[link]->(target) WHERE type(link) = row.type AND link.corder = true
  WITH link, keys(link) AS names
  FOREACH (key IN keys(row.properties) | SET link[key] = coalesce(link[key], row.properties[key]))
  RETURN names
}
RETURN row.place AS place, names
