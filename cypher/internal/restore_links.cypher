// Creates only the copies that are missing, so it is safe to repeat.
UNWIND $rows AS row
CALL (row) {
  MATCH (source) WHERE elementId(source) = row.source
  MATCH (target) WHERE elementId(target) = row.target
  WITH source, target, COUNT {
    (source)-[link]->(target) WHERE type(link) = row.type AND properties(link) = row.properties
  } AS existing
  FOREACH (copy IN range(existing + 1, row.copies) |
    CREATE (source)-[link:$(row.type)]->(target) SET link = row.properties)
  RETURN existing
}
RETURN row.place AS place, existing
