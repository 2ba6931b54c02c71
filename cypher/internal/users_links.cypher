// The relationships that users made to or from these nodes.
UNWIND $ids AS id
MATCH (:Corder {id: id})-[link]-() WHERE link.corder IS NULL OR link.corder <> true
WITH DISTINCT link
RETURN link, startNode(link) AS source, endNode(link) AS target
