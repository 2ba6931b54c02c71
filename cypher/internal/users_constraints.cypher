SHOW CONSTRAINTS YIELD name, createStatement
WHERE name <> 'corder_id'
RETURN name, createStatement
