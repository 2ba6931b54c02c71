// Your people who have works on a topic, each with the document that shows it best.
// :param topic => "ocean acidification"
// :param most => 20
MATCH (topic:Corder) WHERE topic.name = $topic OR topic.id = $topic
MATCH (topic)<-[tie:KNOWS_ABOUT {corder: true}]-(person:Person)
MATCH (source:Corder {id: tie.source})
WITH person, tie, source ORDER BY tie.weight DESC, person.id LIMIT toInteger($most)
RETURN person.name AS person, tie.works AS works, nullIf(tie.latest, 0) AS latest,
       source.title AS evidence, source.url AS url
