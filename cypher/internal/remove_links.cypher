// `row.links` has the other ends' ids as keys. Returns the ones that users had added to.
UNWIND $rows AS row
MATCH (:Corder {id: row.owner})-[link:$($type)]->(other)
WHERE link.corder = true AND row.links[coalesce(toStringOrNull(other.id), '')] IS NOT NULL
WITH link, row.owner AS owner, other.id AS other,
  [key IN keys(link) WHERE NOT key IN $ours | [key, link[key]]] AS added
DELETE link
WITH owner, other, added WHERE added <> []
RETURN owner, other, added
