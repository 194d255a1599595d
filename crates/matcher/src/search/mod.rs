//! Finds the match with the largest surplus: its tickets' values, less its cost.
//!
//! A search starts from one ticket, the anchor. [`window`] gathers the neighbours worth
//! considering, [`role_states`] bounds what any choice of them can score, and [`roster`] walks those
//! choices from the best bound down, seating each, until the bound rules out the rest.

mod pairs;
mod request;
mod role_states;
mod roster;
mod searcher;
mod sweep;
mod window;

use smallvec::SmallVec;

use request::MOST_REGIONS;
pub(crate) use request::{Effort, Proposal, SearchRequest};
pub(crate) use searcher::Searcher;
use sweep::Lead;

use crate::entry::PoolEntry;
use crate::pool::Direction;
use crate::region::RegionId;
use crate::view::View;

impl Searcher {
    /// The best match for the anchor. A fuller one always beats a shorter one.
    pub(crate) fn around(&mut self, view: &View, request: SearchRequest) -> Option<Proposal> {
        let anchor = view.entry(request.anchor);
        let origin = view.pool.origin(request.anchor, view.rules.config.tick);
        let mut best: Option<(usize, Proposal)> = None;
        for region in regions_for(view, anchor, origin) {
            let gathered =
                self.window.gather(view, &self.role_states, request, region, origin, None);
            let Some(steps) = gathered else { continue };
            self.steps += steps;
            let longest_wait = view.longest_widening_wait(anchor);
            let full = view.rules.shape.size;
            let fewest = if request.allow_incomplete {
                view.rules.fewest_players(longest_wait)
            } else {
                full
            };
            let fewest = best.as_ref().map_or(fewest, |(players, _)| *players);
            for players in (fewest..=full.min(self.window.players())).rev() {
                let rival = best.as_ref().filter(|(rival, _)| *rival == players);
                let floor = rival.map_or(request.floor, |(_, rival)| rival.surplus);
                if let Some(found) = self.choose(view, SearchRequest { floor, ..request }, players)
                {
                    best = Some((players, found));
                    break;
                }
            }
            if request.effort == Effort::Quick && best.as_ref().is_some_and(|best| best.0 == full) {
                break;
            }
        }
        best.map(|(_, proposal)| proposal)
    }

    /// The best full match in the lead's region that has its ticket as the highest rated.
    pub(crate) fn follow(&mut self, view: &View, lead: &Lead) -> Option<Proposal> {
        let request = SearchRequest {
            anchor: lead.slot,
            floor: 0.0,
            effort: Effort::Careful,
            allow_incomplete: false,
        };
        let Lead { region, position, reach, .. } = *lead;
        self.steps +=
            self.window.gather(view, &self.role_states, request, region, position, Some(reach))?;
        self.choose(view, request, view.rules.shape.size)
    }
}

fn regions_for(view: &View, anchor: &PoolEntry, origin: usize) -> SmallVec<[Option<RegionId>; 4]> {
    if anchor.located {
        return anchor.routes.iter().map(|route| Some(route.region)).collect();
    }
    let mut regions = SmallVec::from_slice(&[None]);
    if view.pool.any_located() {
        let near = |way| view.pool.walk(origin, way).take(4 * view.rules.shape.size + 16);
        let neighbours = near(Direction::Down).chain(near(Direction::Up));
        for route in neighbours.flat_map(|key| &view.entry(key.slot).routes) {
            if regions.len() < MOST_REGIONS && !regions.contains(&Some(route.region)) {
                regions.push(Some(route.region));
            }
        }
    }
    regions
}
