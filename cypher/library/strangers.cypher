// Pairs who share topics and no document, lists of over 20 people aside.
// :param most => 20
MATCH (topic:Corder:Topic)
// Only a topic's five strongest people count, so that a broad one does not pair everybody.
CALL (topic) {
  MATCH (topic)-[tie:RELATED_TO {corder: true}]->(person:Person)
  WITH person, tie ORDER BY tie.weight DESC, person.id LIMIT 5
  RETURN collect({person: person, weight: tie.weight}) AS holders
}
UNWIND holders AS a
UNWIND holders AS b
WITH a.person AS first, b.person AS second, topic, sqrt(a.weight * b.weight) AS weight
WHERE first.id < second.id
WITH first, second, topic, weight ORDER BY weight DESC, topic.id
WITH first, second, collect(topic.name) AS topics, sum(weight) AS weight
ORDER BY weight DESC, first.id, second.id
WHERE NOT EXISTS {
  (first)-[:MENTIONED_IN]->(document)<-[:MENTIONED_IN]-(second)
  WHERE COUNT { (document)<-[:MENTIONED_IN]-(:Person) } <= 20
}
RETURN first.name AS first, second.name AS second, topics, weight LIMIT toInteger($most)
