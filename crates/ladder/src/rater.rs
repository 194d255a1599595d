//! Rating a history, one match at a time.

use evenmatch_rating::Flag;
use evenmatch_terms::{Fault, PlayedMatch, PlayerId, Time};

use crate::{Ladder, LadderConfig, Order, QueueBonuses, Standing, View};

/// Plays a history into a ladder, on the history's own clock. It keeps players, and no matches.
#[derive(Clone, Debug)]
pub struct Rater {
    ladder: Ladder,
    now: Time,
    matches: u64,
    unrated: u64,
    flags: Vec<(PlayerId, Flag)>,
}

impl Rater {
    /// A rater that has seen no match.
    pub fn new(config: &LadderConfig) -> Self {
        Self {
            ladder: Ladder::new(config, Time::ZERO).quiet(true),
            now: Time::ZERO,
            matches: 0,
            unrated: 0,
            flags: Vec::new(),
        }
    }

    /// Settings whose model is fitted to the first `share` of a history. `progress` is told the
    /// part of the fit that is done.
    pub fn fit(
        config: &LadderConfig,
        history: &[PlayedMatch],
        share: f64,
        progress: &mut dyn FnMut(f64),
    ) -> Result<LadderConfig, Fault> {
        if !(share > 0.0 && share <= 1.0) {
            return Err(Fault::new("the share to fit on is over 0 and at most 1"));
        }
        let first = &history[..(history.len() as f64 * share) as usize];
        let rating = evenmatch_rating::fit(config.model, &config.rating, first, progress).config;
        Ok(LadderConfig { rating, ..config.clone() })
    }

    /// For each pair of teams in the next match, by their places in it: the chance that the first
    /// finishes ahead, given no draw. Only the matches before it are used.
    pub fn predict(&mut self, next: &PlayedMatch, mut each: impl FnMut(usize, usize, f64)) {
        self.advance(next);
        let forecast = self.ladder.predict(&next.result, next.time, &QueueBonuses::default());
        let teams = next.result.teams.len();
        for a in 0..teams {
            (a + 1..teams).for_each(|b| each(a, b, forecast.chance(a, b)));
        }
    }

    /// Learns from the next match.
    pub fn play(&mut self, next: &PlayedMatch) {
        self.advance(next);
        self.matches += 1;
        self.unrated += u64::from(!self.ladder.rules.config.counts(&next.result));
        self.ladder.settle(&next.result, self.now, next.time, &QueueBonuses::default());
        let flags = next.result.players().zip(&mut self.ladder.match_seats.changes);
        let raised =
            flags.filter_map(|(seat, change)| Some((seat.id.clone(), *change.flag.take()?)));
        self.flags.extend(raised);
    }

    /// The players who were flagged, with the evidence, in the order in which it came.
    pub fn flags(&self) -> &[(PlayerId, Flag)] {
        &self.flags
    }

    /// How many matches it has seen.
    pub fn matches(&self) -> u64 {
        self.matches
    }

    /// How many of them had one team, or a shape that does not count.
    pub fn unrated(&self) -> u64 {
        self.unrated
    }

    /// The ladder as of the last match, with the decay and seats that were due by then.
    pub fn ladder(&mut self) -> &Ladder {
        self.ladder.upkeep(self.now);
        &self.ladder
    }

    /// The leaderboard as of the last match. See [`Ladder::leaderboard`].
    pub fn leaderboard(&mut self, order: Order, role: Option<&str>) -> Vec<View> {
        let now = self.now;
        self.ladder().leaderboard(order, role, now)
    }

    /// Everyone as of the last match, by rating: the placed first, then any of them who have been
    /// idle long enough to decay, then those in placement.
    pub fn players(&mut self) -> Vec<View> {
        let (now, ladder) = (self.now, self.ladder());
        let idle_since = ladder.rules.config.decay.as_ref().map(|decay| now - decay.after);
        let group = |row: &Standing| {
            let is_idle = idle_since.is_some_and(|since| row.last_active <= since);
            u8::from(row.placed) * if is_idle { 1 } else { 2 }
        };
        ladder.list(|row| Some((group(row), row.score(Order::Rating)?)), now)
    }

    fn advance(&mut self, next: &PlayedMatch) {
        self.now = next.time.unwrap_or(self.now);
        let (config, state) = (&self.ladder.rules.config, &self.ladder.state);
        if self.matches == 0 {
            self.ladder = Ladder::new(config, self.now).quiet(true);
        } else if state.season_due(config, self.now).is_some() || state.cuts_due(config, self.now) {
            self.ladder.upkeep(self.now);
        }
    }
}
