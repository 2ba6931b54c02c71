// The people who wrote the most documents, each with their newest.
// :param most => 20
MATCH (person:Corder:Person)-[:AUTHORED {corder: true}]->(document:Document)
WITH person, document ORDER BY coalesce(document.date, '') DESC, document.id
WITH person, count(document) AS documents, head(collect(document)) AS newest
ORDER BY person.member DESC, documents DESC, person.id LIMIT toInteger($most)
RETURN person.name AS person, documents, newest.title AS newest, newest.url AS url
