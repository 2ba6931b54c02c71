// A picture of the shortest chains of joint work between two people, the firmest first.
// :param person => "Ida Norvell"
// :param other => "Aiko Tanemura"
// :param firmness => 0.05
MATCH (person:Corder) WHERE person.name = $person OR person.id = $person
MATCH (other:Corder) WHERE (other.name = $other OR other.id = $other) AND other <> person
MATCH path = allShortestPaths((person)-[:WORKED_WITH*..6]-(other))
// One work among very many people is too weak a tie to pass a word along.
WHERE all(tie IN relationships(path) WHERE tie.weight >= $firmness)
// A chain is as firm as its weakest tie.
UNWIND relationships(path) AS tie
RETURN path, min(tie.weight) AS weakest
ORDER BY weakest DESC, [step IN nodes(path) | step.id] LIMIT 5
