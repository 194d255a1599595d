//! Applying what the schedule calls for: decay, seats, cuts and seasons.

use std::convert::Infallible;

use evenmatch_terms::{PlayerId, Points, Time};

use super::{Applied, Ladder};
use crate::state::{LadderWideChange, SeasonFill};
use crate::{
    Act, ActiveRatings, Announcement, ChangeKind, JournalEntry, LadderPlayers, Order, Schedule,
    Standing, Style,
};

impl Ladder {
    /// Applies all that is due by `now`. With seats, or when some decay is due, it looks at every
    /// player, so call it by the hour and not by the match: a result first takes its own players'
    /// decay anyway.
    pub fn upkeep(&mut self, now: Time) -> &Applied {
        self.begin();
        while let Some(entry) = self.due(now) {
            self.enact(&entry.act, entry.at);
        }
        &self.report
    }

    /// The next entry that time calls for, for one who keeps a journal. Apply it, and ask again.
    pub fn due(&mut self, now: Time) -> Option<JournalEntry> {
        if self.next_due.is_some_and(|due| due <= now) {
            self.next_due = self.standings.iter().filter_map(Standing::due).min();
        }
        let Ok(entry) = Schedule::new(&self.rules, &self.state).next(&mut &*self, now);
        entry
    }

    /// The act that ends the current season.
    pub fn rollover(&self, now: Time) -> Act {
        let Ok(act) = Schedule::new(&self.rules, &self.state).rollover(&mut &*self, now);
        act
    }

    pub(super) fn lapse(&mut self, index: usize, now: Time) {
        let standing = &self.standings[index];
        let decays = standing.decays_at.is_some_and(|due| due <= now);
        if standing.suspension.is_some() && !standing.is_suspended(now) {
            self.reinstate(index);
        }
        if decays {
            self.alter(index, ChangeKind::Decay, now, None, |rank_rules, row, change| {
                rank_rules.decay(row, now, change)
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
        let follows_imports = std::mem::take(&mut self.state.imports_await_cuts);
        if rerank {
            self.change_everyone(LadderWideChange::Relayout, at);
        } else if moved && (follows_imports || self.rules.config.promotion.style == Style::Rating) {
            self.change_everyone(LadderWideChange::Recut, at);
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
        (state.season, state.opened, state.fill) = (season + 1, at, SeasonFill::default());
        state.ends = self.rules.config.season.next_end(at, at);
        state.filling = cuts.is_none().then(SeasonFill::default);
        if !self.quiet {
            self.report.news.push((None, Announcement::SeasonOpened { season: season + 1 }));
        }
        let levels = if self.quiet { Vec::new() } else { self.levels() };
        let told = self.report.news.len();
        self.change_everyone(LadderWideChange::Rollover, at);
        for (_, news) in &mut self.report.news[told..] {
            if let Announcement::SeasonEnded { rank, position, .. } = news {
                *position = Some(levels.partition_point(|level| *level > rank.total) as u64 + 1);
            }
        }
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

impl LadderPlayers for &Ladder {
    type Error = Infallible;

    fn due_by(&mut self, at: Time) -> Result<Vec<PlayerId>, Infallible> {
        if self.next_due.is_none_or(|due| due > at) {
            return Ok(Vec::new());
        }
        let due = self.standings().filter(|(_, row)| row.due().is_some_and(|due| due <= at));
        Ok(due.map(|(id, _)| id.clone()).collect())
    }

    fn seated(&mut self) -> Result<Vec<PlayerId>, Infallible> {
        Ok(self.standings().filter(|(_, row)| row.seated).map(|(id, _)| id.clone()).collect())
    }

    fn best(&mut self, floor: i32, most: usize) -> Result<Vec<PlayerId>, Infallible> {
        let contender = |(id, row): (_, &Standing)| {
            Some((id, row.score(Order::Points).filter(|total| *total >= f64::from(floor))?))
        };
        let mut best: Vec<(&PlayerId, f64)> = self.standings().filter_map(contender).collect();
        best.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(best.into_iter().take(most).map(|(id, _)| id.clone()).collect())
    }

    fn population(&mut self, active_since: Option<Time>) -> Result<ActiveRatings, Infallible> {
        Ok(ActiveRatings::of(&self.standings, active_since))
    }
}
