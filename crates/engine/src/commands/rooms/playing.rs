//! From a lobby or a challenge to its match.

use evenmatch_balance::{Hooks, Request, split};
use evenmatch_terms::{Fault, Name, START_RATING};

use super::draft::Draft;
use crate::commands::private_match::{MakeMatch, rate};
use crate::commands::submit::Sender;
use crate::plan::{MatchPlan, team_sides};
use crate::refusal::Refusal;
use crate::room::{Member, Room, RoomChange, RoomKind, RoomStatus};
use crate::step::Step;

/// A few milliseconds of search, since other commands wait for it.
const STEPS_TO_BALANCE: u64 = 500_000;

/// Whether everything that the members have stated came from a backend.
pub(super) fn sender_of(room: &Room) -> Sender {
    if room.members.iter().all(|member| member.is_trusted) {
        Sender::Backend
    } else {
        Sender::Token
    }
}

fn plan_of(room: &Room) -> Result<MatchPlan, Refusal> {
    room.plan.clone().ok_or(Refusal::NoRoom(RoomKind::Lobby))
}

/// Makes the match. A lobby stays open for the next, and a challenge ends.
pub(super) fn start(step: &Step<'_>, draft: &mut Draft) -> Result<(), Refusal> {
    draft.use_ready_marks(step.now)?;
    let room = &draft.room;
    let last_team = room.members.iter().filter_map(|member| member.team).max().unwrap_or(0);
    let players_of = |team| {
        let members = room.members.iter().filter(|member| member.team == Some(team));
        members.map(|member| member.wishes.to_player(&member.id)).collect()
    };
    let (teams, region) = ((0..=last_team).map(players_of).collect(), room.region.clone());
    let record =
        MakeMatch { plan: plan_of(room)?, teams, region, sender: sender_of(room) }.prepare(step)?;
    draft.room.match_id = Some(record.id.clone());
    draft.new_match = Some(record);
    if draft.room.kind == RoomKind::Challenge {
        draft.end(RoomStatus::Started, (RoomChange::Started, None), step.now);
    } else {
        draft.note(RoomChange::Started, None);
    }
    Ok(())
}

/// Puts a lobby's members in the most even teams that the splitter finds. Parties stay together,
/// and in a full lobby each team gets its roles, if the members' wishes allow that.
pub(super) fn balance(step: &Step<'_>, draft: &mut Draft) -> Result<(), Refusal> {
    let queue = step.book.queue(&plan_of(&draft.room)?.queue)?;
    let (sides, members) = (team_sides(queue), &draft.room.members);
    if !queue.config().sides.is_empty() {
        return Err(Fault::new("teams of different sides cannot be balanced").into());
    }
    if members.len() < 2 || sides.len() < 2 {
        return Ok(());
    }
    let entrant = |member: &Member| {
        let mut player = member.wishes.to_player(&member.id);
        rate(step, queue, &mut player)?;
        let rating = player.rating.unwrap_or(START_RATING);
        let mut entrant = evenmatch_balance::Player::new(player.id, rating);
        entrant.party = member.came_with.as_ref().and_then(|party| Name::new(party).ok());
        Ok(entrant)
    };
    let entrants = members.iter().map(entrant).collect::<Result<Vec<_>, Refusal>>()?;
    let teams = members.len().div_ceil(sides[0].team_size as usize).clamp(2, sides.len());
    let mut request = Request::new(entrants, teams);
    request.steps = STEPS_TO_BALANCE;

    let mut with_roles = request.clone();
    let seats = sides[0].roles.iter().map(|(role, seats)| vec![role.clone(); *seats as usize]);
    with_roles.roles = seats.flatten().collect();
    for (entrant, member) in with_roles.players.iter_mut().zip(members) {
        let wishes = &member.wishes.roles;
        if wishes.iter().all(|role| queue.roles.contains(role)) {
            entrant.roles.clone_from(wishes);
        }
    }
    let uses_roles = !with_roles.roles.is_empty() && members.len() == queue.config().match_size();
    let hooks = Hooks::default();
    let found = uses_roles.then(|| split(&with_roles, &hooks).ok()).flatten();
    let found = found.map_or_else(|| split(&request, &hooks), Ok);
    let found = found.map_err(|error| Fault::new(format!("no even teams were found: {error}")))?;
    for (team, seats) in found.teams.iter().enumerate() {
        for seat in &seats.players {
            draft.member_mut(&seat.name).into_iter().for_each(|member| member.team = Some(team));
        }
    }
    draft.note(RoomChange::Balanced, None);
    Ok(())
}
