// The relationships from users' own nodes to ours.
MATCH (source:!Corder)-[link]->(target:Corder)
RETURN link, source, target
