// Our nodes with a label or a property that is not ours. Both maps go by the node's kind.
MATCH (node:Corder)
WITH node, head([label IN labels(node) WHERE $labels[label] IS NOT NULL]) AS kind
WHERE kind IS NOT NULL AND node.id IS :: STRING NOT NULL AND (
  size(labels(node)) > size($labels[kind]) OR any(key IN keys(node) WHERE NOT key IN $ours[kind]))
RETURN node
