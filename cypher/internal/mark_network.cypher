// Claims an empty database. Returns no row, and changes nothing, in another project's.
// Run it at most once in a transaction, since it counts them.
MERGE (network:Corder {id: 'network'})
ON CREATE SET network:Network, network.project = $project
WITH network WHERE network.project = $project
SET network += $properties, network.commits = coalesce(toIntegerOrNull(network.commits), 0) + 1
RETURN true AS marked
