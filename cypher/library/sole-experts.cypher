// Topics that rest on one of your people, who has most of the weight and half of the documents.
// :param share => 0.55
// :param most => 20
MATCH (topic:Corder:Topic)-[tie:RELATED_TO {corder: true}]->(person:Person {member: true})
WHERE topic.documents > 1 AND tie.weight > 0
WITH topic, person, tie ORDER BY tie.weight DESC, person.id
WITH topic, collect(person) AS people, head(collect(tie)) AS best, toFloat(sum(tie.weight)) AS total
WITH topic, people[0] AS person, people[1] AS next, best.weight / total AS held,
     best.cooccurrences AS passages
WHERE held >= $share AND passages >= 3
MATCH (topic)-[:MENTIONED_IN]->(document:Corder)<-[:MENTIONED_IN]-(person)
WITH topic, person, next, held, passages, count(document) AS shared, max(document.date) AS latest
ORDER BY held * held * shared * passages DESC, topic.id
WHERE shared >= 2 AND 2 * shared >= topic.documents
RETURN topic.name AS topic, person.name AS person, round(held, 2) AS share,
       topic.documents AS documents, shared, passages, coalesce(next.name, '') AS next,
       coalesce(latest, '') AS latest, person.id AS id
LIMIT toInteger($most)
