-- What users added in Neo4j to a node or a relationship that has since left the network.
CREATE TABLE additions (
    key BLOB PRIMARY KEY,  -- The same whenever the same thing is saved again.
    addition BLOB NOT NULL
) WITHOUT ROWID;
