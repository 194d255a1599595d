-- The secret that signs player tokens has a table of its own, which no copy of the store takes.
DELETE FROM notes WHERE name = 'token secret';
CREATE TABLE token_secret (id BIGINT PRIMARY KEY, secret BYTEA NOT NULL);

-- `player` is a keyed digest of the id. By `until`, the tokens that the row ends have expired.
CREATE TABLE revoked_tokens (
    player BYTEA PRIMARY KEY,
    number BIGINT NOT NULL,
    until BIGINT NOT NULL
) WITHOUT ROWID;
CREATE INDEX lapsing_revocations ON revoked_tokens (until);

-- The address at which a webhook answered 410. Nothing is sent while that is its address.
ALTER TABLE webhook_cursors ADD COLUMN gone_from TEXT;
