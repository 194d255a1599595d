//! A ladder in memory: the standings that a journal's entries lead to.

mod admin;
mod result;
mod revise;
mod seats;
mod upkeep;

use std::sync::Arc;

use evenmatch_terms::{PlayerId, Time};
use foldhash::HashMap;

use crate::rank_rules::RankRules;
use crate::state::LadderWideChange;
use crate::{
    Act, Amendments, Announcement, Cause, Change, ChangeKind, Imported, JournalEntry, LadderConfig,
    Matchable, RankChange, Rules, Standing, State,
};

/// A ladder in memory. It holds every player, or, for a store, only those whom some entries name.
///
/// ```
/// use evenmatch_ladder::{Ladder, LadderConfig, QueueBonuses};
/// use evenmatch_terms::{MatchResult, PlayerResult, TeamResult, Time};
///
/// let team = |rank, id: &str| Ok(TeamResult::new(rank, vec![PlayerResult::new(id.parse()?)]));
/// let result = MatchResult::new(vec![team(1, "ana")?, team(2, "bo")?]);
///
/// let mut ladder = Ladder::new(&LadderConfig::default(), Time::ZERO);
/// let report = ladder.record(&result, Time::ZERO, &QueueBonuses::default());
/// assert_eq!(report.changes[0].rank.to_string(), "placement: 1 of 5");
/// # Ok::<(), evenmatch_terms::BadId>(())
/// ```
#[derive(Clone, Debug)]
pub struct Ladder {
    pub(crate) rules: Arc<Rules>,
    pub(crate) state: State,
    index: HashMap<PlayerId, u32>,
    pub(crate) ids: Vec<PlayerId>,
    pub(crate) standings: Vec<Standing>,
    report: Applied,
    quiet: bool,
    /// No standing is due before this.
    next_due: Option<Time>,
    pub(crate) match_seats: seats::MatchSeats,
}

/// What the last call on a [`Ladder`] did.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Applied {
    /// Each change to a standing, in order. Those of a match follow its seats, less any bots, and
    /// come after any decay that was due.
    pub changes: Vec<Change>,
    /// What there is to announce, and of whom.
    pub news: Vec<(Option<PlayerId>, Announcement)>,
}

impl Ladder {
    /// An empty ladder whose first season opens at `opened`.
    pub fn new(config: &LadderConfig, opened: Time) -> Self {
        Self::resume(Arc::new(Rules::new(config)), State::new(config, opened))
    }

    /// A stored ladder, with no players until [`Ladder::restore`] brings them.
    pub fn resume(rules: Arc<Rules>, state: State) -> Self {
        Self {
            rules,
            state,
            index: HashMap::default(),
            ids: Vec::new(),
            standings: Vec::new(),
            report: Applied::default(),
            quiet: false,
            next_due: None,
            match_seats: seats::MatchSeats::default(),
        }
    }

    /// Applies a whole journal, with its amendments. Positions count from 0. `None` unless it opens
    /// with settings. The ladder is left quiet, so that nothing is announced twice.
    pub fn rebuild(journal: &[JournalEntry]) -> Option<Self> {
        let mut amendments = Amendments::default();
        for (position, entry) in (0..).zip(journal) {
            if let Act::Amend(amendment) = &entry.act {
                amendments.add(position, amendment.clone());
            }
        }
        let mut entries =
            (0..).zip(journal).filter_map(|(at, entry)| amendments.amend(at, entry.clone()));
        let mut ladder = Self::opened_by(&entries.next()?)?.quiet(true);
        for entry in entries {
            ladder.apply(&entry);
        }
        Some(ladder)
    }

    /// The empty ladder that a journal's first entry opens, if that entry is its settings.
    pub fn opened_by(first: &JournalEntry) -> Option<Self> {
        match &first.act {
            Act::Settings(config) => Some(Self::new(config, first.at)),
            _ => None,
        }
    }

    /// A quiet ladder leaves its reports empty, which saves time.
    #[must_use]
    pub fn quiet(mut self, quiet: bool) -> Self {
        self.quiet = quiet;
        self
    }

    /// The rules in force.
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// The season, the cuts, and what else is not any one player's.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// One player's row.
    pub fn standing(&self, id: &str) -> Option<&Standing> {
        self.index.get(id).map(|index| &self.standings[*index as usize])
    }

    /// Every player's row, in an order that the same entries repeat.
    pub fn standings(&self) -> impl ExactSizeIterator<Item = (&PlayerId, &Standing)> {
        self.ids.iter().zip(&self.standings)
    }

    /// A player as the matcher needs them.
    pub fn matchable(&self, id: &str, now: Time) -> Matchable {
        self.rules.matchable(&self.state, self.standing(id), None, now)
    }

    /// Brings in a stored row, and takes it through a ladder-wide change that it missed, such as a rollover.
    pub fn restore(&mut self, id: &PlayerId, standing: Standing) -> &Applied {
        self.begin();
        let index = self.find_or_add(id, self.state.opened);
        self.next_due = self.next_due.into_iter().chain(standing.due()).min();
        self.standings[index] = standing;
        self.catch_up(index);
        &self.report
    }

    /// Applies one entry of the journal.
    pub fn apply(&mut self, entry: &JournalEntry) -> &Applied {
        self.begin();
        self.enact(&entry.act, entry.at);
        &self.report
    }

    /// Gives a player the rating that they had in another system.
    pub fn import(&mut self, imported: Imported, at: Time) -> &Applied {
        self.apply(&JournalEntry::new(at, Act::Import(imported)))
    }

    /// Penalises a player who dodged a match.
    pub fn dodge(&mut self, player: &PlayerId, at: Time) -> &Applied {
        self.apply(&JournalEntry::new(at, Act::Dodge { player: player.clone() }))
    }

    fn begin(&mut self) {
        self.report.changes.clear();
        self.report.news.clear();
    }

    fn enact(&mut self, act: &Act, at: Time) {
        match act {
            Act::Settings(config) => self.adopt(config, at),
            Act::Result { result, bonuses, undated } => {
                self.settle(result, at, (!undated).then_some(at), bonuses);
            }
            Act::Import(imported) => self.import_rating(imported, at),
            Act::Borrow { player, skill } => self.borrow(player, skill, at),
            Act::Dodge { player } => self.punish_dodge(player, at),
            Act::Adjust { player, points } => {
                self.grant(player, (ChangeKind::Adjustment, Cause::Adjustment), *points, at);
            }
            Act::Lapse { players } => {
                for player in players {
                    self.find(player).into_iter().for_each(|index| self.lapse(index, at));
                }
            }
            Act::Cuts { cuts, rerank } => self.recut(cuts, *rerank, at),
            Act::Seats { taken, lost } => {
                lost.iter().for_each(|player| self.seat(player, false, at));
                taken.iter().for_each(|player| self.seat(player, true, at));
            }
            Act::Rollover { season, cuts } => self.roll_over(*season, cuts.as_deref(), at),
            Act::Suspend { player, until } => self.suspend(player, *until, at),
            Act::Reinstate { player } => {
                self.find(player).into_iter().for_each(|at| self.reinstate(at))
            }
            Act::Review { player, confirmed } => {
                if let Some(index) = self.find(player).filter(|_| !confirmed) {
                    self.standings[index].skill.clear_flags();
                }
            }
            Act::Revise(revision) => self.revise(revision, at),
            Act::Merge { from, into } => self.merge(from, into, at),
            Act::Erase { player } => self.erase(player),
            Act::Amend(_) | Act::Rebuild => {}
        }
    }

    fn find(&self, id: &str) -> Option<usize> {
        self.index.get(id).map(|index| *index as usize)
    }

    /// The place of a player's row, which is made if they are new.
    fn find_or_add(&mut self, id: &PlayerId, at: Time) -> usize {
        self.find(id).unwrap_or_else(|| {
            self.index.insert(id.clone(), self.ids.len() as u32);
            self.ids.push(id.clone());
            self.standings.push(Standing {
                skill: self.rules.model.newcomer(),
                season: self.state.season,
                turn: self.state.turn,
                last_active: at,
                ..Standing::default()
            });
            self.ids.len() - 1
        })
    }

    fn change_everyone(&mut self, turn: LadderWideChange, at: Time) {
        self.state.begin_ladder_wide_change(turn, at);
        (0..self.standings.len()).for_each(|index| self.catch_up(index));
    }

    fn catch_up(&mut self, index: usize) {
        if !self.state.is_ahead_of(&self.standings[index]) {
            return;
        }
        let mut kind = ChangeKind::Recut;
        match self.state.last_turn {
            LadderWideChange::Rollover => {
                let rank_rules = RankRules { rules: &self.rules, state: &self.state };
                let season_summary = rank_rules.season_summary(&self.standings[index]);
                season_summary.into_iter().for_each(|news| self.announce(index, news));
                kind = ChangeKind::Reset;
            }
            // The old points name no rank under the new tiers.
            LadderWideChange::Relayout => self.standings[index].total = None,
            // Or the player would be told of a promotion that they did nothing for.
            LadderWideChange::Recut if self.standings[index].as_imported => {
                self.standings[index].total = None;
            }
            LadderWideChange::Refresh | LadderWideChange::Recut => {}
        }
        self.alter(index, kind, self.state.turned, None, |rank_rules, row, change| {
            rank_rules.turn(row, change)
        });
    }

    /// Every change to a rating or a rank goes through here, and is reported if it shows.
    fn alter(
        &mut self,
        index: usize,
        kind: ChangeKind,
        at: Time,
        rated: Option<&mut evenmatch_rating::Change>,
        act: impl FnOnce(RankRules, &mut Standing, &mut RankChange),
    ) {
        let (rank_rules, standing) =
            (RankRules { rules: &self.rules, state: &self.state }, &mut self.standings[index]);
        let (total, seated, rating) = (standing.total, standing.seated, standing.skill.rating());
        let deviation = standing.skill.deviation();
        let mut rank = RankChange::default();
        standing.as_imported &= matches!(kind, ChangeKind::Recut | ChangeKind::Seat);
        act(rank_rules, standing, &mut rank);
        rank_rules.update_peaks_and_decay(standing, at);
        if let Some(due) = standing.due() {
            self.next_due = Some(self.next_due.map_or(due, |next| next.min(due)));
        }
        if self.quiet {
            return;
        }
        rank.before = total.map(|total| self.rules.scale.rank(total, seated));
        rank.after = self.rules.rank(standing);
        (rank.placement, rank.series) = (self.rules.placement(standing), standing.series);
        let shows =
            rated.is_some() || rank.before != rank.after || rating != standing.skill.rating();
        if !shows && matches!(kind, ChangeKind::Recut | ChangeKind::Seat | ChangeKind::Reset) {
            return;
        }
        let rating = rated.map(std::mem::take).unwrap_or_else(|| {
            let mut moved = evenmatch_rating::Change::default();
            (moved.before, moved.after) = (rating, standing.skill.rating());
            (moved.deviation_before, moved.deviation_after) =
                (deviation, standing.skill.deviation());
            moved
        });
        self.publish(index, Change { id: self.ids[index].clone(), kind, rating, rank });
    }

    fn publish(&mut self, index: usize, change: Change) {
        if let Some(news) = change.rank_news(self.state.season) {
            self.announce(index, news);
        }
        if let Some(flag) = &change.rating.flag {
            self.announce(index, Announcement::Flagged { flag: (**flag).clone() });
        }
        self.report.changes.push(change);
    }

    fn announce(&mut self, index: usize, news: Announcement) {
        if !self.quiet {
            self.report.news.push((Some(self.ids[index].clone()), news));
        }
    }
}
