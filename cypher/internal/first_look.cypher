MATCH (c:Corder:Community {level: 1}) WHERE c.rank <= 24 CALL (c) { MATCH p = (:Person)-[m:MEMBER_OF {role: 'core'}]->(c) RETURN p ORDER BY m.centrality DESC LIMIT 5 } RETURN p
