-- Times are milliseconds since 1970. A `body` is JSON.

CREATE TABLE counters (name TEXT PRIMARY KEY, value BIGINT NOT NULL) WITHOUT ROWID;

CREATE TABLE events (
    position BIGINT PRIMARY KEY,
    at BIGINT NOT NULL,
    body TEXT NOT NULL
);

-- The only link between a player's id and their key. With one column for it, a player cannot
-- have two active tickets.
CREATE TABLE players (
    id TEXT PRIMARY KEY,
    key BIGINT NOT NULL UNIQUE,
    newest_ticket BIGINT,
    newest_match BIGINT,
    dodges BIGINT NOT NULL DEFAULT 0,
    dodged_at BIGINT,
    cooldown_until BIGINT
) WITHOUT ROWID;

-- `due` is when a waiting ticket expires or lapses. It is NULL in every other status.
-- `digest` is of the request, to tell a repeat from a clash of ids.
CREATE TABLE tickets (
    number BIGINT PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    digest BYTEA NOT NULL,
    changed_at BIGINT NOT NULL,
    due BIGINT,
    body TEXT NOT NULL
);
CREATE INDEX waiting_tickets ON tickets (due) WHERE due IS NOT NULL;

-- `due` is when a live match next needs attention. It is NULL once the match has ended.
CREATE TABLE matches (
    number BIGINT PRIMARY KEY,
    queue TEXT NOT NULL,
    status TEXT NOT NULL,
    changed_at BIGINT NOT NULL,
    due BIGINT,
    body TEXT NOT NULL
);
CREATE INDEX live_matches ON matches (due) WHERE due IS NOT NULL;
CREATE INDEX matches_without_a_server ON matches (number) WHERE status = 'allocating';

CREATE TABLE backfills (
    match_number BIGINT PRIMARY KEY,
    queue TEXT NOT NULL,
    due BIGINT NOT NULL,
    body TEXT NOT NULL
);

CREATE TABLE queues (name TEXT PRIMARY KEY, state TEXT, forecast TEXT);

CREATE TABLE regions (
    name TEXT PRIMARY KEY,
    cost DOUBLE PRECISION NOT NULL,
    closed BIGINT NOT NULL
) WITHOUT ROWID;

CREATE TABLE leases (
    job TEXT PRIMARY KEY,
    node TEXT NOT NULL,
    fence BIGINT NOT NULL,
    until BIGINT NOT NULL
) WITHOUT ROWID;

CREATE TABLE configs (version BIGINT PRIMARY KEY, at BIGINT NOT NULL, source TEXT NOT NULL);

CREATE TABLE api_keys (id TEXT PRIMARY KEY, digest BYTEA NOT NULL, body TEXT NOT NULL);

-- Small values that belong to the whole store, such as the secret that signs player tokens.
CREATE TABLE notes (name TEXT PRIMARY KEY, body TEXT NOT NULL);
