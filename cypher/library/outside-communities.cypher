// People with too few ties to be at home in any community.
MATCH (person:Corder:Person)
WHERE NOT EXISTS { (person)-[:MEMBER_OF {home: true}]->(:Corder) }
WITH person ORDER BY person.member DESC, person.documents DESC, person.name
RETURN person.name AS person, person.documents AS documents
