// Each project with the people who work on it, the largest team first.
// :param most => 20
MATCH (project:Corder:Project)<-[tie:WORKS_ON {corder: true}]-(person:Person)
WITH project, person ORDER BY person.member DESC, tie.documents DESC, person.id
WITH project, collect(person.name) AS team
RETURN project.name AS project, size(team) AS people, team
ORDER BY people DESC, project LIMIT toInteger($most)
