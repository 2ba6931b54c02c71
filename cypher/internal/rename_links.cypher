// Gives another type to the user's relationships that touch one of our nodes.
MATCH (source)-[old]->(target)
WHERE type(old) = $old AND (source:Corder OR target:Corder)
  AND (old.corder IS NULL OR old.corder <> true)
CREATE (source)-[new:$($new)]->(target)
SET new = properties(old)
DELETE old
