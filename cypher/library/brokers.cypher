// Your people who do the most joint work across communities, while keeping a foot in their own.
MATCH (person:Corder:Person {member: true})-[:MEMBER_OF {level: 1, home: true}]->(home:Corder)
MATCH (person)-[tie:WORKED_WITH {corder: true}]-(colleague:Person {member: true})
MATCH (colleague)-[:MEMBER_OF {level: 1, home: true}]->(theirs:Corder)
WHERE tie.weight > 0
WITH person, home, theirs, colleague, tie ORDER BY tie.weight DESC, colleague.id
WITH person, home, theirs, toFloat(sum(tie.weight)) AS work, collect(colleague)[..2] AS through,
     // Work with a community counts as a link only if more than one document shows it.
     max(tie.documents) > 1 OR count(DISTINCT tie.source) > 1 AS is_shown
ORDER BY work DESC, theirs.rank
WITH person, home, sum(work) AS total, sum(CASE theirs WHEN home THEN 0.0 ELSE work END) AS across,
     collect(CASE WHEN theirs <> home AND is_shown THEN {host: theirs, work: work, through: through} END) AS abroad
WITH person, home, across, across / total AS outside,
     [reach IN abroad[..3] WHERE reach.work >= abroad[0].work / 4] AS reaches
ORDER BY across * outside * (1 - outside) DESC, person.id
WHERE 0.15 <= outside < 0.999 AND reaches <> []
RETURN person.name AS person, home.label AS home, [reach IN reaches | reach.host.label] AS visits,
       round(outside, 2) AS share, [reach IN reaches | [one IN reach.through | one.name]] AS through,
       person.id AS id, [reach IN reaches | reach.host.id] AS visit_ids,
       [reach IN reaches | [one IN reach.through | one.id]] AS through_ids
