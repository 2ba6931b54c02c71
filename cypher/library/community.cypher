// A picture of a person's home community, with its members and its visitors.
// :param person => "Ida Norvell"
MATCH (person:Corder) WHERE person.name = $person OR person.id = $person
MATCH (person)-[:MEMBER_OF {level: 1, home: true}]->(community:Corder)
MATCH path = (fellow:Corder {member: true})-[member:MEMBER_OF]->(community)
RETURN path, member.role AS role
ORDER BY member.home DESC, member.centrality DESC, fellow.id
