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

-- The suspensions of erased players. `player` is a keyed digest of the id.
CREATE TABLE erased_suspensions (
    player BYTEA NOT NULL,
    ladder TEXT NOT NULL,
    until BIGINT,
    PRIMARY KEY (player, ladder)
) WITHOUT ROWID;
CREATE INDEX lapsing_suspensions ON erased_suspensions (until) WHERE until IS NOT NULL;

-- The words of the free text that is kept outside events. `part` and `record` are its row's key.
CREATE TABLE text_mentions (
    source TEXT NOT NULL,
    part BIGINT NOT NULL,
    record BIGINT NOT NULL,
    word TEXT NOT NULL,
    PRIMARY KEY (source, part, record, word)
) WITHOUT ROWID;
CREATE INDEX text_mentions_by_word ON text_mentions (word, source);
