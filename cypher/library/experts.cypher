// The people most strongly tied to a topic, members first, with the relation strength R.
// :param topic => "ocean acidification"
// :param most => 20
MATCH (topic:Corder) WHERE topic.name = $topic OR topic.id = $topic
MATCH (network:Corder {id: 'network'})
MATCH (topic)-[tie:RELATED_TO {corder: true}]->(person:Person)
RETURN person.name AS person, tie.weight / network.fragments AS strength,
       tie.cooccurrences AS cooccurrences, person.member AS member
ORDER BY member DESC, strength DESC, person LIMIT toInteger($most)
