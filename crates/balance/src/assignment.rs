//! Gives players roles. The balancer, the matcher and the group board all do so with this.
//!
//! Players are added one at a time, along the cheapest chain of moves that ends at a free seat (the
//! method of successive shortest paths). So a player fits whenever any arrangement seats everyone,
//! and the total cost is always the lowest possible.

use smallvec::{SmallVec, smallvec};

/// Costs that differ by less than this count as equal, so that rounding moves nobody.
const TOLERANCE: f64 = 1e-3;

/// The matcher assigns roles in its inner loop, so a match of the usual size must not allocate.
type List<T> = SmallVec<[T; 16]>;

/// Which player has which role. The caller numbers both from 0.
///
/// ```
/// use evenmatch_balance::RoleAssignment;
///
/// // Each player's roles, with their costs. The second player can only take role 0.
/// let choices = [vec![(0, 0.0), (1, 5.0)], vec![(0, 0.0)]];
/// let mut roles = RoleAssignment::new([1, 1]);
/// assert!((0..2).all(|player| roles.add(player, |anyone| choices[anyone].iter().copied())));
/// assert_eq!([roles.role_of(0), roles.role_of(1)], [Some(1), Some(0)]);
/// ```
#[derive(Clone, Debug)]
pub struct RoleAssignment {
    /// By role.
    free_seats: List<usize>,
    /// By player: their role, and what it costs them.
    given: List<Option<(usize, f64)>>,
}

/// The cheapest known chain of moves that needs one more seat in some role.
#[derive(Clone, Copy)]
struct Chain {
    cost: f64,
    /// The player who would take that seat, and what it costs them.
    last_move: Option<(usize, f64)>,
}

impl RoleAssignment {
    /// An assignment of nobody, with so many seats in each role.
    pub fn new(seats: impl IntoIterator<Item = usize>) -> Self {
        Self { free_seats: seats.into_iter().collect(), given: List::new() }
    }

    /// The player's role, if they have one.
    #[inline]
    pub fn role_of(&self, player: usize) -> Option<usize> {
        self.given.get(player)?.map(|(role, _)| role)
    }

    /// Gives a role to a player who has none, and moves others if need be. If no arrangement seats
    /// them all, it changes nothing and returns false.
    ///
    /// `choices` gives the roles that any player accepts, each with a cost of 0 or more. A player
    /// takes the first of their roles that costs nothing and has a free seat, if there is one.
    pub fn add<I>(&mut self, player: usize, choices: impl Fn(usize) -> I) -> bool
    where
        I: Iterator<Item = (usize, f64)>,
    {
        let is_ideal = |(role, cost): &(usize, f64)| *cost <= 0.0 && self.free_seats[*role] > 0;
        match choices(player).find(is_ideal) {
            Some((role, _)) => self.put(player, role),
            None => return self.add_by_moving_others(player, choices),
        }
        true
    }

    /// Gives a player who has no role one that has a free seat, at no cost.
    #[inline]
    pub(crate) fn put(&mut self, player: usize, role: usize) {
        self.free_seats[role] -= 1;
        *self.given_to(player) = Some((role, 0.0));
    }

    /// Frees a player's seat. The others stay where they are, even if it would now cost them less.
    pub(crate) fn remove(&mut self, player: usize) {
        if let Some((role, _)) = self.given_to(player).take() {
            self.free_seats[role] += 1;
        }
    }

    #[inline]
    fn given_to(&mut self, player: usize) -> &mut Option<(usize, f64)> {
        while self.given.len() <= player {
            self.given.push(None);
        }
        &mut self.given[player]
    }

    fn add_by_moving_others<I>(&mut self, player: usize, choices: impl Fn(usize) -> I) -> bool
    where
        I: Iterator<Item = (usize, f64)>,
    {
        let unreached = Chain { cost: f64::INFINITY, last_move: None };
        let mut chains: List<Chain> = smallvec![unreached; self.free_seats.len()];
        for (role, cost) in choices(player) {
            if cost < chains[role].cost {
                chains[role] = Chain { cost, last_move: Some((player, cost)) };
            }
        }
        let Some(mut role) = self.cheapest_free_role(&mut chains, choices) else { return false };
        self.free_seats[role] -= 1;
        while let Some((mover, cost)) = chains[role].last_move.take()
            && let Some((vacated, _)) = self.given_to(mover).replace((role, cost))
        {
            role = vacated;
        }
        true
    }

    /// Extends the chains by Bellman and Ford's method, and gives the role where the best one ends.
    fn cheapest_free_role<I>(
        &self,
        chains: &mut [Chain],
        choices: impl Fn(usize) -> I,
    ) -> Option<usize>
    where
        I: Iterator<Item = (usize, f64)>,
    {
        // By player: the cost of the chain that they were last tried as the end of.
        let mut tried_at: List<f64> = smallvec![f64::INFINITY; self.given.len()];
        for _ in 0..chains.len() {
            let mut improved = false;
            for (mover, (given, tried_at)) in self.given.iter().zip(&mut tried_at).enumerate() {
                let Some((from, paid)) = *given else { continue };
                if chains[from].cost >= *tried_at {
                    continue;
                }
                *tried_at = chains[from].cost;
                for (to, own_cost) in choices(mover) {
                    let cost = *tried_at - paid + own_cost;
                    if cost < chains[to].cost - TOLERANCE {
                        chains[to] = Chain { cost, last_move: Some((mover, own_cost)) };
                        improved = true;
                        // One more player never lowers the total, so nothing can beat this.
                        if cost <= 0.0 && self.free_seats[to] > 0 {
                            return Some(to);
                        }
                    }
                }
            }
            if !improved {
                break;
            }
        }
        let is_open = |role: &usize| self.free_seats[*role] > 0 && chains[*role].cost.is_finite();
        (0..chains.len()).filter(is_open).min_by(|a, b| chains[*a].cost.total_cmp(&chains[*b].cost))
    }
}
