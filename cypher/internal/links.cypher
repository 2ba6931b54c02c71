// Those nodes' relationships of one type, in columns. A bad number reads as 0.
MATCH (node:Corder) WHERE node.id STARTS WITH $prefix
CALL (node) {
  MATCH (node)-[link:$($type)]->(other)
  WHERE link.corder = true
  RETURN collect(other.id) AS others, collect(link) AS links
}
RETURN node.id AS id, others, [name IN $names | [value IN [link IN links | link[name]] |
  CASE WHEN name = 'source' THEN toStringOrNull(value)
       WHEN value > 0 THEN value ELSE 0 END]] AS columns
