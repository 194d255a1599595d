-- An identity that logs in as another player. `identity` is the id that it would have had itself.
CREATE TABLE login_links (identity TEXT PRIMARY KEY, player TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX login_links_by_player ON login_links (player);
