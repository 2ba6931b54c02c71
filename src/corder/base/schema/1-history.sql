-- A run that was killed keeps the outcome 'interrupted'. `summary` is JSON.
CREATE TABLE runs (
    number INTEGER PRIMARY KEY, command TEXT NOT NULL, started TEXT NOT NULL,
    seconds REAL NOT NULL DEFAULT 0, outcome TEXT NOT NULL DEFAULT 'interrupted',
    message TEXT NOT NULL DEFAULT '', summary TEXT
);

-- What each run added to the network or removed from it. A tie or a term has an `other`.
CREATE TABLE changes (
    run INTEGER NOT NULL REFERENCES runs, change TEXT NOT NULL, kind TEXT NOT NULL,
    id TEXT NOT NULL, name TEXT NOT NULL, other_id TEXT NOT NULL, other TEXT NOT NULL,
    weight REAL NOT NULL
);
CREATE INDEX changes_by_run ON changes (run);

-- Ids that a merge or a rename retired, so that they still resolve.
CREATE TABLE old_ids (old TEXT PRIMARY KEY, new TEXT NOT NULL);
