// The related terms of a tracked company, the strongest first.
// :param company => "Halden Motors"
MATCH (company:Corder)-[has:HAS_TERM {corder: true}]->(term:Corder)
WHERE company.id = $company
  OR toLower($company) IN [known IN [company.name] + coalesce(company.aliases, []) | toLower(known)]
RETURN term.name AS term, has.type AS type, has.weight AS score, has.documents AS documents
ORDER BY score DESC, term
