// The stored ties of each entity. Those that users drew have no co-occurrences.
UNWIND $ids AS id
MATCH (:Corder {id: id})-[tie:RELATED_TO]->(other:Corder:Entity)
WHERE tie.cooccurrences > 0 AND tie.weight >= 0
RETURN id, collect([other.id, other.name, tie.weight, tie.cooccurrences, tie.collaboration]) AS ties
