// Deletes so many copies of a user's relationship.
UNWIND $rows AS row
CALL (row) {
  MATCH (source) WHERE elementId(source) = row.source
  MATCH (source)-[link]->(target)
  WHERE elementId(target) = row.target AND type(link) = row.type
    AND properties(link) = row.properties
  WITH collect(link) AS links
  FOREACH (link IN links[..row.copies] | DELETE link)
}
