-- What users have added to the graph as it stands. If the store is lost, these rows move to
-- `additions`, from where a run puts them back.
CREATE TABLE copied_additions (key BLOB PRIMARY KEY, addition BLOB NOT NULL) WITHOUT ROWID;

-- One row: the store that they were copied from. `CopyState` explains the columns.
CREATE TABLE copy_state (
    store TEXT NOT NULL, has_network INTEGER NOT NULL, users_commits INTEGER,
    is_restoring INTEGER NOT NULL
);
INSERT INTO copy_state VALUES ('', 0, NULL, 0);

-- The content of each Document, past ones included, so that additions can follow one that moves.
CREATE TABLE document_contents (page INTEGER PRIMARY KEY, content INTEGER NOT NULL);
