-- Ladders: journals, standings and seasons. Players appear by their keys only.

-- `plan` holds what is asked of a ladder and not yet done.
CREATE TABLE ladders (name TEXT PRIMARY KEY, plan TEXT NOT NULL);

-- Settings by a digest of their text, so that a node can keep them compiled and never be stale.
CREATE TABLE ladder_settings (digest BIGINT PRIMARY KEY, body TEXT NOT NULL);

-- `body` never changes. `amended` is the corrected result, or JSON's null for one that is void.
-- `queued` keeps the ids of our own matches apart from those of matches made elsewhere.
CREATE TABLE ladder_journal (
    ladder BIGINT NOT NULL,
    position BIGINT NOT NULL,
    match_id TEXT,
    queued BIGINT NOT NULL,
    amended TEXT,
    body TEXT NOT NULL,
    PRIMARY KEY (ladder, position)
);
CREATE UNIQUE INDEX ladder_results ON ladder_journal (ladder, match_id, queued)
    WHERE match_id IS NOT NULL;

-- A generation of standings: a journal folded up to `position`. Its `stage` is 'live', 'next'
-- while a rebuild writes it, or 'old' until it is deleted. `wake` is when it next needs upkeep.
CREATE TABLE ladder_folds (
    generation BIGINT PRIMARY KEY,
    ladder BIGINT NOT NULL,
    name TEXT NOT NULL,
    stage TEXT NOT NULL,
    position BIGINT NOT NULL,
    settings BIGINT NOT NULL,
    wake BIGINT,
    sweep TEXT,
    state TEXT NOT NULL
);
CREATE INDEX ladder_stages ON ladder_folds (name, stage);

-- A board is one season of one generation: generation * 2^32 + season. The rows of an ended
-- season stay as they are, and are its archive.
CREATE TABLE ladder_seasons (
    board BIGINT PRIMARY KEY,
    ended BIGINT NOT NULL,
    settings BIGINT NOT NULL,
    state TEXT NOT NULL
);

-- A `by_` column is a score negated, so that the best come first, and NULL for one not listed.
CREATE TABLE ladder_standings (
    board BIGINT NOT NULL,
    player BIGINT NOT NULL,
    by_rating DOUBLE PRECISION,
    by_conservative DOUBLE PRECISION,
    by_points DOUBLE PRECISION,
    seated BIGINT NOT NULL,
    last_active BIGINT NOT NULL,
    due BIGINT,
    body TEXT NOT NULL,
    PRIMARY KEY (board, player)
);
CREATE INDEX ladder_by_rating ON ladder_standings (board, by_rating, player)
    WHERE by_rating IS NOT NULL;
CREATE INDEX ladder_by_conservative ON ladder_standings (board, by_conservative, player)
    WHERE by_conservative IS NOT NULL;
CREATE INDEX ladder_by_points ON ladder_standings (board, by_points, player)
    WHERE by_points IS NOT NULL;
CREATE INDEX ladder_seated ON ladder_standings (board, seated, player) WHERE seated = 1;
CREATE INDEX ladder_due ON ladder_standings (board, due) WHERE due IS NOT NULL;

CREATE TABLE ladder_roles (
    board BIGINT NOT NULL,
    player BIGINT NOT NULL,
    role TEXT NOT NULL,
    by_role DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (board, player, role)
) WITHOUT ROWID;
CREATE INDEX ladder_by_role ON ladder_roles (board, role, by_role, player);

-- How many players are on each level of each `by_` list. A position is a sum over these.
CREATE TABLE ladder_counts (
    board BIGINT NOT NULL,
    list BIGINT NOT NULL,
    level BIGINT NOT NULL,
    players BIGINT NOT NULL,
    PRIMARY KEY (board, list, level)
) WITHOUT ROWID;

-- `number` is twice the entry's position, plus one unless it is decay that the entry took first.
CREATE TABLE ladder_changes (
    generation BIGINT NOT NULL,
    player BIGINT NOT NULL,
    number BIGINT NOT NULL,
    at BIGINT NOT NULL,
    season BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (generation, player, number)
);

-- The results that a player was in and may have no change for: unrated, void or corrected.
CREATE TABLE ladder_unrated (
    player BIGINT NOT NULL,
    ladder BIGINT NOT NULL,
    position BIGINT NOT NULL,
    PRIMARY KEY (player, ladder, position)
) WITHOUT ROWID;

CREATE TABLE ladder_flags (
    number BIGINT PRIMARY KEY,
    ladder BIGINT NOT NULL,
    player BIGINT NOT NULL,
    at BIGINT NOT NULL,
    status TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX ladder_flags_by_status ON ladder_flags (ladder, status, number);
CREATE INDEX ladder_flags_by_player ON ladder_flags (player);

-- What admins did. `reason` is the only free text that a ladder keeps.
CREATE TABLE ladder_acts (
    ladder BIGINT NOT NULL,
    position BIGINT NOT NULL,
    player BIGINT,
    at BIGINT NOT NULL,
    actor TEXT NOT NULL,
    reason TEXT,
    body TEXT NOT NULL,
    PRIMARY KEY (ladder, position)
);
CREATE INDEX ladder_acts_by_player ON ladder_acts (player) WHERE player IS NOT NULL;
