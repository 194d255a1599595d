-- A group has one of three: `due` while it is on the board, `ticket` while it is in a queue, and
-- `ended_at` afterwards. `digest` is that of the request that posted it.
CREATE TABLE posts (
    number BIGINT PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    digest BYTEA NOT NULL,
    activity TEXT NOT NULL,
    due BIGINT,
    ticket TEXT,
    ended_at BIGINT,
    body TEXT NOT NULL
);
CREATE INDEX live_posts ON posts (number) WHERE ended_at IS NULL;
CREATE INDEX live_posts_by_activity ON posts (activity, number) WHERE ended_at IS NULL;
CREATE INDEX expiring_posts ON posts (due) WHERE due IS NOT NULL;
CREATE INDEX queued_posts ON posts (ticket) WHERE ticket IS NOT NULL;
CREATE INDEX ended_posts ON posts (ended_at) WHERE ended_at IS NOT NULL;

-- Every player whom a post's body names. The tie of all who were in an ended group is 'past'.
CREATE TABLE post_players (
    player TEXT NOT NULL,
    tie TEXT NOT NULL,
    post BIGINT NOT NULL,
    PRIMARY KEY (player, tie, post)
) WITHOUT ROWID;
