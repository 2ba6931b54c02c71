// Each organization with the people who are affiliated with it, the largest first.
// :param most => 20
MATCH (organization:Corder:Organization)<-[tie:AFFILIATED_WITH {corder: true}]-(person:Person)
WITH organization, person ORDER BY person.member DESC, person.documents DESC, person.id
WITH organization, collect(person.name) AS names
RETURN organization.name AS organization, size(names) AS people, names[..10] AS first_ten
ORDER BY people DESC, organization LIMIT toInteger($most)
