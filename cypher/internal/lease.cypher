RETURN EXISTS { MATCH (lease:CorderLease) WHERE lease.until > timestamp() } AS held
