// Each node is looked up once, and relationships name their ends by place in that list.
WITH [id IN $ids | head(COLLECT { MATCH (node:Corder {id: id}) RETURN node })] AS nodes
UNWIND range(0, size($starts) - 1) AS i
WITH i, nodes[$starts[i]] AS source, nodes[$ends[i]] AS target
WHERE source IS NOT NULL AND target IS NOT NULL
CREATE (source)-[:$($type) {corder: true /* , each: $columns[n][i] */}]->(target)
