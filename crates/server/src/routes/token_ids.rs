//! The ids of what player tokens make.
//!
//! The id that a token chooses is private to its player: what is stored has an id made from a digest
//! of the two. So no token can take an id that a backend or another player is about to use.

use evenmatch_terms::{GroupId, PlayerId, TicketId};
use sha2::{Digest, Sha256};

use crate::http::{Answer, Problem};

pub(super) fn ticket(player: &PlayerId, chosen: &str) -> Answer<TicketId> {
    TicketId::new(&format!("player-{}", digest(player, chosen))).map_err(Problem::internal)
}

pub(super) fn group(player: &PlayerId, chosen: &str) -> Answer<GroupId> {
    GroupId::new(&format!("em-group-{}", digest(player, chosen))).map_err(Problem::internal)
}

/// 96 bits, in hexadecimal.
fn digest(player: &PlayerId, chosen: &str) -> String {
    let digest = Sha256::digest(format!("{} {player} {chosen}", player.len()));
    let number = digest.iter().take(12).fold(0, |number, byte| number << 8 | u128::from(*byte));
    format!("{number:024x}")
}
