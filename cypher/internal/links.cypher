// Those nodes' relationships of one type, in columns. What is no number from 0 up reads as 0.
MATCH (node:Corder) WHERE node.id STARTS WITH $prefix
CALL (node) {
  MATCH (node)-[link:$($type)]->(other)
  WHERE link.corder = true AND other.id STARTS WITH $ends
  RETURN collect(other.id) AS others, collect(link) AS links
}
RETURN node.id AS id, others, [name IN $names | [value IN [link IN links | link[name]] |
  CASE WHEN value > 0 THEN value WHEN value = true THEN 1 ELSE 0 END]] AS columns
