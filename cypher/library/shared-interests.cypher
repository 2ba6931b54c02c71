// The topics and projects that two people share, by the weaker of their two ties.
// :param person => "Ida Norvell"
// :param other => "Aiko Tanemura"
MATCH (person:Corder) WHERE person.name = $person OR person.id = $person
MATCH (other:Corder) WHERE other.name = $other OR other.id = $other
MATCH (person)-[a:RELATED_TO {corder: true}]->(interest:Topic|Project)
MATCH (other)-[b:RELATED_TO {corder: true}]->(interest)
RETURN interest.name AS interest,
       CASE WHEN a.weight < b.weight THEN a.weight ELSE b.weight END AS weight
ORDER BY weight DESC, interest
