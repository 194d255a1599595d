//! Finds the match with the largest surplus: its tickets' values, less its cost.
//!
//! A search starts from one ticket, the anchor. [`window`] gathers the neighbours worth
//! considering, [`lanes`] bounds what any choice of them can score, and [`roster`] walks those
//! choices from the best bound down, seating each, until the bound rules out the rest.

mod lanes;
mod pairs;
mod roster;
mod sweep;
mod window;

use evenmatch_terms::Points;
use smallvec::SmallVec;

use lanes::Lanes;
pub(crate) use sweep::Lead;
use window::Window;

use crate::entry::{Entry, Slot};
use crate::pool::Direction;
use crate::region::RegionId;
use crate::rules::Shape;
use crate::seating::LineUp;
use crate::view::View;

/// The most regions that are tried for a ticket that can play anywhere.
const MOST_REGIONS: usize = 16;

/// A legal match, not yet formed.
#[derive(Debug)]
pub(crate) struct Proposal {
    pub(crate) surplus: Points,
    pub(crate) line_up: LineUp,
}

/// How hard a search tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    /// The pool is crowded, so nearly any neighbours will do.
    Quick,
    Careful,
    /// The anchor is about to expire.
    Utmost,
}

/// What a search is for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ask {
    pub(crate) anchor: Slot,
    /// A match must have more surplus than this.
    pub(crate) floor: Points,
    pub(crate) effort: Effort,
    /// Whether the match may start short, or hold bots or stored opponents.
    pub(crate) make_do: bool,
}

/// Working space that searches share, and a count of their work.
#[derive(Debug)]
pub(crate) struct Searcher {
    lanes: Lanes,
    window: Window,
    table: Vec<f32>,
    pairing: pairs::Pairing,
    /// A step is some tens of nanoseconds of work.
    pub(crate) steps: u64,
}

impl Searcher {
    pub(crate) fn new(shape: &Shape) -> Self {
        let (window, pairing) = Default::default();
        Self { lanes: Lanes::new(shape), window, table: Vec::new(), pairing, steps: 0 }
    }

    /// The best match for the anchor. A fuller one always beats a shorter one.
    pub(crate) fn around(&mut self, view: &View, ask: Ask) -> Option<Proposal> {
        let anchor = view.entry(ask.anchor);
        let origin = view.pool.origin(ask.anchor, view.rules.config.tick);
        let mut best: Option<(usize, Proposal)> = None;
        for region in regions_for(view, anchor, origin) {
            if !self.gather(view, ask, region, origin, None) {
                continue;
            }
            let hope = view.hoped_wait(anchor);
            let full = view.rules.shape.size;
            let fewest = if ask.make_do { view.rules.fewest_players(hope) } else { full };
            let fewest = best.as_ref().map_or(fewest, |(players, _)| *players);
            for players in (fewest..=full.min(self.window.players())).rev() {
                let rival = best.as_ref().filter(|(rival, _)| *rival == players);
                let floor = rival.map_or(ask.floor, |(_, rival)| rival.surplus);
                if let Some(found) = self.choose(view, Ask { floor, ..ask }, players) {
                    best = Some((players, found));
                    break;
                }
            }
            if ask.effort == Effort::Quick && best.as_ref().is_some_and(|best| best.0 == full) {
                break;
            }
        }
        best.map(|(_, proposal)| proposal)
    }

    /// The best full match in the lead's region that has its ticket as the highest rated.
    pub(crate) fn follow(&mut self, view: &View, lead: &Lead) -> Option<Proposal> {
        let ask = Ask { anchor: lead.slot, floor: 0.0, effort: Effort::Careful, make_do: false };
        let gathered = self.gather(view, ask, lead.region, lead.position, Some(lead.reach));
        gathered.then(|| self.choose(view, ask, view.rules.shape.size))?
    }
}

fn regions_for(view: &View, anchor: &Entry, origin: usize) -> SmallVec<[Option<RegionId>; 4]> {
    if anchor.located {
        return anchor.routes.iter().map(|route| Some(route.region)).collect();
    }
    let mut regions = SmallVec::from_slice(&[None]);
    if view.pool.any_located() {
        let near = |way| view.pool.walk(origin, way).take(4 * view.rules.shape.size + 16);
        let neighbours = near(Direction::Down).chain(near(Direction::Up));
        for route in neighbours.flat_map(|spot| &view.entry(spot.slot).routes) {
            if regions.len() < MOST_REGIONS && !regions.contains(&Some(route.region)) {
                regions.push(Some(route.region));
            }
        }
    }
    regions
}
