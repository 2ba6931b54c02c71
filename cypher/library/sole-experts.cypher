// Topics on which one person holds most of the weight of all ties to people.
// :param share => 0.5
// :param most => 20
MATCH (topic:Corder:Topic)-[tie:RELATED_TO {corder: true}]->(person:Person)
WHERE topic.documents > 1
WITH topic, person, tie ORDER BY tie.weight DESC, person.id
WITH topic, collect(person.name)[0] AS person, max(tie.weight) / sum(tie.weight) AS share
WHERE share >= $share
RETURN topic.name AS topic, person, round(share, 2) AS share, topic.documents AS documents
ORDER BY documents DESC, share DESC, topic LIMIT toInteger($most)
