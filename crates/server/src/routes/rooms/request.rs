//! What the requests about rooms have in common: the kind, who acts, ids and codes.

use evenmatch_engine::commands::Arrival;
use evenmatch_engine::{RoomKind, Wishes};
use evenmatch_terms::{Fault, GroupId, Name, PlayerId};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::http::{Answer, Call, Problem};
use crate::routes::tickets::sender;

/// Crockford's base 32, which has no letter that looks like another.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const CODE_LENGTH: usize = 8;
const ID_LENGTH: usize = 20;

/// The kind of room that a route is about.
pub(super) trait Kind: 'static {
    const KIND: RoomKind;
}

pub(super) struct Party;
pub(super) struct Lobby;
pub(super) struct Challenge;

impl Kind for Party {
    const KIND: RoomKind = RoomKind::Party;
}

impl Kind for Lobby {
    const KIND: RoomKind = RoomKind::Lobby;
}

impl Kind for Challenge {
    const KIND: RoomKind = RoomKind::Challenge;
}

pub(super) type RoomCall<B> = Call<RoomPath, Acting, B>;

#[derive(Deserialize, JsonSchema)]
pub(super) struct RoomPath {
    pub(super) id: GroupId,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Acting {
    /// The player for whom a key acts. Without one, a key may do whatever the leader may.
    r#as: Option<PlayerId>,
}

/// The player who acts. `None` is a backend in its own right.
pub(super) fn actor<P, B>(call: &Call<P, Acting, B>) -> Answer<Option<PlayerId>> {
    let player = call.query.r#as.as_ref().or(call.caller.player());
    player.iter().try_for_each(|player| call.caller.must_be(player))?;
    Ok(player.cloned())
}

/// The player who acts, in a request that only a player can make.
pub(super) fn acting_player<P, B>(call: &Call<P, Acting, B>) -> Answer<PlayerId> {
    let nobody =
        || Fault::at("as", "name the player for whom the key acts, as in `?as=ana`").into();
    actor(call)?.ok_or_else(nobody)
}

pub(super) fn arrival<P, B>(
    call: &Call<P, Acting, B>,
    wishes: &Option<Wishes>,
    with_party: Option<bool>,
) -> Answer<Arrival> {
    let (player, sender) = (acting_player(call)?, sender(&call.caller));
    Ok(Arrival { player, wishes: wishes.clone(), with_party, sender })
}

pub(super) fn new_id(kind: RoomKind) -> Answer<GroupId> {
    let id = format!("{kind}-{}", random::<ID_LENGTH>()?.to_lowercase());
    GroupId::new(&id).map_err(Problem::internal)
}

pub(super) fn new_code() -> Answer<Name> {
    Name::new(&random::<CODE_LENGTH>()?).map_err(Problem::internal)
}

/// A code as a person may have typed it: in any case, in groups, or with O for 0 and I or L for 1.
pub(super) fn read_code(typed: &str) -> Option<Name> {
    let symbols = typed.chars().filter(|c| !c.is_whitespace() && *c != '-');
    let symbols = symbols.map(|symbol| match symbol.to_ascii_uppercase() {
        'O' => '0',
        'I' | 'L' => '1',
        other => other,
    });
    Name::new(&symbols.collect::<String>()).ok()
}

fn random<const LENGTH: usize>() -> Answer<String> {
    let mut bytes = [0; LENGTH];
    getrandom::fill(&mut bytes).map_err(Problem::internal)?;
    Ok(bytes.iter().map(|byte| char::from(ALPHABET[usize::from(byte % 32)])).collect())
}
