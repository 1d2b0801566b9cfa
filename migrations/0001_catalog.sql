-- One row for each dataset. Its transactions are in the file `datasets/<version>.dataset`.
CREATE TABLE datasets (
    version  INTEGER PRIMARY KEY,
    id       TEXT    NOT NULL UNIQUE,
    -- The memory that it takes when loaded.
    bytes    INTEGER NOT NULL,
    -- What the API shows of it, as JSON.
    document TEXT    NOT NULL
) STRICT;

-- Results are not stored: they are mined again from the dataset when they are needed.
CREATE TABLE jobs (
    position INTEGER PRIMARY KEY,
    id       TEXT    NOT NULL UNIQUE,
    version  INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
    -- The starts of the service since the job was submitted.
    restarts INTEGER NOT NULL DEFAULT 0,
    document TEXT    NOT NULL
) STRICT;

CREATE INDEX jobs_by_version ON jobs (version);
