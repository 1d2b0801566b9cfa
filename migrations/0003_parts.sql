-- A dataset is one or more parts, and perhaps a table of products. Each is the file `datasets/<file>.dataset`.
CREATE TABLE parts (
    file     INTEGER PRIMARY KEY,
    dataset  TEXT    NOT NULL,
    document TEXT    NOT NULL
) STRICT;

CREATE INDEX parts_by_dataset ON parts (dataset);

CREATE TABLE product_tables (
    file     INTEGER PRIMARY KEY,
    dataset  TEXT    NOT NULL UNIQUE,
    document TEXT    NOT NULL
) STRICT;

-- A file now outlives the version that brought it, so it is discarded with its own row.
DROP TRIGGER discard;

CREATE TRIGGER discard_part AFTER DELETE ON parts BEGIN
    INSERT INTO discarded (version) VALUES (OLD.file);
    DELETE FROM discarded WHERE position <= (SELECT max(position) FROM discarded) - 10000;
END;

CREATE TRIGGER discard_product_table AFTER DELETE ON product_tables BEGIN
    INSERT INTO discarded (version) VALUES (OLD.file);
    DELETE FROM discarded WHERE position <= (SELECT max(position) FROM discarded) - 10000;
END;

-- Each dataset so far becomes the part `base`, and its file stays as it is. `read_as` may give the item column by
-- position, so its name comes from the list of columns.
INSERT INTO parts (file, dataset, document)
SELECT version, id, json_object(
    'name', 'base',
    'position', version,
    'replaces', json('false'),
    'transactions', document -> 'transactions',
    'created_at', document -> 'created_at',
    'item_column', CASE WHEN document ->> '$.read_as.item_column' IS NOT NULL THEN coalesce(
        (SELECT value ->> 'name' FROM json_each(document, '$.columns') WHERE value ->> 'role' = 'item'),
        document ->> '$.read_as.item_column'
    ) END
) FROM datasets;

-- A dataset's document was the API's answer, and becomes a record of the catalog's own.
UPDATE datasets SET document = json_object(
    'created_at', document -> 'created_at',
    'size', json_object(
        'transactions', document -> 'transactions',
        'items', document -> 'items',
        'occurrences', document -> 'occurrences',
        'levels', json((
            SELECT json_group_array(json_array(parts.document ->> 'item_column', datasets.document ->> 'items'))
            FROM parts WHERE file = version AND parts.document ->> 'item_column' IS NOT NULL
        ))
    ),
    'parts', 1,
    'report', json_object(
        'read_as', document -> 'read_as',
        'columns', document -> 'columns',
        'notes', document -> 'notes',
        'preview', document -> 'preview'
    )
);
