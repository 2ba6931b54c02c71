// Whom each person has worked with.
UNWIND $ids AS id
MATCH (:Corder {id: id})-[:WORKED_WITH]-(other:Corder:Person)
RETURN id, collect(other.id) AS others
