//! What time calls for next: decay, the ends of suspensions, seats, cuts and seasons.

use std::collections::BTreeSet;

use evenmatch_terms::{PlayerId, Time};

use crate::{Act, ActiveRatings, JournalEntry, Rules, State};

/// What the schedule asks about a ladder's players, whether they are in memory or in a store.
pub trait LadderPlayers {
    /// Why a question could not be answered.
    type Error;

    /// Some or all of those whose [`crate::Standing::due`] has come by `at`.
    fn due_by(&mut self, at: Time) -> Result<Vec<PlayerId>, Self::Error>;
    /// Those who hold the top tier's seats.
    fn seated(&mut self) -> Result<Vec<PlayerId>, Self::Error>;
    /// The `most` with the most points, of those who have at least `floor`.
    fn best(&mut self, floor: i32, most: usize) -> Result<Vec<PlayerId>, Self::Error>;
    /// The ranked players who are not suspended, and have played since `active_since`.
    fn population(&mut self, active_since: Option<Time>) -> Result<ActiveRatings, Self::Error>;
}

/// A ladder's schedule, at one point of its journal.
#[derive(Clone, Copy)]
pub struct Schedule<'a> {
    rules: &'a Rules,
    state: &'a State,
    decays: bool,
}

impl<'a> Schedule<'a> {
    /// The schedule of a ladder with these rules and this state.
    pub fn new(rules: &'a Rules, state: &'a State) -> Self {
        Self { rules, state, decays: true }
    }

    /// Whether decay falls due. It should not while old matches are still coming in, since their
    /// players only look idle.
    #[must_use]
    pub fn with_decay(self, decays: bool) -> Self {
        Self { decays, ..self }
    }

    /// The next entry that is due by `now`. Apply it, and ask again. A season's last decay and
    /// seats come before its end, and are dated by that end.
    pub fn next<P: LadderPlayers>(
        self,
        players: &mut P,
        now: Time,
    ) -> Result<Option<JournalEntry>, P::Error> {
        let config = &self.rules.config;
        let ended = self.state.season_due(config, now);
        let at = ended.unwrap_or(now);
        let due = if self.decays { players.due_by(at)? } else { Vec::new() };
        let act = if !due.is_empty() {
            Act::Lapse { players: due }
        } else if let Some(seats) = self.seats(players)? {
            seats
        } else if ended.is_some() {
            self.rollover(players, at)?
        } else if self.state.cuts_due(config, at) {
            self.population(players, at)?.recut(config, self.state)
        } else {
            return Ok(None);
        };
        Ok(Some(JournalEntry::new(at, act)))
    }

    /// The act that gives the top tier's seats to those with the most points, unless they have them.
    pub fn seats<P: LadderPlayers>(self, players: &mut P) -> Result<Option<Act>, P::Error> {
        let Some((seats, floor)) = self.rules.seats() else { return Ok(None) };
        let holders = BTreeSet::from_iter(players.seated()?);
        let deserving = BTreeSet::from_iter(players.best(floor, seats)?);
        Ok((holders != deserving).then(|| Act::Seats {
            taken: deserving.difference(&holders).cloned().collect(),
            lost: holders.difference(&deserving).cloned().collect(),
        }))
    }

    /// The act that ends the current season at `now`.
    pub fn rollover<P: LadderPlayers>(self, players: &mut P, now: Time) -> Result<Act, P::Error> {
        let cuts = self.population(players, now)?.next_season_cuts(&self.rules.config);
        Ok(Act::Rollover { season: self.state.season, cuts })
    }

    /// The players whom tiers are cut from at `now`.
    pub fn population<P: LadderPlayers>(
        self,
        players: &mut P,
        now: Time,
    ) -> Result<ActiveRatings, P::Error> {
        players.population(ActiveRatings::active_since(&self.rules.config, now))
    }
}
