//! Who sits in which role.
//!
//! Members sit down in order, each in the first of their roles with a free seat. If none has one,
//! others move to make room, along an augmenting path as in Kuhn's bipartite matching. So a player
//! fits whenever any arrangement seats everyone.

use std::collections::BTreeMap;

use evenmatch_terms::Name;

/// The seats of one role, or the spare seats that any role may take.
#[derive(Clone)]
struct Bench<'a> {
    role: Option<&'a Name>,
    seats: usize,
    sitters: Vec<usize>,
}

#[derive(Clone)]
pub(crate) struct Seating<'a> {
    /// The spare seats come last.
    benches: Vec<Bench<'a>>,
    /// The benches that each member accepts, best first.
    wishes: Vec<Vec<usize>>,
}

impl<'a> Seating<'a> {
    pub(crate) fn new(size: u32, roles: &'a BTreeMap<Name, u32>) -> Self {
        let spare = roles.values().fold(size, |left, seats| left.saturating_sub(*seats));
        let benches = roles.iter().map(|(role, seats)| (Some(role), *seats)).chain([(None, spare)]);
        let benches =
            benches.map(|(role, seats)| Bench { role, seats: seats as usize, sitters: Vec::new() });
        Self { benches: benches.collect(), wishes: Vec::new() }
    }

    /// Seats one more player, who plays any role if they name none. False if nobody can make room.
    pub(crate) fn seat(&mut self, roles: &[Name]) -> bool {
        let spare = self.benches.len() - 1;
        let wishes = if roles.is_empty() {
            std::iter::once(spare).chain(0..spare).collect()
        } else {
            let bench_of = |role| self.benches.iter().position(|bench| bench.role == Some(role));
            roles.iter().filter_map(bench_of).chain([spare]).collect()
        };
        self.wishes.push(wishes);
        self.place(self.wishes.len() - 1, &mut vec![false; spare + 1])
    }

    /// The role of the member who was seated at this place, unless they have a spare seat.
    pub(crate) fn role_of(&self, member: usize) -> Option<&'a Name> {
        self.benches.iter().find(|bench| bench.sitters.contains(&member))?.role
    }

    /// The roles in which one more player would fill a kept seat, if need be by moving others.
    pub(crate) fn roles_wanted(&self) -> Vec<Name> {
        let mut without_spares = self.clone();
        if let Some(spare) = without_spares.benches.last_mut() {
            spare.seats = spare.sitters.len();
        }
        let benches = self.benches.iter().enumerate();
        let wanted = benches.filter(|(bench, _)| without_spares.could_take_one(*bench));
        wanted.filter_map(|(_, bench)| bench.role.cloned()).collect()
    }

    /// Whether one more player could have a spare seat.
    pub(crate) fn any_role_fits(&self) -> bool {
        self.could_take_one(self.benches.len() - 1)
    }

    fn could_take_one(&self, bench: usize) -> bool {
        let mut trial = self.clone();
        trial.wishes.push(vec![bench]);
        trial.place(self.wishes.len(), &mut vec![false; self.benches.len()])
    }

    fn place(&mut self, member: usize, tried: &mut [bool]) -> bool {
        let wishes = self.wishes[member].clone();
        let has_room = |bench: &Bench| bench.sitters.len() < bench.seats;
        if let Some(&bench) = wishes.iter().find(|&&bench| has_room(&self.benches[bench])) {
            self.benches[bench].sitters.push(member);
            return true;
        }
        for bench in wishes {
            if std::mem::replace(&mut tried[bench], true) {
                continue;
            }
            for seat in (0..self.benches[bench].sitters.len()).rev() {
                if self.place(self.benches[bench].sitters[seat], tried) {
                    self.benches[bench].sitters[seat] = member;
                    return true;
                }
            }
        }
        false
    }
}
