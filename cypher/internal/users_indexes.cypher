// A constraint brings its own index, and every store has the two look-up indexes.
SHOW INDEXES YIELD name, type, owningConstraint, createStatement
WHERE name <> 'corder_name' AND type <> 'LOOKUP' AND owningConstraint IS NULL
RETURN name, createStatement
