MATCH (lease:CorderLease)
DETACH DELETE lease
