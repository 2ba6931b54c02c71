// A picture of the strongest joint work among your people.
// :param most => 20
MATCH path = (one:Corder:Person {member: true})-[tie:WORKED_WITH {corder: true}]->(other:Person {member: true})
RETURN path, tie.works AS works
ORDER BY tie.weight DESC, one.id, other.id LIMIT 3 * toInteger($most)
