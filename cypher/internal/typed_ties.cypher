// An entity's typed ties in both directions. What is no number from 0 up weighs nothing.
MATCH (:Corder {id: $id})-[tie:WORKED_WITH|AFFILIATED_WITH|WORKS_ON|KNOWS_ABOUT {corder: true}]-(other)
WITH other, coalesce(tie.weight, tie.documents) AS weight
RETURN other.id AS id, CASE WHEN weight > 0 THEN toFloat(weight) ELSE 0.0 END AS weight
