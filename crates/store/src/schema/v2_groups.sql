-- The private groups of custom games. They share nothing with ladders, or with `players`.
-- `digest` is that of the group's key. It is NULL for a group of format 1 that nobody has taken
-- over yet. `records` counts all that it ever had, and numbers the next.
CREATE TABLE custom_groups (
    number BIGINT PRIMARY KEY,
    digest BYTEA UNIQUE,
    name TEXT,
    records BIGINT NOT NULL
);
CREATE INDEX unclaimed_custom_groups ON custom_groups (name) WHERE digest IS NULL;

-- A group's games and resets. `seats` is how many players the record names.
CREATE TABLE custom_records (
    group_number BIGINT NOT NULL,
    number BIGINT NOT NULL,
    id TEXT NOT NULL,
    seats BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (group_number, number)
);
CREATE UNIQUE INDEX custom_records_by_id ON custom_records (group_number, id);
