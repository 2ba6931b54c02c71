// The topics that one of your people has works on, each with the document that shows it best.
// :param person => "Ida Norvell"
// :param most => 20
MATCH (person:Corder) WHERE person.name = $person OR person.id = $person
MATCH (person)-[tie:KNOWS_ABOUT {corder: true}]->(topic:Topic)
MATCH (source:Corder {id: tie.source})
WITH topic, tie, source ORDER BY tie.weight DESC, topic.id LIMIT toInteger($most)
RETURN topic.name AS topic, tie.works AS works, nullIf(tie.latest, 0) AS latest,
       source.title AS evidence, source.url AS url
