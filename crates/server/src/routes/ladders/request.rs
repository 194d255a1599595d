//! What the requests about ladders have in common: their paths and reasons.

use evenmatch_store::ladders::{self, Signature};
use evenmatch_store::{Db, Error};
use evenmatch_terms::{Name, PlayerId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::access::Caller;

#[derive(Deserialize, JsonSchema)]
pub(super) struct LadderPath {
    /// The ladder's name.
    pub(super) ladder: Name,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct StandingPath {
    /// The ladder's name.
    pub(super) ladder: Name,
    /// The player's id.
    pub(super) id: PlayerId,
}

#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[schemars(inline, extend("maxLength" = Signature::LONGEST_REASON, "pattern" = "^[^\\x00]*$"))]
pub(super) struct Reason(Option<String>);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ReasonRequest {
    /// Why, for the record.
    #[serde(default)]
    pub(super) reason: Reason,
}

/// Whether a ladder's ratings may be shown to a caller who does, or does not, see all ratings.
pub(super) fn shows_ratings(db: &mut Db, ladder: &Name, sees_all: bool) -> Result<bool, Error> {
    Ok(sees_all || ladders::config(db, ladder)?.shows_rating)
}

pub(super) fn sign(caller: &Caller, reason: Reason) -> Signature {
    caller.sign(reason.0)
}
