MATCH ()-[link]->() WHERE elementId(link) = $element
SET link += $properties
