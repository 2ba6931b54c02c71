// People with too few ties to be at home in any community.
MATCH (person:Corder:Person)
WHERE NOT EXISTS { (person)-[member:MEMBER_OF]->(:Corder) WHERE member.role <> 'visitor' }
WITH person ORDER BY person.member DESC, person.documents DESC, person.name
RETURN person.name AS person, person.documents AS documents, person.member AS member
