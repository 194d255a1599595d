//! How much of a list one answer holds.

use evenmatch_store::{Error, Page};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MAX_LIMIT: u32 = 1000;

/// The most items to give. A page also ends at about 1 MiB.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "u32")]
#[schemars(inline, extend("minimum" = 1, "maximum" = MAX_LIMIT))]
pub(crate) struct Limit(u32);

impl Limit {
    pub(crate) fn get(self) -> usize {
        self.0 as usize
    }
}

impl Default for Limit {
    fn default() -> Self {
        Self(100)
    }
}

impl TryFrom<u32> for Limit {
    type Error = String;

    fn try_from(limit: u32) -> Result<Self, String> {
        if (1..=MAX_LIMIT).contains(&limit) {
            Ok(Self(limit))
        } else {
            Err(format!("must be from 1 to {MAX_LIMIT}"))
        }
    }
}

/// The first page of some items, which were read with one more than `most` to tell if more follow.
pub(crate) fn page_of<T: Serialize>(items: Vec<T>, most: usize) -> Result<Page<T>, Error> {
    let mut page = Page::new(most);
    for item in items {
        page.offer(serde_json::to_vec(&item)?.len(), || Ok(item))?;
    }
    Ok(page)
}
