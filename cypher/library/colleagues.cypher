// Whom a person has worked with most. A work counts less the more people it has.
// :param person => "Ida Norvell"
// :param most => 20
MATCH (person:Corder) WHERE person.name = $person OR person.id = $person
MATCH (person)-[tie:WORKED_WITH {corder: true}]-(colleague:Person)
WITH person, colleague, tie ORDER BY colleague.member DESC, tie.weight DESC, colleague.id
RETURN colleague.name AS colleague, tie.weight AS collaboration, tie.works AS works,
       coalesce(head([(person)-[named:RELATED_TO]-(colleague) | named.cooccurrences]), 0)
         AS cooccurrences
LIMIT toInteger($most)
