// `row.links` maps the other end's id to properties, so that a hub is walked only once.
UNWIND $rows AS row
MATCH (:Corder {id: row.owner})-[link:$($type)]->(other)
WHERE link.corder = true
WITH link, row.links[coalesce(toStringOrNull(other.id), '')] AS changed
WHERE changed IS NOT NULL
SET link += changed
