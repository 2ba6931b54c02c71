// Pairs of your people, in different communities, who share topics and have never met.
// :param most => 20
MATCH (topic:Corder:Topic)
// Only a topic's five strongest people count, so that a broad one does not pair everybody.
CALL (topic) {
  MATCH (topic)-[tie:RELATED_TO {corder: true}]->(person:Person {member: true})
  WHERE tie.cooccurrences > 1 AND tie.weight > 0
  WITH person, tie ORDER BY tie.weight DESC, person.id LIMIT 5
  RETURN collect({person: person, weight: tie.weight}) AS holders, toFloat(max(tie.weight)) AS best
}
UNWIND holders AS a
UNWIND holders AS b
// A topic counts by the weaker of the two ties, and less the further that is behind the best.
WITH a.person AS first, b.person AS second, topic,
     log(1 + CASE WHEN a.weight < b.weight THEN a.weight ELSE b.weight END)
       * sqrt(a.weight * b.weight) / best AS weight
WHERE first.id < second.id
WITH first, second, topic, weight ORDER BY weight DESC, topic.id
WITH first, second, collect(topic.name) AS topics, sum(weight) AS weight
ORDER BY weight DESC, first.id, second.id
WHERE NOT EXISTS { (first)-[:MEMBER_OF {level: 1, home: true}]->()<-[:MEMBER_OF {home: true}]-(second) }
  AND NOT EXISTS { (first)-[:WORKED_WITH]-(second) }
  // They may also have met if they have a tie of some strength, or share a page that is no list.
  AND NOT EXISTS { (first)-[tie:RELATED_TO]-(second) WHERE tie.collaboration >= 0.05 }
  AND NOT EXISTS { (first)-[:MENTIONED_IN]->(page)<-[:MENTIONED_IN]-(second) WHERE page.people <= 12 }
RETURN first.name AS first, second.name AS second, topics, weight,
       first.id AS first_id, second.id AS second_id
LIMIT toInteger($most)
