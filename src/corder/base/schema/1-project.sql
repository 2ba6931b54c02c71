CREATE TABLE project (id TEXT NOT NULL);
INSERT INTO project VALUES (lower(hex(randomblob(8))));
