//! What a gap between ratings is worth when the ratings may be off.
//!
//! The true spread of a match is expected to be wider than that of its ratings. Part of it comes
//! from the deviations alone, which no wait removes. The rest is what a match is charged: it grows
//! with the square of a small gap, and point for point with a large one.
//!
//! For `n` normal skills of deviation σ whose ratings lie evenly over a gap `g`, the expected range
//! is near d·sqrt(σ² + v·g²), where d·σ is the range of `n` equals and v·g² the ratings' variance.
//! The hyperbola sqrt(b² + g²) − b has the same curvature at 0 when b = σ / (d·v), and the right
//! slope far out. That `b` is the noise: 1.8 σ for two, and up to 2.5 σ for many.

use evenmatch_terms::Points;

/// The size of gap below which ratings tell little.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Noise(pub(crate) Points);

impl Noise {
    /// For the highest less the lowest of `count` figures that may each be off by `deviation`.
    pub(crate) fn new(deviation: Points, count: usize) -> Self {
        Self(deviation * (2.5 - 1.45 / count.max(2) as f64))
    }

    /// How much this gap adds to the true one that is expected.
    pub(crate) fn expected(self, gap: Points) -> Points {
        if self.0 == 0.0 { gap } else { gap * gap / (self.hypotenuse(gap) + self.0) }
    }

    /// What one more point adds, at this gap.
    pub(crate) fn slope(self, gap: Points) -> f64 {
        if self.0 == 0.0 { 1.0 } else { gap / self.hypotenuse(gap) }
    }

    /// The gap that adds so much.
    pub(crate) fn gap_adding(self, expected: Points) -> Points {
        (expected * (expected + 2.0 * self.0)).sqrt()
    }

    fn hypotenuse(self, gap: Points) -> Points {
        (self.0 * self.0 + gap * gap).sqrt()
    }
}

/// A line that no match's cost of spread lies below, for searches that need a cost for each point.
/// Any slope gives such a line. It is closest for the matches whose own slope is the same.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tangent {
    /// What each player pays for a point of spread.
    pub(crate) per_point: f64,
    /// What each player gets back for a point of their ticket's noise.
    pub(crate) per_noise: f64,
}

impl Tangent {
    pub(crate) fn new(cost: f64, slope: f64) -> Self {
        let slope = slope.clamp(0.01, 1.0);
        Self { per_point: cost * slope, per_noise: cost * (1.0 - (1.0 - slope * slope).sqrt()) }
    }
}
