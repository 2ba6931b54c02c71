// A picture of the communities, each with its most central members and visitors.
// :param most => 20
MATCH (community:Corder:Community {level: 1}) WHERE community.rank <= 12
CALL (community) {
  MATCH path = (person:Corder:Person {member: true})-[member:MEMBER_OF {corder: true}]->(community)
  RETURN path ORDER BY member.home DESC, member.centrality DESC, person.id LIMIT toInteger($most)
}
RETURN path
