// How many dated documents name an entity in each year.
// :param entity => "Tomas Brekke"
MATCH (entity:Corder) WHERE entity.name = $entity OR entity.id = $entity
MATCH (entity)-[:MENTIONED_IN {corder: true}]->(document) WHERE document.date IS NOT NULL
RETURN toInteger(left(document.date, 4)) AS year, count(document) AS documents
ORDER BY year
