// Moves a property of the user's, on our nodes with one label, to another name.
MATCH (node:Corder) WHERE $label IN labels(node) AND node[$old] IS NOT NULL
SET node[$new] = node[$old]
SET node[$old] = null
