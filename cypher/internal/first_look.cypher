MATCH p=(:Corder:Person)-[:MEMBER_OF{level:1}]->() RETURN p LIMIT 200
