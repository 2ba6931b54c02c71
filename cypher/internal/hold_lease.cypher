// By the server's clock, which is the only one that all clients share.
MERGE (lease:CorderLease)
SET lease.until = timestamp() + $milliseconds
