//! Who sits where in a match that is being put together.

use evenmatch_terms::{Points, Span};
use smallvec::SmallVec;

use crate::entry::{PoolEntry, Slot};
use crate::noise::Noise;
use crate::rules::{Layout, PlayerInputs};
use crate::view::View;

/// The tickets of one match.
pub(crate) type Roster = SmallVec<[Slot; 12]>;

/// One player's seat.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    pub(super) slot: Slot,
    pub(super) member: u8,
    pub(super) team: u8,
    pub(super) role: u8,
}

/// Every player's seat. A party's places stand together.
#[derive(Clone, Debug, Default)]
pub(crate) struct LineUp {
    pub(super) places: SmallVec<[Place; 10]>,
    pub(super) layout: Layout,
    /// The wait that widens its limits.
    pub(super) waited: Span,
    /// Pairs of players who met recently.
    pub(super) rematches: u32,
    pub(super) noises: MeasureNoise,
    /// Whether no better seating is left to find.
    pub(super) settled: bool,
}

/// The noise of each measure that is priced by what it is expected to be. No seating changes them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct MeasureNoise {
    pub(super) spread: Noise,
    pub(super) team_gap: Noise,
    pub(super) role_gap: Noise,
}

impl MeasureNoise {
    pub(super) fn new(view: &View, roster: &[Slot], teams: usize) -> Self {
        let (mut players, mut noise, mut variance) = (0.0, 0.0, 0.0);
        for entry in view.entries(roster) {
            players += entry.size() as f64;
            noise += entry.size() as f64 * entry.noise.0;
            variance += entry.members.iter().map(|member| member.variance).sum::<f64>();
        }
        let spread = Noise(noise / players);
        let of_teams = Noise::new((variance * teams as f64).sqrt() / players, teams);
        Self {
            spread,
            team_gap: if view.rules.shape.spread_is_gap { spread } else { of_teams },
            role_gap: Noise::new((variance / players).sqrt(), teams),
        }
    }
}

impl Place {
    pub(super) fn rating(&self, view: &View) -> Points {
        let member = &view.entry(self.slot).members[usize::from(self.member)];
        member.rating_in(self.role.into()) - if view.by_estimate { member.discount } else { 0.0 }
    }

    pub(super) fn inputs<'a>(&self, view: &View<'a>) -> PlayerInputs<'a> {
        view.entry(self.slot).inputs(self.member.into())
    }
}

impl LineUp {
    pub(super) fn entries<'a>(&self, view: &View<'a>) -> impl Iterator<Item = &'a PoolEntry> {
        self.parties().map(|party| view.entry(party[0].slot))
    }

    pub(super) fn party_ratings(&self, view: &View) -> impl Iterator<Item = Points> {
        let sum = |party: &[Place]| party.iter().map(|place| place.rating(view)).sum::<f64>();
        self.parties().map(move |party| sum(party) / party.len() as f64)
    }

    pub(super) fn max_spread(&self, view: &View) -> Points {
        let (extra, uncertainty) = self.entries(view).fold((0.0, 0.0), |most, entry| {
            (entry.extra_window.max(most.0), entry.uncertainty_window.max(most.1))
        });
        view.rules.max_spread(self.waited, extra) + uncertainty
    }

    pub(crate) fn roster(&self) -> Roster {
        self.parties().map(|party| party[0].slot).collect()
    }

    pub(super) fn parties(&self) -> impl Iterator<Item = &[Place]> {
        self.places.chunk_by(|a, b| a.slot == b.slot)
    }
}
