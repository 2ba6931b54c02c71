// A picture of the shortest chains of people between two people, the firmest first.
// :param person => "Ida Norvell"
// :param other => "Aiko Tanemura"
// :param firmness => 0.2
MATCH (person:Corder) WHERE person.name = $person OR person.id = $person
MATCH (other:Corder) WHERE (other.name = $other OR other.id = $other) AND other <> person
MATCH path = allShortestPaths((person)-[:RELATED_TO*..6]->(other))
// Standing in the same staff list is too weak a tie to pass a word along.
WHERE all(tie IN relationships(path) WHERE tie.collaboration >= $firmness)
// A chain is as firm as its weakest tie.
UNWIND relationships(path) AS tie
RETURN path, min(tie.collaboration) AS weakest
ORDER BY weakest DESC, [step IN nodes(path) | step.id] LIMIT 5
