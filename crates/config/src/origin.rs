//! Where a config came from.

use std::sync::OnceLock;

use evenmatch_terms::Name;

/// The text that a config was parsed from.
#[derive(Debug, Default)]
pub(crate) struct Origin {
    pub(crate) name: String,
    pub(crate) text: String,
    /// The ladders that are there only because a queue rates on them.
    pub(crate) implied: OnceLock<Vec<Name>>,
}

/// Configs with the same settings are equal, however they were written.
impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
