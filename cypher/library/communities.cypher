// The top-level communities, with their topics and core members.
MATCH (person:Corder:Person)-[member:MEMBER_OF {role: 'core'}]->(community:Corder:Community {level: 1})
WITH community, person ORDER BY member.centrality DESC, person.id
WITH community, collect(person.name) AS core ORDER BY community.rank
RETURN community.label AS community, community.size AS size, core, community.topics AS topics
