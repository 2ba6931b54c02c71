// The documents that name an entity, its own page first and then by mentions.
// :param entity => "Tomas Brekke"
// :param most => 20
MATCH (entity:Corder) WHERE entity.name = $entity OR entity.id = $entity
MATCH (entity)-[named:MENTIONED_IN {corder: true}]->(document)
RETURN document.title AS title, named.count AS mentions, named.author AS author, document.url AS url
ORDER BY named.subject DESC, mentions DESC, url LIMIT toInteger($most)
