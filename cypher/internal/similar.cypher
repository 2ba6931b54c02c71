// People by the cosine of their ties to topics and projects. A tie counts log(1 + weight), and
// counts less the more documents its interest is in.
MATCH (asker:Corder {id: $id})-[own:RELATED_TO]->(interest:Corder:Entity)
WHERE (interest:Topic OR interest:Project) AND own.cooccurrences > 0 AND own.weight > 0
WITH asker, interest, log(1 + $documents / (1.0 + interest.documents)) AS rarity, own
WITH asker, collect([interest, rarity, rarity * log(1 + own.weight)]) AS profile,
     sqrt(sum((rarity * log(1 + own.weight)) ^ 2)) AS ownLength
UNWIND profile AS entry
WITH asker, ownLength, entry[0] AS interest, entry[1] AS rarity, entry[2] AS mine
MATCH (interest)<-[theirs:RELATED_TO]-(peer:Corder:Person)
WHERE peer <> asker AND theirs.cooccurrences > 0 AND theirs.weight > 0
WITH peer, ownLength, interest, mine * rarity * log(1 + theirs.weight) AS part
ORDER BY part DESC, interest.id
WITH peer, ownLength, sum(part) AS product, collect([interest.id, interest.name])[..5] AS shared
ORDER BY product DESC, peer.id LIMIT $most
MATCH (peer)-[tie:RELATED_TO]->(interest:Corder:Entity)
WHERE (interest:Topic OR interest:Project) AND tie.cooccurrences > 0 AND tie.weight > 0
WITH peer, ownLength, product, shared,
     sqrt(sum((log(1 + $documents / (1.0 + interest.documents)) * log(1 + tie.weight)) ^ 2)) AS length
WHERE product > 0
RETURN peer.id AS id, peer.name AS name, round(product / (ownLength * length), 9) AS score, shared
ORDER BY score DESC, id
