// Whom each person has met, by the conditions that `strangers` in the library negates.
// A paper by ten authors gives a collaboration of about 0.1, and a staff list less than 0.05.
UNWIND $ids AS id
MATCH (person:Corder {id: id})
CALL (person) {
  MATCH (person)-[:WORKED_WITH]-(other:Corder:Person)
  RETURN other
  UNION
  MATCH (person)-[tie:RELATED_TO]-(other:Corder:Person) WHERE tie.collaboration >= 0.05
  RETURN other
  UNION
  MATCH (person)-[:MENTIONED_IN]->(page)<-[:MENTIONED_IN]-(other:Corder:Person)
  WITH other, min(page.people) AS fewest, count(page) AS pages WHERE fewest <= 12 OR pages >= 4
  RETURN other
}
RETURN id, collect(other.id) AS others
