// A person's strongest topics, projects, organizations and colleagues.
// :param person => "Ida Norvell"
// :param most => 20
MATCH (person:Corder) WHERE person.name = $person OR person.id = $person
MATCH (person)-[tie:RELATED_TO {corder: true}]->(other)
WITH other, split(other.id, ':')[0] AS type ORDER BY tie.weight DESC, other.id
RETURN type, collect(other.name)[..toInteger($most)] AS strongest
ORDER BY type
