// Chosen when the store is created.
CALL db.info() YIELD id
RETURN id
