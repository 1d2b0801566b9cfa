-- The latest versions that were replaced or deleted. A start removes a dataset's file only if it is
-- listed here. A file whose row has been dropped is set aside instead, so the bound loses nothing.
CREATE TABLE discarded (
    position INTEGER PRIMARY KEY,
    version  INTEGER NOT NULL
) STRICT;

CREATE TRIGGER discard AFTER DELETE ON datasets BEGIN
    INSERT INTO discarded (version) VALUES (OLD.version);
    DELETE FROM discarded WHERE position <= (SELECT max(position) FROM discarded) - 10000;
END;
