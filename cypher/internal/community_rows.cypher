// The nodes with one label, each with the named columns of its relationships of one type.
MATCH (node:Corder) WHERE $label IN labels(node) AND node.id IS :: STRING NOT NULL
RETURN node {.id, .name, .listed, .documents, .title, .url, date: coalesce(node.date, '')} AS node,
  CASE $type
    WHEN 'RELATED_TO' THEN [(node)-[link:RELATED_TO {corder: true}]->(other)
      | [other.id, [column IN $columns | link[column]]]]
    WHEN 'MENTIONED_IN' THEN [(node)<-[link:MENTIONED_IN {corder: true}]-(other)
      | [other.id, [column IN $columns | link[column]]]]
    ELSE []
  END AS links
