-- Every event up to `position` was delivered, or is in `webhook_retries`, or is not for this
-- webhook. `missed` counts those that retention removed first.
CREATE TABLE webhook_cursors (
    webhook TEXT PRIMARY KEY,
    position BIGINT NOT NULL,
    missed BIGINT NOT NULL
) WITHOUT ROWID;

-- An event whose last attempt failed. `due` is its next attempt, and NULL once it is given up on.
CREATE TABLE webhook_retries (
    webhook TEXT NOT NULL,
    position BIGINT NOT NULL,
    attempts BIGINT NOT NULL,
    failed_at BIGINT NOT NULL,
    cause TEXT NOT NULL,
    due BIGINT,
    PRIMARY KEY (webhook, position)
) WITHOUT ROWID;
CREATE INDEX due_webhook_retries ON webhook_retries (webhook, due) WHERE due IS NOT NULL;
