//! The findings of a review so far, and the fixes that several of them share.

use evenmatch_terms::{Fault, Message, message};

use crate::translations::MESSAGES;
use crate::{Config, Level};

pub(super) struct Review<'a> {
    pub(super) config: &'a Config,
    /// The path of the table under review.
    pub(super) table: Vec<&'a str>,
    pub(super) findings: Vec<(Level, Fault)>,
}

impl Review<'_> {
    /// Adds a finding about `key`, which is a dotted path within the table.
    pub(super) fn report(&mut self, level: Level, key: &str, cause: Message, fix: Message) {
        let keys = self.table.iter().copied().chain(key.split('.').filter(|key| !key.is_empty()));
        self.findings.push((level, keys.rfold(Fault::new(cause).help(fix), Fault::within)));
    }
}

/// The fix of adding this line of TOML.
pub(super) fn add(setting: &str) -> Message {
    message!("fix-add", setting)
}

/// The fix of trying this line of TOML, and tuning it from there.
pub(super) fn start_from(setting: &str) -> Message {
    message!("fix-start-from", setting)
}
