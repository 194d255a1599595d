-- A player's row holds all that admitting their next ticket needs. `ticket` is the id of their
-- newest, and `matches` a JSON list of the ids of their newest live matches.
ALTER TABLE players ADD COLUMN ticket TEXT;
ALTER TABLE players ADD COLUMN is_queued BIGINT NOT NULL DEFAULT 0;
ALTER TABLE players ADD COLUMN matches TEXT;
ALTER TABLE players ADD COLUMN unlisted_matches BIGINT NOT NULL DEFAULT 0;
UPDATE players SET ticket = (SELECT id FROM tickets WHERE number = players.newest_ticket)
    WHERE newest_ticket IS NOT NULL;
UPDATE players SET is_queued = 1
    WHERE newest_ticket IN (SELECT number FROM tickets WHERE due IS NOT NULL);
ALTER TABLE players DROP COLUMN newest_ticket;
ALTER TABLE players DROP COLUMN newest_match;

-- A byte for each player, with a bit for each figure of their skill that the request stated.
ALTER TABLE tickets ADD COLUMN stated BYTEA;

-- Waiting tickets whose players' standings have changed. A ticket may be here more than once.
CREATE TABLE tickets_to_rerate (ticket TEXT NOT NULL);
CREATE INDEX tickets_to_rerate_by_id ON tickets_to_rerate (ticket);

-- `backfill` is the match's open request for players. `due` is no later than its expiry.
ALTER TABLE matches ADD COLUMN backfill TEXT;
UPDATE matches SET backfill = (SELECT body FROM backfills WHERE match_number = matches.number)
    WHERE number IN (SELECT match_number FROM backfills);
UPDATE matches SET due = (SELECT due FROM backfills WHERE match_number = matches.number)
    WHERE number IN (SELECT match_number FROM backfills)
      AND due > (SELECT due FROM backfills WHERE match_number = matches.number);
DROP TABLE backfills;
CREATE INDEX open_backfills ON matches (queue, number) WHERE backfill IS NOT NULL;
CREATE INDEX matches_by_queue ON matches (queue, number);

-- The events that name each player. `bucket` is the position over 8192. It keeps a commit's rows
-- on a few pages, and lets retention remove them in order.
CREATE TABLE mentions (
    bucket BIGINT NOT NULL,
    player TEXT NOT NULL,
    position BIGINT NOT NULL,
    PRIMARY KEY (bucket, player, position)
) WITHOUT ROWID;

-- Digests of the regions, platforms and attribute values that backends have named.
CREATE TABLE known_values (
    kind TEXT NOT NULL,
    digest BIGINT NOT NULL,
    PRIMARY KEY (kind, digest)
) WITHOUT ROWID;
