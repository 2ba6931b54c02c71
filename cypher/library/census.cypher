// How many nodes of each kind the network holds.
MATCH (node:Corder) WHERE NOT node:Network
UNWIND [label IN labels(node) WHERE NOT label IN ['Corder', 'Entity']] AS kind
RETURN kind, count(*) AS nodes
ORDER BY nodes DESC, kind
