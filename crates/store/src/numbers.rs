//! Numbers for new tickets, matches and players, which no transaction waits for another to take.
//!
//! PostgreSQL gives them from sequences, so they have gaps, and are only about in commit order.
//! On both engines a row of `counters` holds the highest in use, so that a copy carries it over.

use crate::Result;
use crate::sql::{Db, params};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sequence {
    Tickets,
    Matches,
    Players,
}

impl Sequence {
    /// Its row of `counters`.
    pub(crate) fn counter(self) -> &'static str {
        match self {
            Self::Tickets => "tickets",
            Self::Matches => "matches",
            Self::Players => "players",
        }
    }

    /// A PostgreSQL query for the next `$1` numbers.
    pub(crate) fn next_numbers(self) -> String {
        format!("SELECT nextval('numbers_of_{}') FROM generate_series(1, $1)", self.counter())
    }
}

/// Makes PostgreSQL's sequences, and moves any that a restore or a migration has left behind.
pub(crate) fn catch_up(db: &mut Db) -> Result<()> {
    if !db.is_shared() {
        return Ok(());
    }
    for name in [Sequence::Tickets, Sequence::Matches, Sequence::Players].map(Sequence::counter) {
        db.script(&format!("CREATE SEQUENCE IF NOT EXISTS numbers_of_{name}"))?;
        let sql = format!(
            "SELECT setval('numbers_of_{name}', value) FROM counters, numbers_of_{name}
             WHERE name = $1 AND value > CASE WHEN is_called THEN last_value ELSE 0 END"
        );
        db.each(&sql, params![name], |_| Ok(()))?;
    }
    Ok(())
}
