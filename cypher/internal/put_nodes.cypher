// A null removes a property. Users' own properties are not named, so they stay.
UNWIND $rows AS row
MERGE (node:Corder {id: row.id})
SET node += row.properties, node:$($labels)
