-- What each stage last ran with, and the site's totals.
CREATE TABLE state (key TEXT PRIMARY KEY, value);

-- Every stored document, read into blocks.
CREATE TABLE readings (
    id INTEGER PRIMARY KEY, source TEXT, digest INTEGER, key TEXT, problem TEXT, url TEXT,
    date TEXT, categories BLOB, content INTEGER, block_keys BLOB, outline BLOB, detail INTEGER
);
CREATE TABLE documents (id INTEGER PRIMARY KEY, document BLOB);

-- The documents that count, less their boilerplate. Large values have tables of their own, so that
-- a scan of the small ones stays quick.
CREATE TABLE pages (
    id INTEGER PRIMARY KEY, edition INTEGER, key TEXT, url TEXT, title TEXT, date TEXT,
    words INTEGER, categories TEXT, latest TEXT, has_years INTEGER, is_small INTEGER, medium TEXT
);
CREATE INDEX small_records ON pages (id) WHERE is_small;
CREATE TABLE page_texts (id INTEGER PRIMARY KEY, page BLOB, counts BLOB);
CREATE TABLE page_terms (id INTEGER PRIMARY KEY, blocks BLOB, forms BLOB, codes BLOB);
CREATE VIRTUAL TABLE page_index USING fts5(
    text, head, content = '', tokenize = "ascii tokenchars '_+#./'"
);

-- The pages' statistics, summed over the site.
CREATE TABLE counts (signal TEXT, text TEXT, count INTEGER, PRIMARY KEY (signal, text)) WITHOUT ROWID;

-- Slow results: parts of speech by the fingerprint of their text, and tracked subjects' terms.
CREATE TABLE pos_tags (text INTEGER PRIMARY KEY, tags TEXT);
CREATE TABLE term_stats (subject TEXT PRIMARY KEY, inputs INTEGER, stats BLOB);

-- The site model's entities. Those that are `shown` are in the network.
CREATE TABLE entities (
    number INTEGER PRIMARY KEY, id TEXT UNIQUE, type TEXT, name TEXT, record BLOB,
    mentions INTEGER DEFAULT 0, documents INTEGER DEFAULT 0, ties INTEGER DEFAULT 0,
    shown INTEGER DEFAULT 0, outsider INTEGER DEFAULT 0
);
-- Those of a cache that had another layout, until the next run has compared them with its own.
CREATE TABLE former_entities (record BLOB, mentions INTEGER);
CREATE TABLE names (key TEXT, entity INTEGER, PRIMARY KEY (key, entity)) WITHOUT ROWID;

-- Mentions by page and by entity, and each entity's unpruned sums.
CREATE TABLE mentions (
    id INTEGER PRIMARY KEY, factor REAL, fragment_starts BLOB, rows BLOB, written BLOB, facts BLOB
);
CREATE TABLE appearances (
    entity INTEGER, page INTEGER, count INTEGER, PRIMARY KEY (entity, page)
) WITHOUT ROWID;
CREATE TABLE facts (
    page INTEGER, kind TEXT, person INTEGER, word INTEGER, other INTEGER, text TEXT, year INTEGER,
    part TEXT, weight REAL, is_main INTEGER
);
CREATE INDEX facts_by_other ON facts (other) WHERE other > 0;
CREATE INDEX facts_by_person ON facts (person, kind);
CREATE INDEX facts_by_page ON facts (page, word);
CREATE TABLE ties (entity INTEGER PRIMARY KEY, sums BLOB);

-- Each page's passages with their vectors, and the sum of each entity's contexts.
CREATE TABLE passages (id INTEGER PRIMARY KEY, rows BLOB);
CREATE TABLE contexts (id INTEGER PRIMARY KEY, sums BLOB);

-- The rows for Neo4j. For each id that was put or removed since they were last published,
-- `staged_changes` has what Neo4j holds under it: NULL for nothing.
CREATE TABLE staged_nodes (id TEXT PRIMARY KEY, label TEXT NOT NULL, node BLOB NOT NULL);
CREATE INDEX staged_labels ON staged_nodes (label, id);
CREATE TABLE staged_changes (id TEXT PRIMARY KEY, published BLOB);
