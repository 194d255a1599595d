-- Parties, lobbies and challenges. `due` is when one next needs attention. `code` is NULL in a
-- challenge, and once a room has ended.
CREATE TABLE rooms (id TEXT PRIMARY KEY, code TEXT, due BIGINT NOT NULL, body TEXT NOT NULL);
CREATE UNIQUE INDEX rooms_by_code ON rooms (code) WHERE code IS NOT NULL;
CREATE INDEX due_rooms ON rooms (due);

-- Every player whom a room's body names. `is_invited` is 1 while they can accept an invitation.
CREATE TABLE room_players (
    room TEXT NOT NULL,
    player TEXT NOT NULL,
    is_invited BIGINT NOT NULL,
    PRIMARY KEY (room, player)
) WITHOUT ROWID;
CREATE INDEX rooms_of_a_player ON room_players (player, is_invited);

-- With one column for each, a player cannot be in two parties, nor in two lobbies or challenges.
-- `disputes` has a bit for each of their last reports of a result.
ALTER TABLE players ADD COLUMN party TEXT;
ALTER TABLE players ADD COLUMN lobby TEXT;
ALTER TABLE players ADD COLUMN disputes BIGINT NOT NULL DEFAULT 0;

CREATE INDEX disputed_matches ON matches (number) WHERE status = 'disputed';
