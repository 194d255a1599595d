//! Letting a player into a room, alone or with the party that they lead.

use evenmatch_terms::{Fault, PlayerId};

use super::draft::{Draft, find, room_of};
use super::playing;
use crate::commands::private_match::{check_player, needs_for_match};
use crate::commands::submit::Sender;
use crate::needs::Needs;
use crate::plan::{MatchPlan, team_sides};
use crate::refusal::Refusal;
use crate::room::{Member, Room, RoomChange, RoomKind, Wishes};
use crate::step::Step;

/// A party may be this large even if no queue has such a team, so that it can fill a lobby.
const PARTY_SIZE: usize = 16;
const MAX_AVOIDED: usize = 200;

/// A player who comes into a room.
#[derive(Clone, Debug)]
pub struct Arrival {
    /// The player.
    pub player: PlayerId,
    /// What they state. By default, what they stated in their party, or in the match before.
    pub wishes: Option<Wishes>,
    /// Whether the party that they lead comes too. By default, only if it was challenged.
    pub with_party: Option<bool>,
    /// Who says so.
    pub sender: Sender,
}

impl Arrival {
    /// `plan` is that of the lobby or challenge that they come to.
    pub(super) fn needs(&self, needs: &mut Needs<'_>, plan: Option<&MatchPlan>) {
        let party = needs.player(&self.player).and_then(|player| player.party.as_ref());
        let Some(plan) = plan else { return };
        let mates = party.and_then(|id| needs.room(id)).into_iter().flat_map(Room::member_ids);
        needs_for_match(needs, plan, mates.chain([&self.player]));
    }
}

pub(super) fn check_wishes(
    wishes: &Wishes,
    player: &PlayerId,
    sender: Sender,
) -> Result<(), Fault> {
    if wishes.avoid.len() + wishes.avoid_as_teammate.len() > MAX_AVOIDED {
        return Err(Fault::at("avoid", format!("at most {MAX_AVOIDED} players")).within("wishes"));
    }
    check_player(&wishes.to_player(player), sender).map_err(|fault| fault.within("wishes"))
}

/// Lets a player in. A challenge starts its match when the last whom it invited has come.
pub(super) fn join(
    step: &Step<'_>,
    draft: &mut Draft,
    arrival: &Arrival,
    team: Option<usize>,
) -> Result<(), Refusal> {
    let mut newcomers = newcomers(step, &draft.room, arrival)?;
    for id in newcomers.iter().map(|member| &member.id) {
        let player = step.records.players.get(id);
        if let Some(other) = player.and_then(|player| room_of(player, draft.room.kind)) {
            return Err(Refusal::InAnotherRoom { player: id.clone(), room: other.clone() });
        }
    }
    let invitation = draft.room.invitation(&arrival.player);
    let team = team.or(invitation.and_then(|invitation| invitation.team));
    let team = find_team(step, &draft.room, newcomers.len(), team)?;
    newcomers.iter_mut().for_each(|member| member.team = team);
    for member in newcomers {
        draft.room.invited.retain(|invitation| invitation.id != member.id);
        draft.note(RoomChange::Joined, Some(&member.id));
        draft.room.members.push(member);
    }
    if draft.room.kind == RoomKind::Challenge && draft.room.invited.is_empty() {
        playing::start(step, draft)?;
    }
    Ok(())
}

fn newcomers(step: &Step<'_>, room: &Room, arrival: &Arrival) -> Result<Vec<Member>, Refusal> {
    let id = &arrival.player;
    let party = step.records.players.get(id).and_then(|player| player.party.as_ref());
    let party = party.filter(|_| room.plan.is_some()).and_then(|party| find(step, party));
    let (invitation, in_party) = (room.invitation(id), party.and_then(|party| party.member(id)));
    let preset = invitation.map(|invitation| &invitation.wishes);
    let preset = preset.filter(|wishes| **wishes != Wishes::default());
    let (wishes, is_trusted) = match (&arrival.wishes, preset, in_party) {
        (Some(wishes), ..) => {
            check_wishes(wishes, id, arrival.sender)?;
            (wishes.clone(), arrival.sender == Sender::Backend)
        }
        (None, Some(wishes), _) => (wishes.clone(), false),
        (None, None, Some(member)) => (member.wishes.clone(), member.is_trusted),
        (None, None, None) => (Wishes::default(), true),
    };
    let mut first = Member {
        id: id.clone(),
        wishes,
        is_trusted,
        ready: false,
        team: None,
        came_with: None,
        heard_at: step.now,
        was_busy: false,
    };
    let with_party = arrival.with_party.or(invitation.map(|invitation| invitation.with_party));
    let Some(party) = party.filter(|_| with_party == Some(true)) else { return Ok(vec![first]) };
    if party.leader.as_ref() != Some(id) {
        return Err(Refusal::NotAllowed("only its leader may bring a party".into()));
    }
    first.came_with = Some(party.id.clone());
    let mates =
        party.members.iter().filter(|mate| mate.id != *id && room.member(&mate.id).is_none());
    let mates = mates.map(|mate| Member {
        id: mate.id.clone(),
        wishes: mate.wishes.clone(),
        is_trusted: mate.is_trusted,
        ..first.clone()
    });
    Ok([first.clone()].into_iter().chain(mates).collect())
}

/// The team that has room for so many more: the one that is wished for, or else the emptiest.
pub(super) fn find_team(
    step: &Step<'_>,
    room: &Room,
    more: usize,
    wished: Option<usize>,
) -> Result<Option<usize>, Refusal> {
    let Some(plan) = &room.plan else {
        let teams = step.book.queues().map(|queue| queue.config().largest_team());
        let most = teams.fold(PARTY_SIZE, usize::max);
        if room.members.len() + more > most {
            return Err(Refusal::RoomFull(format!("the party is full: it has {most} members")));
        }
        return Ok(None);
    };
    let sides = team_sides(step.book.queue(&plan.queue)?);
    if wished.is_some_and(|team| team >= sides.len()) {
        let cause = format!("the {} teams are counted from 0", sides.len());
        return Err(Fault::at("team", cause).into());
    }
    let size = |team: &usize| room.members.iter().filter(|one| one.team == Some(*team)).count();
    let teams = (0..sides.len()).filter(|team| wished.is_none_or(|wished| wished == *team));
    let team = teams.filter(|team| size(team) + more <= sides[*team].team_size as usize);
    team.min_by_key(size).map(Some).ok_or_else(|| {
        let whose = if wished.is_some() { "the team has no" } else { "no team has" };
        Refusal::RoomFull(format!("{whose} room for {more} more"))
    })
}
