// A value that is there already stays. Returns what each node that was found had before.
UNWIND $rows AS row
CALL (row) {
  MATCH (node:Corder {id: row.ids[0]})
  WITH node, labels(node) AS labels, keys(node) AS names
  SET node:$(row.labels)
  FOREACH (key IN keys(row.properties) | SET node[key] = coalesce(node[key], row.properties[key]))
  RETURN labels, names
}
RETURN row.place AS place, labels, names
