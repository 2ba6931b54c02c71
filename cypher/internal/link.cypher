MATCH (source:Corder {id: $source}), (target:Corder {id: $target})
MATCH (source)-[link]->(target) WHERE type(link) = $type AND link.corder = true
RETURN link AS element
