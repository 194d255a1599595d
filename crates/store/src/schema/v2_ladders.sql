-- Results are indexed by when they were played, which is the order that a rebuild counts them in.
-- `amended` is now only the result as it counts, after a correction or a merge of two ids.
-- `amended_at` is the position of the entry that last changed it. Until an admin asks for a rebuild
-- after that, a replay rates `counted`: the result as it was before, or NULL if it was left out.
-- `voided` is the position of the entry that refunded it, or 0 if only a rebuild takes it out.
-- `revises` is, for such an entry or a correction's, the position of its result.
ALTER TABLE ladder_journal ADD COLUMN season BIGINT;
ALTER TABLE ladder_journal ADD COLUMN played BIGINT;
ALTER TABLE ladder_journal ADD COLUMN corrected BIGINT;
ALTER TABLE ladder_journal ADD COLUMN amended_at BIGINT;
ALTER TABLE ladder_journal ADD COLUMN counted TEXT;
ALTER TABLE ladder_journal ADD COLUMN voided BIGINT;
ALTER TABLE ladder_journal ADD COLUMN revises BIGINT;
UPDATE ladder_journal SET voided = 0, amended = NULL WHERE amended = 'null';
UPDATE ladder_journal SET corrected = 1 WHERE amended IS NOT NULL;
UPDATE ladder_journal SET season = rated.season, played = rated.at
FROM (
    SELECT f.ladder, c.number / 2 AS position, MAX(c.season) AS season, MIN(c.at) AS at
    FROM ladder_folds f JOIN ladder_changes c ON c.generation = f.generation
    WHERE f.stage = 'live' AND c.number % 2 = 1 GROUP BY f.ladder, c.number / 2
) AS rated
WHERE ladder_journal.ladder = rated.ladder AND ladder_journal.position = rated.position
    AND ladder_journal.match_id IS NOT NULL;
CREATE INDEX ladder_by_time ON ladder_journal (ladder, season, played, position)
    WHERE played IS NOT NULL;
CREATE INDEX ladder_revisions ON ladder_journal (ladder, revises) WHERE revises IS NOT NULL;

-- For a merge: the key of the id that was merged into `player`.
ALTER TABLE ladder_acts ADD COLUMN merged BIGINT;

-- For the change of a result that a rebuild moved: the number that it now comes just before.
ALTER TABLE ladder_changes ADD COLUMN ahead_of BIGINT;
CREATE INDEX ladder_moved_changes ON ladder_changes (generation, player, ahead_of, at, number)
    WHERE ahead_of IS NOT NULL;

-- Where a rebuild starts, so that results which an earlier release rated are not rated again.
CREATE TABLE ladder_checkpoints (
    ladder BIGINT PRIMARY KEY,
    position BIGINT NOT NULL,
    settings BIGINT NOT NULL,
    sweep TEXT,
    state TEXT NOT NULL
);
CREATE TABLE ladder_checkpoint_standings (
    ladder BIGINT NOT NULL,
    player BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (ladder, player)
);
INSERT INTO ladder_checkpoints (ladder, position, settings, sweep, state)
SELECT ladder, position, settings, sweep, state FROM ladder_folds
WHERE stage = 'live' AND position > 1;
-- The current season's board comes after those of the ended seasons.
INSERT INTO ladder_checkpoint_standings (ladder, player, body)
SELECT f.ladder, s.player, s.body FROM ladder_folds f JOIN ladder_standings s
    ON s.board = 1 + COALESCE((
        SELECT MAX(board) FROM ladder_seasons
        WHERE board > f.generation * 4294967296 AND board < (f.generation + 1) * 4294967296
    ), f.generation * 4294967296)
WHERE f.stage = 'live';

-- Amendments that were waiting for a rebuild are older than the checkpoint, so only a full recount
-- applies them. So it is with a rebuild that was under way. An admin must ask for that recount.
UPDATE ladders SET plan = REPLACE(plan, '"amended":false', '"amended":true')
WHERE name IN (SELECT name FROM ladder_folds WHERE stage = 'next');
UPDATE ladders SET plan = REPLACE(plan, '"amended":true', '"amended":true,"needs_recount":true');
UPDATE ladder_folds SET stage = 'old' WHERE stage = 'next';

-- Each leaderboard of each board: 'rank', 'rating', 'conservative', or 'role:' and a role. A row is
-- a chunk of neighbours, keyed by its first. `score` is negated, so that the best come first.
CREATE TABLE ladder_lists (
    board BIGINT NOT NULL,
    list TEXT NOT NULL,
    score DOUBLE PRECISION NOT NULL,
    player BIGINT NOT NULL,
    body BYTEA NOT NULL,
    PRIMARY KEY (board, list, score, player)
);

-- Changes of score that have yet to reach `ladder_lists`.
CREATE TABLE ladder_moves (
    board BIGINT NOT NULL,
    number BIGINT NOT NULL,
    list TEXT NOT NULL,
    body BYTEA NOT NULL,
    PRIMARY KEY (board, number, list)
);

-- How many placed players are on each level: their points, or on a casual ladder their rating.
CREATE TABLE ladder_levels (
    board BIGINT NOT NULL,
    level BIGINT NOT NULL,
    players BIGINT NOT NULL,
    PRIMARY KEY (board, level)
) WITHOUT ROWID;

DROP TABLE ladder_roles;
DROP TABLE ladder_counts;
DROP INDEX ladder_by_rating;
DROP INDEX ladder_by_conservative;
DROP INDEX ladder_by_points;
ALTER TABLE ladder_standings DROP COLUMN by_conservative;
