// An entity's stored ties, strongest first.
MATCH (:Corder {id: $id})-[tie:RELATED_TO]->(other:Corder:Entity)
WHERE tie.cooccurrences IS NOT NULL
RETURN other.id AS id, other.name AS name, split(other.id, ':')[0] AS type,
       tie.weight AS weight, tie.cooccurrences AS cooccurrences
ORDER BY weight DESC, id
