// Each entity's ties with people. Pruning may have left a tie in only one direction.
UNWIND $ids AS id
MATCH (:Corder {id: id})-[tie:RELATED_TO]-(other:Corder:Person)
WHERE tie.cooccurrences > 0 AND tie.weight >= 0
RETURN id, collect([other.id, other.name, tie.weight, tie.cooccurrences, tie.collaboration]) AS ties
