// The relationships that leave our nodes and are a user's, or have a property that is not ours.
MATCH (source:Corder)-[link]->(target)
WHERE link.corder IS NULL OR link.corder <> true OR NOT target:Corder
  OR any(key IN keys(link) WHERE NOT key IN coalesce($ours[type(link)], ['corder']))
RETURN link, source, target
