MATCH (node:!Corder&!CorderLease)
RETURN node
