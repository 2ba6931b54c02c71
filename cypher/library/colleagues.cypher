// Whom a person works with most. A long list of names counts for little.
// :param person => "Ida Norvell"
// :param most => 20
MATCH (person:Corder) WHERE person.name = $person OR person.id = $person
MATCH (person)-[tie:RELATED_TO {corder: true}]->(colleague:Person)
RETURN colleague.name AS colleague, tie.collaboration AS collaboration,
       tie.cooccurrences AS cooccurrences
ORDER BY collaboration DESC, colleague LIMIT toInteger($most)
