-- A file or an address that documents were read from, with what tells whether it has changed.
CREATE TABLE origins (
    source TEXT NOT NULL,
    name TEXT NOT NULL,
    stamp TEXT NOT NULL,
    etag TEXT NOT NULL,
    links BLOB NOT NULL,
    look INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    PRIMARY KEY (source, name)
);

CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    source TEXT NOT NULL,
    key TEXT NOT NULL,
    origin TEXT NOT NULL,
    digest INTEGER NOT NULL,
    content INTEGER NOT NULL,
    first_fetched TEXT NOT NULL
);

-- Apart from `documents`, so that a new version can be written while the old one still counts.
CREATE TABLE bodies (digest INTEGER NOT NULL UNIQUE, packed BLOB NOT NULL);

-- Pages fetched by a run that has not ended, from which the next one resumes.
CREATE TABLE staged (
    source TEXT NOT NULL,
    name TEXT NOT NULL,
    fetched_at REAL NOT NULL,
    packed BLOB NOT NULL,
    PRIMARY KEY (source, name)
);
