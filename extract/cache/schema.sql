-- What each stage last ran with, and the site's totals.
CREATE TABLE state (key TEXT PRIMARY KEY, value);

-- Every stored document, read into blocks.
CREATE TABLE readings (
    id INTEGER PRIMARY KEY, source TEXT, digest INTEGER, key TEXT, problem TEXT, url TEXT,
    date TEXT, categories BLOB, content INTEGER, block_keys BLOB
);
CREATE TABLE documents (id INTEGER PRIMARY KEY, document BLOB);

-- The documents that count, less their templates. Large values have tables of their own, so that
-- a scan of the small ones stays quick.
CREATE TABLE pages (
    id INTEGER PRIMARY KEY, edition INTEGER, key TEXT, url TEXT, title TEXT, date TEXT,
    words INTEGER, categories TEXT
);
CREATE TABLE page_texts (id INTEGER PRIMARY KEY, page BLOB, tally BLOB);
CREATE TABLE page_terms (id INTEGER PRIMARY KEY, blocks BLOB, forms BLOB, codes BLOB);
CREATE VIRTUAL TABLE page_index USING fts5(
    text, head, content = '', tokenize = "ascii tokenchars '_+#./'"
);

-- The pages' evidence, summed, and the slow answers drawn from it.
CREATE TABLE tally (signal TEXT, text TEXT, count INTEGER, PRIMARY KEY (signal, text)) WITHOUT ROWID;
CREATE TABLE answers (question INTEGER PRIMARY KEY, answer TEXT);

-- The site model's entities. Those that are `shown` are in the network.
CREATE TABLE entities (
    number INTEGER PRIMARY KEY, id TEXT UNIQUE, type TEXT, name TEXT, record BLOB,
    mentions INTEGER DEFAULT 0, documents INTEGER DEFAULT 0, ties INTEGER DEFAULT 0,
    shown INTEGER DEFAULT 0
);
CREATE TABLE names (key TEXT, entity INTEGER, PRIMARY KEY (key, entity)) WITHOUT ROWID;

-- Mentions by page and by entity, and each entity's unpruned sums.
CREATE TABLE placements (
    id INTEGER PRIMARY KEY, factor REAL, fragment_starts BLOB, mentions BLOB, written BLOB
);
CREATE TABLE appearances (
    entity INTEGER, page INTEGER, count INTEGER, PRIMARY KEY (entity, page)
) WITHOUT ROWID;
CREATE TABLE ties (entity INTEGER PRIMARY KEY, sums BLOB);
