//! Rosters for custom games: tables and pasted lines.
