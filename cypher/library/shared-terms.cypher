// Pairs of tracked companies that share related terms, those with the most first.
// :param least => 1
MATCH (first:Corder)-[a:HAS_TERM {corder: true}]->(term:Corder)<-[b:HAS_TERM {corder: true}]-(second:Corder)
WHERE first.id < second.id
WITH first, second, term ORDER BY a.weight * b.weight DESC, term.name
WITH first, second, collect(term.name) AS terms
WHERE size(terms) >= $least
RETURN first.name AS first, second.name AS second, size(terms) AS shared, terms
ORDER BY shared DESC, first, second
