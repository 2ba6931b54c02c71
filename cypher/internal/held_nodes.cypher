// Every node of ours, with the relationships that it owns.
MATCH (node:Corder) WHERE node.id IS :: STRING NOT NULL
RETURN labels(node) AS labels, properties(node) AS properties,
  [(node)-[link]->(other) WHERE NOT type(link) IN $incoming AND link.corder = true
    | [type(link), other.id, properties(link)]] +
  [(node)<-[link]-(other) WHERE type(link) IN $incoming AND link.corder = true
    | [type(link), other.id, properties(link)]] AS links
