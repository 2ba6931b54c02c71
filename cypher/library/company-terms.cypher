// The related terms of a tracked company, the strongest first.
// :param name => "Halden Motors"
MATCH (company:Corder)-[has:HAS_TERM]->(term:Corder)
WHERE toLower($name) IN [known IN [company.name] + coalesce(company.aliases, []) | toLower(known)]
RETURN term.name AS term, has.type AS type, has.weight AS score, has.documents AS documents
ORDER BY score DESC, term
