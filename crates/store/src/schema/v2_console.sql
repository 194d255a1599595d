-- `is_searchable` is 1 once `name_fragments` has the player's id and display name.
ALTER TABLE players ADD COLUMN display_name TEXT;
ALTER TABLE players ADD COLUMN is_searchable BIGINT NOT NULL DEFAULT 0;
CREATE INDEX unsearchable_players ON players (key) WHERE is_searchable = 0;

-- The start of each suffix of an id or a display name, in lower case. `player` is a key.
CREATE TABLE name_fragments (
    fragment TEXT NOT NULL,
    player BIGINT NOT NULL,
    PRIMARY KEY (fragment, player)
) WITHOUT ROWID;

-- Everything that admins did, in order. For an act on a ladder, `ladder` and `position` name the
-- row of `ladder_acts` that has its actor, reason and body.
CREATE TABLE audit_log (
    number BIGINT PRIMARY KEY,
    at BIGINT NOT NULL,
    player BIGINT,
    actor TEXT,
    reason TEXT,
    body TEXT,
    ladder BIGINT,
    position BIGINT
);
CREATE INDEX audit_log_by_player ON audit_log (player, number) WHERE player IS NOT NULL;
INSERT INTO audit_log (number, at, player, ladder, position)
SELECT ROW_NUMBER() OVER (ORDER BY at, ladder, position), at, player, ladder, position
FROM ladder_acts;
INSERT INTO counters (name, value)
SELECT 'audit log', number FROM audit_log ORDER BY number DESC LIMIT 1;

CREATE INDEX open_flags ON ladder_flags (number) WHERE status = 'open';
CREATE INDEX ladder_generations ON ladder_folds (ladder, stage);
