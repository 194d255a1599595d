//! Whom a player has been beating, so that arranged games earn no rank and are flagged.
//!
//! Three kinds of game prove little: repeats against one opponent, games against accounts that
//! have hardly played, and games that are all but won before they start. Each is judged before its
//! outcome is read, so that discounting it takes nothing from an honest player on average.
//!
//! In a club, everyone meets everyone. There a repeat or an easy win counts in full, unless the
//! opponent plays few others.

use evenmatch_rating::{Flag, FlagKind};
use evenmatch_terms::{MatchResult, Span};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::defaults::is_default;

const OPPONENTS_KEPT: usize = 4;
/// A tally counts games in hundredths, which keeps a stored standing short.
const ONE_GAME: f64 = 100.0;
/// What each game leaves of every tally. An endless run therefore adds up to 20 games.
const KEPT_BY_A_GAME: f64 = 0.95;
/// Tallies also fade with time, so that friends who meet once a week are not repeats.
const HALF_LIFE_DAYS: f64 = 14.0;
/// The lead of seven straight wins, from which further ones count for nothing.
const UNCOUNTED_LEAD: f64 = 6.0;
/// The lead of 14 straight wins.
const FLAGGED_LEAD: f64 = 10.0;
/// Fair games alternate this long about once in 65,000.
const FLAGGED_TURNS: u8 = 17;
/// The tally of 41 straight meetings.
const FLAGGED_MEETINGS: f64 = 17.5;
/// On a ladder with fewer placed players, there may be nobody else to meet.
const ENOUGH_TO_CHOOSE_FROM: u64 = 20;

/// A player's recent opponents.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Opponents {
    #[serde(skip_serializing_if = "SmallVec::is_empty")]
    recent: SmallVec<[Opponent; OPPONENTS_KEPT]>,
    /// The tally of wins less losses against new accounts.
    #[serde(skip_serializing_if = "is_default")]
    new_accounts: i16,
    /// The opponent whom the last flag was about.
    #[serde(skip_serializing_if = "is_default")]
    flagged: Option<u16>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredOpponent", into = "StoredOpponent")]
struct Opponent {
    hash: u16,
    games: u16,
    /// The tally of meetings.
    met: i16,
    /// The tally of wins less losses.
    lead: i16,
    /// How many games in a row were won by turns. It is negative if the last one was lost.
    turns: i8,
    /// The rating that the present run of wins has added to the one that the rank follows.
    gained: i16,
}

type StoredOpponent = (u16, u16, i16, i16, i8, i16);

/// The other side of one match.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Encounter {
    /// `None` against bots alone.
    pub(crate) hash: Option<u16>,
    /// The share of the opponents whose accounts are new, where this player's is not.
    pub(crate) new_accounts: f64,
    /// 1 for first place alone, 0 for a shared one, and otherwise -1.
    pub(crate) outcome: i8,
    /// On a small ladder, from 0 to 1: how far the opponents mostly play other people. A win over
    /// such opponents was not arranged, even if it is a repeat or an easy one.
    pub(crate) independence: f64,
}

/// How much of a game counts. The shares are from 0 to 1.
#[derive(Clone, Copy)]
pub(crate) struct Credit {
    /// Of the points that it earns.
    pub(crate) points: f64,
    /// Of the rating change, toward the rating that the rank follows.
    pub(crate) rating: f64,
    /// The rating from a run's first wins, which the rank stops following once the run is long.
    pub(crate) taken_back: f64,
}

impl Opponents {
    /// Lets the tallies fade over the time between two games.
    pub(crate) fn age(&mut self, away: Span) {
        if away >= Span::from_hours(1) {
            self.fade(libm::exp2(-away.days_f64() / HALF_LIFE_DAYS));
        }
    }

    /// The share of a game that the rating model learns from. It falls only in a long one-sided
    /// run, since honest repeats say as much about skill as any other game.
    pub(crate) fn stake(&self, meeting: Encounter) -> f64 {
        falling(self.lead(meeting), 4.0, 9.0)
    }

    /// `expected` is the share of the other teams that the player was expected to beat.
    pub(crate) fn credit(&self, meeting: Encounter, expected: f64) -> Credit {
        let contested =
            falling(expected, 0.85, 0.95) * falling(self.lead(meeting), 1.0, UNCOUNTED_LEAD);
        let contested = contested + (1.0 - contested) * meeting.independence;
        let farmed = 1.0 - falling(f64::from(self.new_accounts) / ONE_GAME, 0.0, 3.0);
        let turns = self.find(meeting).map_or(0, |opponent| opponent.turns.unsigned_abs());
        let long_run = self.find(meeting).filter(|_| self.lead(meeting) >= UNCOUNTED_LEAD);
        Credit {
            points: contested
                * falling(turns.into(), 5.0, 9.0)
                * (1.0 - meeting.new_accounts * farmed),
            rating: contested * (1.0 - meeting.new_accounts),
            taken_back: long_run.map_or(0.0, |opponent| opponent.gained.into()),
        }
    }

    /// How far this player, who has `games` in the season, mostly meets others than these opponents.
    pub(crate) fn independence(&self, meeting: Encounter, games: u32) -> f64 {
        let opponent = self.find(meeting).unwrap_or_default();
        let in_season = (f64::from(opponent.games) + 1.0) / (f64::from(games) + 1.0);
        let lately = f64::from(opponent.met) / ONE_GAME * (1.0 - KEPT_BY_A_GAME);
        falling(in_season.max(lately), 0.3, 0.5)
    }

    /// Counts a game, which had this credit and this rating change.
    pub(crate) fn count(&mut self, meeting: Encounter, credit: Credit, rating_change: f64) {
        self.fade(KEPT_BY_A_GAME);
        let won = ONE_GAME * f64::from(meeting.outcome);
        self.new_accounts = (self.new_accounts + (won * meeting.new_accounts) as i16).max(0);
        let Some(hash) = meeting.hash else { return };
        let known = self.recent.iter().position(|opponent| opponent.hash == hash);
        let mut opponent = known.map_or_else(Opponent::default, |place| self.recent.remove(place));
        let run =
            if opponent.turns.signum() == -meeting.outcome { opponent.turns.abs() } else { 0 };
        opponent.turns = run.saturating_add(1) * meeting.outcome;
        opponent.hash = hash;
        opponent.games = opponent.games.saturating_add(1);
        opponent.met += ONE_GAME as i16;
        let before = if opponent.lead > 0 { f64::from(opponent.gained) } else { 0.0 };
        let gained = before - credit.taken_back + credit.rating * rating_change;
        opponent.gained = (gained + 0.5).max(0.0) as i16;
        opponent.lead += won as i16;
        self.recent.truncate(OPPONENTS_KEPT - 1);
        let place = self.recent.partition_point(|other| other.met > opponent.met);
        self.recent.insert(place, opponent);
    }

    /// The flag that the games against this opponent call for, unless the last flag's games go on.
    pub(crate) fn flag(&mut self, meeting: Encounter, placed_players: u64) -> Option<Flag> {
        let is_flagged =
            |own: &Opponent| Some(own.hash) == self.flagged && own.met >= ONE_GAME as i16;
        let opponent = self.find(meeting).filter(|_| !self.recent.iter().any(is_flagged))?;
        let (games, lead) = (opponent.games, f64::from(opponent.lead) / ONE_GAME);
        let is_only_company = f64::from(opponent.met) >= FLAGGED_MEETINGS * ONE_GAME;
        let evidence = if lead.abs() >= FLAGGED_LEAD {
            let did = if lead > 0.0 { "won" } else { "lost" };
            format!("met one opponent {games} times, and {did} nearly all of the latest games")
        } else if opponent.turns.unsigned_abs() >= FLAGGED_TURNS {
            format!("took turns at winning with one opponent for {FLAGGED_TURNS} games in a row")
        } else if is_only_company && placed_players >= ENOUGH_TO_CHOOSE_FROM {
            format!("met one opponent {games} times, and hardly any of {placed_players} others")
        } else {
            return None;
        };
        self.flagged = meeting.hash;
        Some(Flag::new(FlagKind::WinTrading, games.into(), 0.0, evidence))
    }

    fn find(&self, meeting: Encounter) -> Option<Opponent> {
        self.recent.iter().copied().find(|opponent| Some(opponent.hash) == meeting.hash)
    }

    fn lead(&self, meeting: Encounter) -> f64 {
        self.find(meeting).map_or(0.0, |opponent| f64::from(opponent.lead) / ONE_GAME)
    }

    fn fade(&mut self, kept: f64) {
        let fade = |tally: &mut i16| *tally = (f64::from(*tally) * kept) as i16;
        fade(&mut self.new_accounts);
        for opponent in &mut self.recent {
            fade(&mut opponent.met);
            fade(&mut opponent.lead);
        }
    }
}

/// Names each team's opponents, in the result's order, from the number of the player in each seat
/// (`None` for a bot). One other team is known by its lowest number, which a change of one member
/// seldom moves. A lobby is known by all who are in it.
pub(crate) fn opponent_hashes(
    result: &MatchResult,
    number: impl Fn(usize) -> Option<u32>,
) -> SmallVec<[Option<u16>; 8]> {
    let mut first_seat = 0;
    let teams = result.teams.iter().map(|team| {
        let seats = first_seat..first_seat + team.players.len();
        first_seat = seats.end;
        seats.filter_map(&number)
    });
    if result.teams.len() == 2 {
        let mut hashes: SmallVec<[Option<u16>; 8]> =
            teams.map(|team| team.min().map(|lowest| lowest as u16)).collect();
        hashes.reverse();
        return hashes;
    }
    let sums: SmallVec<[u64; 8]> = teams.map(|team| team.map(hash).sum()).collect();
    let all: u64 = sums.iter().sum();
    sums.iter().map(|own| (all > *own).then_some((all - own) as u16)).collect()
}

/// Scatters a number, so that different lobbies seldom have the same sum. Stored standings depend
/// on it, so it never changes.
fn hash(number: u32) -> u64 {
    let mix = |value: u32| (value ^ (value >> 16)).wrapping_mul(0x045d_9f3b);
    let mixed = mix(mix(number));
    (mixed ^ (mixed >> 16)).into()
}

/// 1 up to `from`, 0 from `to` on, and a straight line between.
fn falling(value: f64, from: f64, to: f64) -> f64 {
    ((to - value) / (to - from)).clamp(0.0, 1.0)
}

impl From<StoredOpponent> for Opponent {
    fn from((hash, games, met, lead, turns, gained): StoredOpponent) -> Self {
        Self { hash, games, met, lead, turns, gained }
    }
}

impl From<Opponent> for StoredOpponent {
    fn from(Opponent { hash, games, met, lead, turns, gained }: Opponent) -> Self {
        (hash, games, met, lead, turns, gained)
    }
}
