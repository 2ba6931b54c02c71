// Your people who do the most work across communities, while keeping a foot in their own.
MATCH (person:Corder:Person {member: true})-[:MEMBER_OF {level: 1, home: true}]->(home:Corder)
MATCH (person)-[tie:WORKED_WITH {corder: true}]-(colleague:Person {member: true})
MATCH (colleague)-[:MEMBER_OF {level: 1, home: true}]->(theirs:Corder)
WHERE tie.weight > 0
WITH person, home, theirs, colleague, toFloat(tie.weight) AS work
ORDER BY work DESC, colleague.id
WITH person, home, theirs, sum(work) AS work, collect(colleague.name)[..2] AS through
ORDER BY work DESC, theirs.rank
WITH person, home, sum(work) AS total, sum(CASE theirs WHEN home THEN 0.0 ELSE work END) AS across,
     collect(CASE WHEN theirs <> home THEN {host: theirs, work: work, through: through} END) AS abroad
WITH person, home, across, across / total AS outside,
     [reach IN abroad[..3] WHERE reach.work >= abroad[0].work / 4] AS reaches
ORDER BY across * outside * (1 - outside) DESC, person.id
WHERE 0.15 <= outside < 0.999
RETURN person.name AS person, home.label AS home, [reach IN reaches | reach.host.label] AS visits,
       round(outside, 2) AS share, [reach IN reaches | reach.through] AS through,
       person.id AS id, [reach IN reaches | reach.host.id] AS visit_ids
