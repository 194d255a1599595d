//! Where a store is.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use evenmatch_terms::Fault;

use crate::claim::Claim;
use crate::{Error, Result};

/// A SQLite file or a `postgres://` URL. It is always shown without its password.
#[derive(Clone, PartialEq, Eq)]
pub enum Location {
    /// A file, which one process uses at a time.
    Sqlite(PathBuf),
    /// A database, which any number of nodes may share.
    Postgres(String),
}

impl Location {
    /// Keeps other processes from writing a SQLite store for as long as the result lives.
    pub(crate) fn claim(&self) -> Result<Option<Claim>> {
        let Self::Sqlite(path) = self else { return Ok(None) };
        let refuse = |cause: &dyn fmt::Display| Error::from(Fault::new(format!("{self}: {cause}")));
        let in_use =
            "another evenmatch process is using it (stop that one, or share a PostgreSQL store)";
        Claim::take(path).map_err(|error| refuse(&error))?.map(Some).ok_or_else(|| refuse(&in_use))
    }
}

impl FromStr for Location {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        match text.split_once("://") {
            Some(("postgres" | "postgresql", _)) => Ok(Self::Postgres(text.into())),
            Some(("sqlite", path)) if !path.is_empty() => Ok(Self::Sqlite(path.into())),
            // Or `host=db password=…` would become a new file of that name.
            None if [
                "host=",
                "hostaddr=",
                "dbname=",
                "user=",
                "service=",
                "port=",
                "password=",
            ]
            .iter()
            .any(|keyword| text.starts_with(keyword)) =>
            {
                Err(Fault::new(
                    "give PostgreSQL's settings as a URL: postgres://user@host/database",
                ))
            }
            None if !text.is_empty() && text != ":memory:" => Ok(Self::Sqlite(text.into())),
            _ => Err(Fault::new("a database is a SQLite file or a postgres:// URL")),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(path) => path.display().fmt(out),
            Self::Postgres(url) => {
                // A password may stand before the host or among the options.
                let (address, options) = url.split_once('?').unwrap_or((url, ""));
                let rest = address.split_once("://").map_or("", |(_, rest)| rest);
                let host_and_name = rest.rsplit('@').next().filter(|_| !options.contains('@'));
                write!(out, "postgres://{}", host_and_name.unwrap_or("…"))
            }
        }
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_is_never_shown() {
        for url in [
            "postgres://ana:hunter2@db:5432/game",
            "postgres://ana:hunter2@x@db/game",
            "postgres://ana:hunter2?x@db/game",
            "postgres://db/game?password=hunter2",
            "postgres://db/game?password=x@hunter2",
        ] {
            let shown = url.parse::<Location>().unwrap().to_string();
            assert!(!shown.contains("hunter2"), "{shown}");
        }
    }
}
