// People who are at home in one community and work with others.
MATCH (person:Corder:Person)-[visit:MEMBER_OF {level: 1, home: false}]->(host:Corder:Community)
MATCH (person)-[:MEMBER_OF {level: 1, home: true}]->(home:Corder)
WITH person, home, host, visit ORDER BY visit.share DESC, host.id
RETURN person.name AS person, home.label AS home, collect(host.label) AS visits,
       round(sum(visit.share), 2) AS share
ORDER BY share DESC, person
