//! Atomic commands on SQLite and PostgreSQL.
