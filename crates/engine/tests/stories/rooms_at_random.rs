//! Players who form parties, challenge each other, queue and report at random, from a seed.
//!
//! After each step nobody is in two parties or two matches, and no party is split. Each command is
//! also decided on only the records that it named, as a store would load them. At the end everyone
//! goes silent, and everything must expire.

use std::collections::{BTreeMap, BTreeSet};

use evenmatch_engine::commands::{
    Abort, Accept, Arrival, ChangeRoom, Decline, Finish, ForgetInRoom, Leave, OpenRoom, RoomAction,
    Sender, Submit, WakeMatch, WakeRoom,
};
use evenmatch_engine::{
    Command, Event, MatchStatus, Needs, Pool, QueueState, Records, RoomKind, Step, TicketStatus,
};
use evenmatch_terms::{MatchId, PlayerId};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::rooms::{arrival, claim, opening, plan, queueing, rematch};
use crate::world::{START, World, id};

const CONFIG: &str = r#"
queues.duel = { policy = "eager", results_from = "players", contest_within = "20s", result_timeout = "2m", cooldowns = ["5s"] }
queues.duo = { policy = "eager", team_size = 2, ready_check = "10s", results_from = "players", contest_within = "20s", result_timeout = "2m", cooldowns = ["5s"], hosted_by = "player" }
server = { member_timeout = "1m", challenge_timeout = "20s", dispute_timeout = "1m" }
"#;
const PLAYERS: [&str; 10] = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"];
const SEEDS: u64 = 12;
const STEPS: usize = 1500;

struct Run {
    world: World,
    pools: Vec<Pool>,
    random: ChaCha8Rng,
    seen: BTreeSet<String>,
}

#[test]
fn nobody_is_in_two_parties_or_two_matches_and_no_party_is_split() {
    let mut seen = BTreeSet::new();
    for seed in 0..SEEDS {
        println!("seed {seed}");
        let world = World::new(CONFIG);
        let pools = world.engine.book().queues().map(|rules| Pool::new(rules, QueueState::Open));
        let (pools, random) = (pools.collect(), ChaCha8Rng::seed_from_u64(seed));
        let mut run = Run { world, pools, random, seen };
        for step in 0..STEPS {
            run.act(step);
            run.follow_events();
            run.check();
        }
        (0..60).for_each(|_| run.world.pass("1m"));
        assert_eq!(run.world.engine.next_deadline(), None);
        for player in run.world.engine.records.players.values() {
            assert!(!player.is_queued && !player.is_playing(), "{player:?}");
            assert_eq!((&player.party, &player.lobby), (&None, &None));
        }
        seen = run.seen;
    }
    let rare = ["match.disputed", "set.finished", "a party played", "party.changed Dropped"];
    let started = ["lobby.changed Started", "lobby.changed Balanced", "challenge.changed Started"];
    for kind in rare.into_iter().chain(started) {
        assert!(seen.contains(kind), "no run had {kind}: {seen:?}");
    }
}

impl Run {
    fn act(&mut self, step: usize) {
        let [player, other] = [(); 2].map(|()| *PLAYERS.choose(&mut self.random).unwrap());
        let queue = *["duel", "duo", "duo"].choose(&mut self.random).unwrap();
        let (with_party, room) = (self.random.random_bool(0.5), format!("room{step}"));
        let open = OpenRoom {
            leader: Arrival { with_party: Some(with_party), ..arrival(player) },
            plan: Some(plan(queue, self.random.random_range(1..4))),
            ..opening(&room, player)
        };
        let party =
            self.world.engine.records.players.get(&id(player)).and_then(|it| it.party.clone());
        match self.random.random_range(0..30) {
            0 => self.run(opening(&room, player)),
            1 if with_party => self.run(open),
            2 => self.run(OpenRoom { opponent: Some((id(other), with_party)), ..open }),
            3..=5 => party.iter().for_each(|party| self.run(queueing(party, player, queue))),
            6 => {
                let ticket = json!({ "queue": queue, "players": [{ "id": player }] });
                self.run(
                    Submit::new(serde_json::from_value(ticket).unwrap(), Sender::Token).unwrap(),
                );
            }
            7..=14 => self.act_on_a_room(player, other, with_party),
            15..=26 => self.act_on_a_match(player),
            _ => self.tick(),
        }
    }

    fn act_on_a_room(&mut self, player: &str, other: &str, with_party: bool) {
        let rooms = self.world.engine.records.rooms.values().filter(|state| state.room.is_open());
        let mut rooms: Vec<_> = rooms.map(|state| state.room.clone()).collect();
        rooms.sort_by(|a, b| a.id.cmp(&b.id));
        let Some(room) = rooms.choose(&mut self.random) else { return };
        let leader = room.leader.clone().unwrap();
        let invited = room.invited.first().map_or(player, |invitation| &invitation.id);
        let arrival = |player| Arrival { with_party: Some(with_party), ..arrival(player) };
        let (actor, action) = match self.random.random_range(0..16) {
            0..=3 => {
                (id(player), RoomAction::Join { arrival: arrival(player), code: room.code.clone() })
            }
            4..=6 => (id(invited), RoomAction::Join { arrival: arrival(invited), code: None }),
            7 => (id(player), RoomAction::Leave(id(player))),
            8 => return self.run(ForgetInRoom { room: room.id.clone(), player: id(player) }),
            _ if room.kind == RoomKind::Challenge => (id(player), RoomAction::Close),
            9 => (leader, RoomAction::Invite(id(other))),
            10 => (leader, RoomAction::Remove { player: id(other), new_code: id("new") }),
            11 => (leader, RoomAction::HandOver(id(other))),
            12 => (leader, RoomAction::Balance),
            13 => (id(player), RoomAction::Close),
            _ => (leader, RoomAction::Start),
        };
        self.run(ChangeRoom { room: room.id.clone(), kind: room.kind, actor: Some(actor), action });
    }

    fn act_on_a_match(&mut self, player: &str) {
        let records = self.world.engine.records.matches.values().map(|state| &state.record);
        let theirs = records.filter(|record| record.has_seat_for(&id(player)));
        let Some(record) = theirs.max_by_key(|record| (record.at, &record.id)) else { return };
        let (match_id, players, sender) = (record.id.clone(), vec![id(player)], Sender::Token);
        let ranks = json!({ "ranks": if self.random.random_bool(0.8) { [1, 2] } else { [2, 1] } });
        match self.random.random_range(0..30) {
            0 => self.run(Decline { match_id, players, sender }),
            1 => self.run(Leave { match_id, players, sender }),
            2 => self.run(Abort { match_id, request: Default::default() }),
            3 => self.run(Finish { match_id, result: serde_json::from_value(ranks).unwrap() }),
            4 | 5 => self.run(rematch(&match_id, player)),
            _ if record.status == MatchStatus::Proposed => {
                self.run(Accept { match_id, players, sender })
            }
            _ => self.run(claim(&match_id, player, ranks)),
        }
    }

    fn tick(&mut self) {
        let now = self.world.engine.now() + id("1s");
        let Records { rooms, matches, .. } = &self.world.engine.records;
        for state in rooms.values().filter(|state| state.due.is_some_and(|due| due <= now)) {
            self.rehearse(&WakeRoom { room: state.room.id.clone(), up_since: START }, now);
        }
        for state in matches.values().filter(|state| state.due().is_some_and(|due| due <= now)) {
            self.rehearse(&WakeMatch { match_id: state.record.id.clone(), up_since: START }, now);
        }
        self.world.pass("1s");
        for place in 0..self.pools.len() {
            self.follow_events();
            for form in self.pools[place].tick(now).matches {
                let outcome = self.world.run(form).unwrap();
                self.pools[place].settle(&outcome, None);
            }
        }
    }

    fn run<C: Command>(&mut self, command: C) {
        let is_carried_out = self.rehearse(&command, self.world.engine.now());
        assert_eq!(self.world.run(command).is_ok(), is_carried_out);
    }

    /// Decides a command on a copy of only the records that it names. Reading any other panics.
    fn rehearse<C: Command>(&self, command: &C, now: evenmatch_terms::Time) -> bool {
        let (engine, mut copy) = (&self.world.engine, Records::unloaded());
        let all = &engine.records;
        loop {
            let mut needs = Needs::new(engine.book(), &copy);
            command.needs(&mut needs);
            let missing = needs.into_missing();
            if missing.is_met_by(&copy) {
                break;
            }
            missing
                .rooms
                .iter()
                .for_each(|id| copy.rooms.load(id.clone(), all.rooms.get(id).cloned()));
            missing
                .matches
                .iter()
                .for_each(|id| copy.matches.load(id.clone(), all.matches.get(id).cloned()));
            missing
                .tickets
                .iter()
                .for_each(|id| copy.tickets.load(id.clone(), all.tickets.get(id).cloned()));
            missing
                .players
                .iter()
                .for_each(|id| copy.players.load(id.clone(), all.players.get(id).cloned()));
            for (ladder, players) in missing.standings {
                let standing =
                    |id: PlayerId| (id.clone(), engine.ladders[&ladder].matchable(&id, now));
                let standings: Vec<_> = players.into_iter().map(standing).collect();
                copy.standings.entry(ladder).or_default().extend(standings);
            }
            copy.queues.extend(missing.queues.into_iter().map(|queue| (queue, Default::default())));
            copy.regions = copy.regions.or(missing.regions.then(Default::default));
            copy.known_values = copy.known_values.or(missing.known_values.then(Default::default));
            copy.ticket_numbers = (1_000_000..).take(missing.new_tickets).collect();
            copy.match_numbers = (1_000_000..).take(missing.new_matches).collect();
        }
        let is_carried_out = command.decide(&mut Step::new(engine.book(), &mut copy, now)).is_ok();
        let changes = [
            copy.rooms.take_changed().len(),
            copy.matches.take_changed().len(),
            copy.tickets.take_changed().len(),
            copy.players.take_changed().len(),
            copy.events.len(),
        ];
        assert!(is_carried_out || changes == [0; 5], "a refusal changed {changes:?}");
        is_carried_out
    }

    fn follow_events(&mut self) {
        for event in self.world.engine.take_events() {
            self.pools.iter_mut().for_each(|pool| pool.follow(&event, self.world.engine.now()));
            let change = event.room().map(|room| format!(" {:?}", room.change));
            self.seen.insert(format!("{}{}", event.name(), change.unwrap_or_default()));
            if let Event::MatchReady { r#match } = &event
                && r#match.line_up.seats().any(|seat| seat.party_size > 1)
            {
                self.seen.insert("a party played".into());
            }
        }
    }

    fn check(&self) {
        let Records { rooms, matches, tickets, players, .. } = &self.world.engine.records;
        let mut places = BTreeMap::new();
        for room in rooms.values().map(|state| &state.room).filter(|room| room.is_open()) {
            assert!(room.member(room.leader.as_ref().unwrap()).is_some(), "{room:?}");
            for member in &room.members {
                let other = places.insert((&member.id, room.kind == RoomKind::Party), &room.id);
                assert_eq!(other, None, "`{}` is also in {room:?}", member.id);
                let mut mates =
                    room.members.iter().filter(|mate| mate.came_with == member.came_with);
                assert!(member.came_with.is_none() || mates.all(|mate| mate.team == member.team));
            }
        }
        let mut playing = BTreeMap::<&PlayerId, Vec<MatchId>>::new();
        for record in matches.values().map(|state| &state.record).filter(|record| record.is_live())
        {
            for seat in record.people().filter(|seat| !record.has_released(&seat.id)) {
                playing.entry(&seat.id).or_default().push(record.id.clone());
            }
            for ticket in record.line_up.tickets().map(|id| &tickets.get(id).unwrap().record) {
                let holds_all = |team: &evenmatch_matcher::Team| {
                    team.players.iter().filter(|seat| ticket.holds(&seat.id)).count()
                        == ticket.players.len()
                };
                assert!(record.line_up.teams.iter().any(holds_all), "{record:?} splits {ticket:?}");
            }
        }
        for player in PLAYERS.map(id::<PlayerId>) {
            let record = players.get(&player).cloned().unwrap_or_default();
            assert_eq!(record.party.as_ref(), places.get(&(&player, true)).copied());
            assert_eq!(record.lobby.as_ref(), places.get(&(&player, false)).copied());
            assert_eq!(record.matches, playing.remove(&player).unwrap_or_default());
            assert!(record.matches.len() <= 1, "`{player}` is in {:?}", record.matches);
        }
        for ticket in tickets.values().map(|state| &state.record) {
            if ticket.status == TicketStatus::Waiting && ticket.players.len() > 1 {
                let party = &rooms.get(places[&(&ticket.players[0].id, true)]).unwrap().room;
                assert!(party.member_ids().eq(ticket.players.iter().map(|player| &player.id)));
            }
        }
    }
}
