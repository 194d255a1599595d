//! Every fitted number of the lookahead policy.
//!
//! Most have no units: each multiplies a figure that the queue measures. They are fitted together,
//! over matches of 2 to 60 players and thin to busy queues, by `python3 bench/matching.py fit`.
//! A fit is noisy, so take its values only if they do better on seeds that it has not seen.

macro_rules! weights {
    ($($(#[$doc:meta])* $name:ident: $value:literal,)*) => {
        /// The lookahead's weights. They are public for its fitter alone, and may change.
        #[doc(hidden)]
        #[derive(Clone, Debug)]
        pub struct Weights {
            $($(#[$doc])* pub(crate) $name: f64,)*
        }

        impl Default for Weights {
            fn default() -> Self {
                Self { $($name: $value,)* }
            }
        }

        impl Weights {
            /// Each weight, with its name.
            pub fn named(&mut self) -> Vec<(&'static str, &mut f64)> {
                vec![$((stringify!($name), &mut self.$name),)*]
            }
        }
    };
}

weights! {
    /// How long arrivals count toward the present rate.
    short_memory_secs: 60.0,
    /// How long they count toward the shape of the ratings.
    long_memory_secs: 500.0,
    /// The two memories are compared this many points to each side.
    trend_reach: 400.0,
    /// So many players are added to both, so that a few arrivals make no trend.
    trend_prior: 3.0,
    /// Density is read this many spreads to each side.
    reach_of_spread: 0.7,
    /// So many players are assumed beyond the furthest that has been seen.
    unseen_players: 2.0,
    /// The share of its scale that a new ticket can expect to cost, in a match of two.
    fresh_share_small: 0.51,
    /// The same in a very large match.
    fresh_share_large: 0.47,
    /// The share of the natural spread at which noise is reckoned.
    typical_spread: 0.6,
    /// The share of its wait's cost that a ticket adds to its claim.
    impatience: 0.14,
    /// The scales that a ticket adds by its timeout. It saves no cost, but fewer tickets expire.
    urgency: 2.7,
    /// The tickets at each end of the pool count as outliers, to a depth of this many matches.
    outlier_depth: 3.0,
    /// The need for rescue fades by 1/e with this share of a match's players arriving in a timeout.
    need_fades_by: 0.34,
    /// The later tickets that need the same stretch, for each later player.
    tickets_per_player: 0.7,
    /// The power of its age, as a share of the timeout, by which a ticket's claim to a rescue grows.
    age_power: 1.5,
    /// The share of a saved stretch that it claims by its timeout.
    rescue_share: 1.4,
    /// The share of its scale that the outermost ticket gains for being on the edge.
    edge_share: 0.135,
    /// Players are taken to accept a detour that costs up to this share of their scale.
    detour_tolerance: 0.8,
    /// What a thin region adds to the scale, for each root of a match's size.
    thin_region_cost: 0.2,
    /// How much a role's price counts. A surplus role's queue outlasts the arrivals that set it.
    role_price: 1.55,
    /// The difference in price that turns players to a cheaper role, as a share of the scale.
    softness_by_scale: 0.175,
    /// What is added to that, as a share of the cost of a second choice.
    softness_by_off_role: 0.18,
}
