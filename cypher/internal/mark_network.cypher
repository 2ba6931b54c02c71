// Claims an empty database. Returns no row, and changes nothing, in another project's.
MERGE (network:Corder {id: 'network'})
ON CREATE SET network:Network, network.project = $project
WITH network WHERE network.project = $project
SET network += $properties
RETURN true AS marked
