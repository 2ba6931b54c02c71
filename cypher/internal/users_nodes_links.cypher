// The relationships that leave users' own nodes. Those are found first, as they are few.
MATCH (source:!Corder&!CorderLease)
CALL (source) { MATCH (source)-[link]->(target) RETURN link, target }
RETURN link, source, target
