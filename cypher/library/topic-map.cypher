// A picture of a topic's people and the communities that they are at home in.
// :param topic => "ocean acidification"
// :param most => 20
MATCH (topic:Corder) WHERE topic.name = $topic OR topic.id = $topic
MATCH expert = (topic)-[tie:RELATED_TO {corder: true}]->(person:Person)
WITH expert, person ORDER BY person.member DESC, tie.weight DESC, person.id LIMIT toInteger($most)
OPTIONAL MATCH home = (person)-[:MEMBER_OF {level: 1, home: true}]->()
RETURN expert, home
