//! Which member of a group has which role.
//!
//! Members sit down in order, each in the first of their roles with a free seat. If none has one,
//! others move to make room. So a player fits whenever any arrangement seats everyone.

use std::collections::BTreeMap;

use evenmatch_balance::RoleAssignment;
use evenmatch_terms::Name;

/// Roles are numbered in order. The spare seats, which anyone may take, count as one more role.
pub(crate) struct Seating<'a> {
    roles: Vec<&'a Name>,
    assignment: RoleAssignment,
    /// The roles that each member accepts, best first.
    accepted: Vec<Vec<usize>>,
}

impl<'a> Seating<'a> {
    pub(crate) fn new(size: u32, roles: &'a BTreeMap<Name, u32>) -> Self {
        let spare = roles.values().fold(size, |left, seats| left.saturating_sub(*seats));
        let seats = roles.values().chain([&spare]).map(|seats| *seats as usize);
        let assignment = RoleAssignment::new(seats);
        Self { roles: roles.keys().collect(), assignment, accepted: Vec::new() }
    }

    /// Seats one more player, who plays any role if they name none. False if nobody can make room.
    pub(crate) fn seat(&mut self, roles: &[Name]) -> bool {
        let spare = self.roles.len();
        self.accepted.push(if roles.is_empty() {
            std::iter::once(spare).chain(0..spare).collect()
        } else {
            let number = |role| self.roles.iter().position(|known| *known == role);
            roles.iter().filter_map(number).chain([spare]).collect()
        });
        let choices = |member: usize| self.accepted[member].iter().map(|role| (*role, 0.0));
        self.assignment.add(self.accepted.len() - 1, choices)
    }

    /// The role of the member who was seated at this place, unless they have a spare seat.
    pub(crate) fn role_of(&self, member: usize) -> Option<&'a Name> {
        self.roles.get(self.assignment.role_of(member)?).copied()
    }

    /// The roles in which one more player would fill a reserved seat, if need be by moving others.
    pub(crate) fn roles_wanted(&self) -> Vec<Name> {
        let (spare, mut without_spares) = (self.roles.len(), self.assignment.clone());
        let mut next = self.accepted.len();
        // Imaginary players take the spare seats that are free, and move nobody.
        while without_spares
            .add(next, |player| (player == next).then_some((spare, 0.0)).into_iter())
        {
            next += 1;
        }
        let wanted = (0..spare).filter(|role| self.has_room(without_spares.clone(), next, *role));
        wanted.map(|role| self.roles[role].clone()).collect()
    }

    /// Whether one more player could have a spare seat.
    pub(crate) fn any_role_fits(&self) -> bool {
        self.has_room(self.assignment.clone(), self.accepted.len(), self.roles.len())
    }

    /// Whether a new player fits in this role. Only members may move for them.
    fn has_room(&self, mut trial: RoleAssignment, new_player: usize, role: usize) -> bool {
        trial.add(new_player, |player| {
            let of_member = self.accepted.get(player).into_iter().flatten().copied();
            of_member.chain((player == new_player).then_some(role)).map(|role| (role, 0.0))
        })
    }
}
