//! What time does to a ladder: decay, seats, cuts and seasons.

use std::collections::BTreeSet;

use evenmatch_terms::{PlayerId, Points, Time};

use super::{Ladder, Report};
use crate::state::{Fill, Turn};
use crate::{Act, ChangeKind, Entry, News, Order, Population, Style};

impl Ladder {
    /// Applies all that is due by `now`. With seats, or when some decay is due, it looks at every
    /// player, so call it by the hour and not by the match: a result first takes its own players'
    /// decay anyway.
    pub fn upkeep(&mut self, now: Time) -> &Report {
        self.begin();
        while let Some(entry) = self.due(now) {
            self.enact(&entry.act, entry.at);
        }
        &self.report
    }

    /// The next entry that time calls for, for one who keeps a journal. Apply it, and ask again.
    pub fn due(&mut self, now: Time) -> Option<Entry> {
        let ended = self.state.season_due(&self.rules.config, now);
        let at = ended.unwrap_or(now);
        let act = self.lapses(at).or_else(|| self.seating()).or_else(|| match ended {
            Some(_) => Some(self.rollover(at)),
            None => self.state.cuts_due(&self.rules.config, at).then(|| self.cutting(at)),
        });
        Some(Entry::new(at, act?))
    }

    /// The act that ends the current season.
    pub fn rollover(&self, now: Time) -> Act {
        let cuts = self.population(now).next_season_cuts(&self.rules.config);
        Act::Rollover { season: self.state.season, cuts }
    }

    fn cutting(&self, now: Time) -> Act {
        self.population(now).recut(&self.rules.config, &self.state)
    }

    fn population(&self, now: Time) -> Population {
        Population::of(&self.standings, &self.rules.config, now)
    }

    fn lapses(&mut self, now: Time) -> Option<Act> {
        self.next_due.filter(|due| *due <= now)?;
        self.next_due = self.standings.iter().filter_map(|row| row.due()).min();
        let due = self.standings().filter(|(_, row)| row.due().is_some_and(|due| due <= now));
        let players: Vec<PlayerId> = due.map(|(id, _)| id.clone()).collect();
        (!players.is_empty()).then_some(Act::Lapse { players })
    }

    fn seating(&self) -> Option<Act> {
        let (seats, floor) = self.rules.seats()?;
        let contender = |(id, row): (_, &crate::Standing)| {
            Some((id, row.score(Order::Points).filter(|total| *total >= f64::from(floor))?))
        };
        let mut best: Vec<(&PlayerId, f64)> = self.standings().filter_map(contender).collect();
        best.sort_by(|a, b| b.1.total_cmp(&a.1));
        let seated = self.standings().filter(|(_, row)| row.seated).map(|(id, _)| id.clone());
        reseat(seated.collect(), best.into_iter().take(seats).map(|(id, _)| id.clone()).collect())
    }

    pub(super) fn lapse(&mut self, index: usize, now: Time) {
        let standing = &self.standings[index];
        let decays = standing.decays_at.is_some_and(|due| due <= now);
        if standing.suspension.is_some() && !standing.is_suspended(now) {
            self.reinstate(index);
        }
        if decays {
            self.alter(index, ChangeKind::Decay, now, None, |referee, row, change| {
                referee.decay(row, now, change)
            });
        }
    }

    pub(super) fn seat(&mut self, player: &PlayerId, seated: bool, at: Time) {
        if let Some(index) = self.find(player) {
            self.alter(index, ChangeKind::Seat, at, None, |_, row, _| row.seated = seated);
        }
    }

    pub(super) fn recut(&mut self, cuts: &[Points], rerank: bool, at: Time) {
        let moved = self.take_cuts(cuts, at);
        self.state.filling = self.state.filling.map(|_| self.state.fill);
        if rerank {
            self.turn_everyone(Turn::Relayout, at);
        } else if moved && self.rules.config.promotion.style == Style::Rating {
            self.turn_everyone(Turn::Recut, at);
        }
    }

    pub(super) fn roll_over(&mut self, season: u32, cuts: Option<&[Points]>, at: Time) {
        if season != self.state.season {
            return;
        }
        if let Some(cuts) = cuts {
            self.take_cuts(cuts, at);
        }
        let state = &mut self.state;
        (state.season, state.opened, state.fill) = (season + 1, at, Fill::default());
        state.ends = self.rules.config.season.next_end(at, at);
        state.filling = cuts.is_none().then(Fill::default);
        if !self.quiet {
            self.report.news.push((None, News::SeasonOpened { season: season + 1 }));
        }
        self.turn_everyone(Turn::Rollover, at);
    }

    /// Says whether they differ from the old. Cuts that do not fit the tiers are passed over.
    fn take_cuts(&mut self, cuts: &[Points], at: Time) -> bool {
        self.state.cut = at;
        let fit = cuts.len() == self.state.cuts.len() && cuts.is_sorted_by(|a, b| a < b);
        let moved = fit && cuts != self.state.cuts;
        if moved {
            self.state.cuts = cuts.to_vec();
        }
        moved
    }
}

/// The act that takes the top tier's seats from their holders to the deserving, unless they agree.
pub fn reseat(holders: BTreeSet<PlayerId>, deserving: BTreeSet<PlayerId>) -> Option<Act> {
    (holders != deserving).then(|| Act::Seats {
        taken: deserving.difference(&holders).cloned().collect(),
        lost: holders.difference(&deserving).cloned().collect(),
    })
}
