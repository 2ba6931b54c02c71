// Names from this network that the other queries have answers for.
MATCH (one:Corder:Person)
WITH one, EXISTS { (one)-[:MEMBER_OF {home: true}]->() } AND EXISTS { (one)-[:WORKED_WITH]-() }
  AND EXISTS { (one)-[:KNOWS_ABOUT]->() } AS is_placed
ORDER BY is_placed DESC, one.member DESC, one.documents DESC, one.id LIMIT 1
WITH one, head(COLLECT {
  MATCH (one)-[tie:WORKED_WITH|RELATED_TO]-(other:Person)
  RETURN other.name ORDER BY type(tie) DESC, other.member DESC, tie.weight DESC, other.id
}) AS other, head(COLLECT {
  MATCH (one)-[tie:KNOWS_ABOUT|RELATED_TO]->(topic:Topic)
  RETURN topic.name ORDER BY type(tie), tie.weight DESC, topic.id
}) AS topic
RETURN one.name AS person, one.name AS entity, other, topic, last(split(one.name, ' ')) AS text,
  head(COLLECT { MATCH (company:Corder)-[:HAS_TERM]->() RETURN company.name ORDER BY company.id }) AS company
