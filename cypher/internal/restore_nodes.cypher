UNWIND $rows AS row
CREATE (node)
SET node = row.properties, node:$(row.labels)
RETURN row.place AS place, elementId(node) AS element
