// Each entity's typed ties with people. One that is no person and has none gets its CORDER ties.
UNWIND $ids AS id
MATCH (entity:Corder {id: id})
WITH id, entity, COLLECT {
  MATCH (entity)-[tie:WORKED_WITH|AFFILIATED_WITH|WORKS_ON {corder: true}]-(other:Corder:Person)
  WITH other, toFloat(coalesce(tie.weight, tie.documents)) AS weight, tie WHERE weight >= 0
  RETURN [other.id, other.name, weight,
          coalesce(head([(entity)-[named:RELATED_TO]-(other) | named.cooccurrences]), 0),
          weight, coalesce(tie.works, tie.documents)]
} AS typed
RETURN id, CASE WHEN entity:Person OR typed <> [] THEN typed ELSE COLLECT {
  MATCH (entity)-[tie:RELATED_TO]-(other:Corder:Person)
  WHERE tie.cooccurrences > 0 AND tie.weight >= 0
  RETURN [other.id, other.name, tie.weight, tie.cooccurrences, tie.collaboration]
} END AS ties
