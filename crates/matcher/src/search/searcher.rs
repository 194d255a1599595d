//! The buffers that a queue's searches reuse.

use super::pairs::Pairing;
use super::request::Proposal;
use super::role_states::RoleStates;
use super::window::Window;
use crate::rules::MatchShape;
use crate::view::View;

/// Working space that searches share, and a count of their work.
#[derive(Debug)]
pub(crate) struct Searcher {
    pub(super) role_states: RoleStates,
    pub(super) window: Window,
    pub(super) table: Vec<f32>,
    pairing: Pairing,
    /// A step is some tens of nanoseconds of work.
    pub(crate) steps: u64,
}

impl Searcher {
    pub(crate) fn new(shape: &MatchShape) -> Self {
        let (window, pairing) = Default::default();
        Self { role_states: RoleStates::new(shape), window, table: Vec::new(), pairing, steps: 0 }
    }

    /// Adds matches of two that share no ticket to `found`. True if they may have hidden others.
    pub(crate) fn pair_up(
        &mut self,
        view: &View,
        last_step: u64,
        found: &mut Vec<Proposal>,
    ) -> bool {
        self.pairing.pair_up(view, &mut self.steps, last_step, found)
    }
}
