-- Additions that a merge moved to another entity, so that they can go back when it is undone.
CREATE TABLE loans (key BLOB PRIMARY KEY, loan BLOB NOT NULL) WITHOUT ROWID;

-- A fingerprint of each entry of the suppression list whose names have left every store.
CREATE TABLE erased (entry INTEGER PRIMARY KEY);
