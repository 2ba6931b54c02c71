MATCH (network:Corder {id: 'network'})
RETURN properties(network) AS network
