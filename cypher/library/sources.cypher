// The documents behind a tie: those that name both of its ends.
// :param entity => "Tomas Brekke"
// :param other => "Aiko Tanemura"
MATCH (entity:Corder) WHERE entity.name = $entity OR entity.id = $entity
MATCH (other:Corder) WHERE other.name = $other OR other.id = $other
MATCH (entity)-[a:MENTIONED_IN]->(document:Corder)<-[b:MENTIONED_IN]-(other)
RETURN document.title AS title, document.date AS date, document.url AS url
ORDER BY a.count * b.count DESC, url
