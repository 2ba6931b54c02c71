// Pairs of your people, in different communities, with works on the same topics and no sign of having met.
// :param most => 20
MATCH (:Corder:Person {member: true})-[tie:KNOWS_ABOUT {corder: true}]->()
WITH max(tie.latest) AS newest, count(DISTINCT startNode(tie)) AS members
MATCH (topic:Corder:Topic)<-[tie:KNOWS_ABOUT {corder: true}]-(person:Person {member: true})
WITH members, newest, topic, person, tie ORDER BY tie.weight DESC, person.id
// Each needs a work that is mainly on it, and either more than that or all of the credit.
WITH members, topic, count(tie) AS everyone, collect(
  CASE WHEN tie.main > 0 AND (tie.documents > 1 OR tie.weight >= 1)
        AND (tie.latest = 0 OR tie.latest >= newest - 6) THEN {person: person, tie: tie} END
)[..5] AS holders
// What most colleagues know is no reason to meet.
WHERE everyone <= 8 OR everyone <= members / 5
UNWIND holders AS a
UNWIND holders AS b
// A topic counts by the weaker of the two ties, and less the more documents have it.
WITH a.person AS first, b.person AS second, topic, a.tie.source = b.tie.source AS is_one_page,
     log(1 + CASE WHEN a.tie.weight < b.tie.weight THEN a.tie.weight ELSE b.tie.weight END)
       / sqrt(topic.documents) AS weight
WHERE first.id < second.id AND NOT is_one_page
WITH first, second, topic, weight ORDER BY weight DESC, topic.id
WITH first, second, collect(topic) AS topics, sum(weight) AS weight
ORDER BY weight DESC, first.id, second.id
WHERE NOT EXISTS { (first)-[:MEMBER_OF {level: 1, home: true}]->()<-[:MEMBER_OF {home: true}]-(second) }
  AND NOT EXISTS { (first)-[:WORKED_WITH]-(second) }
  // They may also have met if they have a tie of some strength, or share a page that is no list,
  // or several that are.
  AND NOT EXISTS { (first)-[tie:RELATED_TO]-(second) WHERE tie.collaboration >= 0.05 }
  AND NOT EXISTS { (first)-[:MENTIONED_IN]->(page)<-[:MENTIONED_IN]-(second) WHERE page.people <= 12 }
  AND COUNT { (first)-[:MENTIONED_IN]->()<-[:MENTIONED_IN]-(second) } < 4
RETURN first.name AS first, second.name AS second, [topic IN topics | topic.name] AS topics, weight,
       first.id AS first_id, second.id AS second_id, [topic IN topics | topic.id] AS topic_ids
LIMIT toInteger($most)
