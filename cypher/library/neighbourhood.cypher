// A picture of the strongest ties of a person, organization, project or topic.
// :param entity => "Tomas Brekke"
// :param most => 20
MATCH (entity:Corder) WHERE entity.name = $entity OR entity.id = $entity
MATCH path = (entity)-[tie:RELATED_TO {corder: true}]->(other)
RETURN path, tie.weight AS weight
ORDER BY weight DESC, other.id LIMIT toInteger($most)
