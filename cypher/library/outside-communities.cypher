// People with too few ties to be at home in any community.
MATCH (person:Corder:Person)
WHERE NOT EXISTS { (person)-[:MEMBER_OF {home: true}]->(:Corder) }
RETURN person.name AS person, person.documents AS documents
ORDER BY documents DESC, person
