//! A match's life in the service: the ready check, a game server, play, and an end.

use std::collections::BTreeMap;
use std::fmt;

use evenmatch_config::{AllocatorConfig, AllocatorKind};
use evenmatch_matcher::{Backfill, Fill, HostedBy, Match, Seat, Team, Ticket, Vacancy};
use evenmatch_terms::{Fault, MatchId, MatchResult, Name, PlayerId, Points, Span, TicketId, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::reason::{Reason, ReasonCode};
use crate::reports::Report;
use crate::rulebook::{QueueRules, Rulebook};
use crate::set::MatchSet;
use crate::stint::Stint;

/// Enough for a relay's code or a WebRTC offer. Every event of the match carries it.
const MAX_DATA_BYTES: usize = 4096;

/// JSON of the game's own, which the service passes on unread.
pub type Data = serde_json::Map<String, serde_json::Value>;

/// Refuses data that is too large to be kept on a match.
pub fn check_data(data: &Data) -> Result<(), Fault> {
    match serde_json::to_vec(data).map_or(usize::MAX, |json| json.len()) {
        ..=MAX_DATA_BYTES => Ok(()),
        bytes => {
            Err(Fault::at("data", format!("takes {bytes} bytes, and may take {MAX_DATA_BYTES}")))
        }
    }
}

/// Where a match stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MatchStatus {
    /// Its players are being asked to accept.
    Proposed,
    /// It is waiting for a game server.
    Allocating,
    /// It can be played.
    Ready,
    /// Its players' reports differ, and it waits for a moderator.
    Disputed,
    /// Its result is in.
    Finished,
    /// It ended unrated. Its `reason` says why.
    Aborted,
}

/// Where a match is played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct GameServer {
    /// What players connect to, such as `203.0.113.7:7777`.
    pub address: Name,
    /// What the fleet calls it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Name>,
    /// Whatever else the allocator says, such as more ports. The match's players can read it.
    #[serde(default, skip_serializing_if = "Data::is_empty")]
    pub data: Data,
}

/// The player on whose device a match runs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "MatchHost")]
pub struct Host {
    /// The player.
    pub player: PlayerId,
    /// What the others connect to, once the host has said.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub address: Option<Name>,
    /// Whatever else the host tells the others.
    #[serde(default, skip_serializing_if = "Data::is_empty")]
    pub data: Data,
}

/// A match, as it is stored, served and announced.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename = "match")]
#[schemars(rename = "MatchRecord")]
pub struct MatchRecord {
    /// Its id.
    pub id: MatchId,
    /// When it was formed.
    pub at: Time,
    /// When it became ready, if that was later.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub started: Option<Time>,
    /// The queue that formed it.
    pub queue: Name,
    /// The ladder that rates it.
    pub ladder: Name,
    /// The version of the config that formed it.
    pub config_version: u64,
    /// Where it stands.
    pub status: MatchStatus,
    /// When the ready check ends, a game server is next asked for, or a result is given up on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deadline: Option<Time>,
    /// Who plays whom, and how good a match that is.
    #[serde(flatten)]
    pub line_up: Match,
    /// The bonus that it was matched with for a solo player, a party of two, and so on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub party_bonus: Vec<Points>,
    /// The role weights that it was matched with.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub role_weights: BTreeMap<Name, f64>,
    /// The players who have accepted it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<PlayerId>,
    /// How often a game server has been asked for in its present region.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attempts: Option<u32>,
    /// Its game server, once it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub server: Option<GameServer>,
    /// Its host, in a queue whose matches run on a player's device.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host: Option<Host>,
    /// Whether players or a backend arranged it, and no matcher. Its seats then have no tickets.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
    /// Whether it leaves ratings and ranks as they are.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unrated: bool,
    /// The set that it is a game of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub set: Option<Box<MatchSet>>,
    /// What its players have reported, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reports: Vec<Report>,
    /// Whether it is, or has been, disputed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub was_disputed: bool,
    /// The players who have left it, by their own word or a backfill's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left: Vec<PlayerId>,
    /// The players who went once all of their opponents had left. They do not count as leavers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub abandoned: Vec<PlayerId>,
    /// When players joined or left it, from which a result's shares of time default.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stints: Vec<Stint>,
    /// How it ended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<MatchResult>,
    /// Whether an admin has corrected its result.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub corrected: bool,
    /// Whether an admin has voided its result.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub void: bool,
    /// The players who made it fall apart: by declining, not answering or leaving, or as the game says.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub culprits: Vec<PlayerId>,
    /// Why it was aborted, or has no game server yet.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The kind of that reason, for programs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason_code: Option<ReasonCode>,
}

impl MatchRecord {
    /// A new match, at the first stage that its queue needs.
    pub(crate) fn new(
        id: MatchId,
        line_up: Match,
        queue: &QueueRules,
        book: &Rulebook,
        now: Time,
    ) -> Self {
        let mut record = Self {
            id,
            at: now,
            started: None,
            queue: queue.name.clone(),
            ladder: queue.ladder.clone(),
            config_version: book.version(),
            status: MatchStatus::Proposed,
            deadline: queue.config().ready_check.map(|time_to_accept| now + time_to_accept),
            line_up,
            party_bonus: queue.party_bonus.clone(),
            role_weights: queue.config().role_weights.clone(),
            accepted: Vec::new(),
            attempts: None,
            server: None,
            host: None,
            private: false,
            unrated: false,
            set: None,
            reports: Vec::new(),
            was_disputed: false,
            abandoned: Vec::new(),
            left: Vec::new(),
            stints: Vec::new(),
            result: None,
            corrected: false,
            void: false,
            culprits: Vec::new(),
            reason: None,
            reason_code: None,
        };
        if record.deadline.is_none() {
            record.go_ahead(book, now);
        }
        record
    }

    /// A new match that no matcher formed. Its players have agreed to it, so it has no ready check.
    pub(crate) fn new_private(
        id: MatchId,
        line_up: Match,
        queue: &QueueRules,
        book: &Rulebook,
        now: Time,
    ) -> Self {
        let mut record = Self { private: true, ..Self::new(id, line_up, queue, book, now) };
        if record.status == MatchStatus::Proposed {
            record.go_ahead(book, now);
        }
        record
    }

    /// The seats of people who are in it: no stand-ins, and nobody who has left.
    pub fn people(&self) -> impl Iterator<Item = &Seat> {
        self.line_up.seats().filter(|seat| seat.stand_in.is_none() && !self.left.contains(&seat.id))
    }

    /// Whether this player is in it.
    pub fn holds(&self, player: &PlayerId) -> bool {
        self.people().any(|seat| seat.id == *player)
    }

    /// Whether this player is in it, or has been.
    pub fn has_seat_for(&self, player: &PlayerId) -> bool {
        self.line_up.seats().any(|seat| seat.stand_in.is_none() && seat.id == *player)
    }

    /// What this player has reported.
    pub fn report_of(&self, player: &PlayerId) -> Option<&Report> {
        self.reports.iter().find(|report| report.player == *player)
    }

    /// Whether this player is free to play another while its result is still open. A report frees
    /// them, so that a silent loser holds up nobody, unless they are needed for a set's next game.
    pub fn has_released(&self, player: &PlayerId) -> bool {
        self.was_disputed
            || self.abandoned.contains(player)
            || (self.set.is_none() && self.report_of(player).is_some())
    }

    /// Whether this player had opponents, and all of them have left.
    pub(crate) fn has_no_opponent_left_for(&self, player: &PlayerId) -> bool {
        let is_other = |team: &&Team| team.players.iter().all(|seat| seat.id != *player);
        let mut opponents =
            self.line_up.teams.iter().filter(is_other).flat_map(|team| &team.players).peekable();
        opponents.peek().is_some() && opponents.all(|seat| self.left.contains(&seat.id))
    }

    /// Whether leaving it earns a cooldown.
    pub(crate) fn is_ranked(&self, book: &Rulebook) -> bool {
        !self.unrated && book.is_ranked(&self.ladder)
    }

    /// Makes the player with the lowest latency the host. With latencies to one region as the
    /// measure, that also makes the longest path between the host and another player shortest.
    pub(crate) fn choose_host(&mut self) {
        let latency = |seat: &Seat| seat.latency.unwrap_or(f64::INFINITY);
        let nearest = self.people().min_by(|a, b| latency(a).total_cmp(&latency(b)));
        self.host =
            nearest.map(|seat| Host { player: seat.id.clone(), address: None, data: Data::new() });
    }

    /// Each of its tickets, once.
    pub fn tickets(&self) -> Vec<TicketId> {
        self.line_up.tickets().cloned().collect()
    }

    /// The players who have not accepted it.
    pub fn silent(&self) -> impl Iterator<Item = &PlayerId> {
        self.people().map(|seat| &seat.id).filter(|player| !self.accepted.contains(player))
    }

    /// When play ended, for a result that comes `now`: at the first report, if there was one.
    pub(crate) fn played_until(&self, now: Time) -> Time {
        self.reports.first().map_or(now, |report| report.at)
    }

    /// Whether it can be given a result.
    pub(crate) fn awaits_result(&self) -> bool {
        matches!(self.status, MatchStatus::Ready | MatchStatus::Disputed)
    }

    /// Whether it has yet to end.
    pub fn is_live(&self) -> bool {
        !matches!(self.status, MatchStatus::Finished | MatchStatus::Aborted)
    }

    /// Moves on from the ready check, to a game server if it needs one.
    pub(crate) fn go_ahead(&mut self, book: &Rulebook, now: Time) {
        let allocator = &book.config().allocator;
        if book.queue_config(&self.queue).hosted_by == HostedBy::Player {
            self.choose_host();
            self.start(None, book, now);
        } else if allocator.serves(&self.queue) {
            self.status = MatchStatus::Allocating;
            self.enter_region(allocator, now);
        } else {
            self.start(None, book, now);
        }
    }

    /// Makes it ready to be played.
    pub(crate) fn start(&mut self, server: Option<GameServer>, book: &Rulebook, now: Time) {
        (self.status, self.server, self.attempts) = (MatchStatus::Ready, server, None);
        (self.reason, self.reason_code) = (None, None);
        self.started = (now > self.at).then_some(now);
        self.deadline = Some(now + book.queue_config(&self.queue).result_timeout);
    }

    /// Notes that a server is being asked for. If nothing is heard of it, it is asked for again.
    pub(crate) fn begin_attempt(&mut self, allocator: &AllocatorConfig, now: Time) {
        const TIME_TO_STORE_THE_ANSWER: Span = Span::from_secs(5);
        self.attempts = Some(self.attempts.unwrap_or(0) + 1);
        self.deadline = Some(now + allocator.timeout + TIME_TO_STORE_THE_ANSWER);
    }

    /// Plans another attempt, here or in the next region that is open. False if none is left.
    pub(crate) fn retry(
        &mut self,
        allocator: &AllocatorConfig,
        is_open: impl Fn(&Name) -> bool,
        now: Time,
    ) -> bool {
        let attempts = self.attempts.unwrap_or(0);
        let may_stay = self.line_up.region.as_ref().is_none_or(&is_open);
        if may_stay && allocator.kind != AllocatorKind::Poll && attempts < allocator.attempts {
            self.deadline = Some(now + allocator.backoff * (1 << attempts.saturating_sub(1)));
            return true;
        }
        self.line_up.other_regions.retain(is_open);
        if self.line_up.other_regions.is_empty() {
            return false;
        }
        self.line_up.region = Some(self.line_up.other_regions.remove(0));
        self.enter_region(allocator, now);
        true
    }

    fn enter_region(&mut self, allocator: &AllocatorConfig, now: Time) {
        let is_polled = allocator.kind == AllocatorKind::Poll;
        self.attempts = None;
        self.deadline = Some(if is_polled { now + allocator.timeout } else { now });
    }

    /// Its request for players, as the matcher takes it. Those who have left cannot come back, and
    /// the wishes in the `tickets` of those who stay still hold.
    pub(crate) fn backfill(
        &self,
        wanted: Vec<Vacancy>,
        expires: Time,
        tickets: Vec<Ticket>,
    ) -> Backfill {
        let mut backfill = Backfill::new(self.id.clone(), self.line_up.clone(), wanted, expires);
        (backfill.tickets, backfill.barred) = (tickets, self.left.clone());
        for team in &mut backfill.running.teams {
            team.players.retain(|seat| !self.left.contains(&seat.id));
        }
        for ticket in &mut backfill.tickets {
            ticket.players.retain(|player| !self.left.contains(&player.id));
        }
        backfill.tickets.retain(|ticket| !ticket.players.is_empty());
        backfill
    }

    /// Seats the players of a backfill, and gives the seats that are then still wanted.
    /// `None` if one of them has been in it, or their seat is not wanted: then discard the record.
    pub(crate) fn take_in(
        &mut self,
        fill: &Fill,
        mut wanted: Vec<Vacancy>,
        now: Time,
    ) -> Option<Vec<Vacancy>> {
        for filled in &fill.seats {
            let (team, seat) = (filled.team, &filled.seat);
            let place_for = |role: &Option<Name>| {
                wanted.iter().position(|vacancy| vacancy.team == team && vacancy.role == *role)
            };
            let place = place_for(&seat.role).or_else(|| place_for(&None))?;
            if self.line_up.seats().any(|taken| taken.id == seat.id) {
                return None;
            }
            wanted.remove(place);
            filled.add_to(&mut self.line_up).then_some(())?;
            let seat = self.line_up.teams.get(team)?.players.len() - 1;
            self.stints.push(Stint { team, seat, joined: Some(now), left: None });
        }
        Some(wanted)
    }

    /// Notes when a player left.
    pub(crate) fn end_stint(&mut self, player: &PlayerId, now: Time) {
        let find = |(team, own): (usize, &Team)| {
            Some((team, own.players.iter().position(|seat| seat.id == *player)?))
        };
        let Some((team, seat)) = self.line_up.teams.iter().enumerate().find_map(find) else {
            return;
        };
        match self.stints.iter_mut().find(|stint| (stint.team, stint.seat) == (team, seat)) {
            Some(stint) => stint.left = Some(now),
            None => self.stints.push(Stint { team, seat, joined: None, left: Some(now) }),
        }
    }

    /// Ends it with a result.
    pub(crate) fn finish(&mut self, result: MatchResult) {
        (self.status, self.deadline, self.result) = (MatchStatus::Finished, None, Some(result));
    }

    /// Ends it unrated.
    pub(crate) fn abort(&mut self, reason: &Reason) {
        (self.status, self.deadline, self.attempts) = (MatchStatus::Aborted, None, None);
        self.set.iter_mut().for_each(|set| set.is_over = true);
        (self.reason, self.reason_code) = reason.fields();
    }
}

impl MatchStatus {
    /// The word for it in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Proposed => "proposed",
            Self::Allocating => "allocating",
            Self::Ready => "ready",
            Self::Disputed => "disputed",
            Self::Finished => "finished",
            Self::Aborted => "aborted",
        }
    }
}

impl fmt::Display for MatchStatus {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.as_str())
    }
}
