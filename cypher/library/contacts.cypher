// The most often named organizations, each with the three people closest to it.
// :param most => 20
MATCH (organization:Corder:Organization)-[tie:RELATED_TO {corder: true}]->(person:Person)
WITH organization, person ORDER BY person.member DESC, tie.weight DESC, person.id
RETURN organization.name AS organization, organization.documents AS documents,
       collect(person.name)[..3] AS contacts
ORDER BY documents DESC, organization LIMIT toInteger($most)
