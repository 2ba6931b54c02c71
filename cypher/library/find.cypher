// Entities whose name or alias holds some text, in any letter case.
// :param text => "glider"
MATCH (entity:Corder:Entity)
WHERE any(known IN [entity.name] + entity.aliases WHERE toLower(known) CONTAINS toLower($text))
RETURN entity.name AS name, entity.id AS id, entity.documents AS documents
ORDER BY documents DESC, id
