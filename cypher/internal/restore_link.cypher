// Creates only the copies that are missing, so it is safe to repeat.
MATCH (source) WHERE elementId(source) = $source
MATCH (target) WHERE elementId(target) = $target
WITH source, target, COUNT {
  (source)-[link]->(target) WHERE type(link) = $type AND properties(link) = $properties
} AS existing
UNWIND range(existing + 1, $copies) AS copy
CREATE (source)-[link:$($type)]->(target)
SET link = $properties
