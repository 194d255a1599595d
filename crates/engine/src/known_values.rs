//! The regions, platforms and attribute values that backends have named.

use std::collections::BTreeSet;

use foldhash::HashMap;
use sha2::{Digest, Sha256};

/// A backend that gives every ticket a value of its own must not fill the store.
const MAX_OF_A_KIND: usize = 256;

/// The values that backends have named, by kind. They are kept as digests, since a value may be
/// a player's id, and outlives its ticket.
#[derive(Clone, Debug, Default)]
pub struct KnownValues {
    digests: HashMap<String, BTreeSet<i64>>,
    /// The kind and digest of each value that has been learned since it was loaded.
    pub learned: Vec<(String, i64)>,
}

impl KnownValues {
    /// Takes in a stored value.
    pub fn load(&mut self, kind: &str, digest: i64) {
        self.digests.entry(kind.into()).or_default().insert(digest);
    }

    pub(crate) fn contains(&self, kind: &str, value: &str) -> bool {
        self.digests.get(kind).is_some_and(|digests| digests.contains(&digest(value)))
    }

    pub(crate) fn learn(&mut self, kind: &str, value: &str) {
        let is_full = self.digests.get(kind).is_some_and(|digests| digests.len() >= MAX_OF_A_KIND);
        if !is_full && !self.contains(kind, value) {
            self.load(kind, digest(value));
            self.learned.push((kind.into(), digest(value)));
        }
    }
}

fn digest(value: &str) -> i64 {
    Sha256::digest(value).iter().take(8).fold(0, |number, byte| number << 8 | i64::from(*byte))
}
