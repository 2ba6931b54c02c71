CREATE CONSTRAINT corder_id IF NOT EXISTS FOR (node:Corder) REQUIRE node.id IS UNIQUE;
CREATE INDEX corder_name IF NOT EXISTS FOR (node:Corder) ON (node.name);
