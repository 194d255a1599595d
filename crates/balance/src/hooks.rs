//! What the caller supplies to a split.

use evenmatch_terms::Points;

type WinChance<'a> = &'a dyn Fn(&[Points], &[Points]) -> f64;

/// A rating model's win chance, and perhaps a clock.
#[derive(Clone, Copy)]
pub struct Hooks<'a> {
    win_chance: WinChance<'a>,
    pub(crate) stop: &'a dyn Fn() -> bool,
}

impl<'a> Hooks<'a> {
    /// Uses this chance that a team of the first ratings beats a team of the second.
    pub fn new(win_chance: WinChance<'a>) -> Self {
        Self { win_chance, stop: &|| false }
    }

    /// Asks `stop` about every millisecond, and settles for the best so far once it says yes.
    #[must_use]
    pub fn until(self, stop: &'a dyn Fn() -> bool) -> Self {
        Self { stop, ..self }
    }

    /// Uses another win chance, and the same clock.
    #[must_use]
    pub fn with_win_chance(self, win_chance: WinChance<'a>) -> Self {
        Self { win_chance, ..self }
    }

    /// The chance that a team of the first ratings beats a team of the second.
    pub fn win_chance(&self, a: &[Points], b: &[Points]) -> f64 {
        let chance = (self.win_chance)(a, b);
        if chance.is_nan() { 0.5 } else { chance.clamp(0.0, 1.0) }
    }
}

/// The usual scale, for a caller with no model: a team mean 400 points higher wins 10 to 1.
impl Default for Hooks<'_> {
    fn default() -> Self {
        Self::new(&|a, b| {
            let mean = |team: &[Points]| team.iter().sum::<f64>() / team.len() as f64;
            1.0 / (1.0 + libm::exp10((mean(b) - mean(a)) / 400.0))
        })
    }
}
