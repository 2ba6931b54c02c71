// Topics that rest on one of your people, who has most of the works on it, in several documents.
// :param share => 0.55
// :param most => 20
MATCH (topic:Corder:Topic)<-[tie:KNOWS_ABOUT {corder: true}]-(person:Person {member: true})
WITH topic, person, tie ORDER BY tie.works DESC, tie.weight DESC, person.id
WITH topic, collect(person) AS people, collect(tie) AS ties, toFloat(sum(tie.works)) AS total,
     [name IN [topic.name] + topic.aliases | split(replace(toLower(name), '-', ' '), ' ')] AS names
// The starts of a name's words, alone and run together, are shared by its other forms.
WITH topic, people, ties, total, [words IN names | [word IN words | left(word, 4)]]
     + [[left(reduce(text = '', word IN names[0] | text + word), 8)]] AS names
WITH collect({topic: topic, people: people, ties: ties, total: total, names: names}) AS topics
UNWIND topics AS it
WITH topics, it, it.topic AS topic, it.people[0] AS person, it.ties[0] AS best, it.ties[1] AS next
WHERE best.works >= $share * it.total AND best.documents > 1 AND best.main > 0
  AND best.works - best.named > 1 AND coalesce(next.works, 0) * 3 <= best.works
MATCH (topic)-[:MENTIONED_IN]->(document:Corder)<-[:MENTIONED_IN]-(person)
WITH topics, it, topic, person, best, next, count(document) AS shared
// Others may know it if it is mostly written of elsewhere, or under a similar name.
WHERE 2 * shared >= topic.documents AND none(other IN topics WHERE other.topic <> topic
  AND any(tie IN other.ties WHERE tie.main > 0 AND startNode(tie) <> person)
  AND (all(root IN it.names[0] WHERE root IN other.names[0]) OR last(it.names) = last(other.names)
       OR any(name IN other.names WHERE all(root IN name WHERE root IN it.names[0]))))
WITH it, topic, person, best, next, shared ORDER BY best.weight * best.works / it.total DESC, topic.id
RETURN topic.name AS topic, person.name AS person, round(best.works / it.total, 2) AS share,
       best.works AS works, topic.documents AS documents, shared,
       coalesce(it.people[1].name, '') AS next, coalesce(next.works, 0) AS next_works,
       CASE WHEN best.latest > 0 THEN toString(best.latest) ELSE '' END AS latest,
       person.id AS id, topic.id AS topic_id
LIMIT toInteger($most)
