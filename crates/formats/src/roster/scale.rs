//! Marks out of 5, 10, 20 or 100, and letter grades, as points on the scale that win chances and ratings use.

use evenmatch_terms::{Points, START_RATING};

use super::vocabulary::{Level, TOP_MARKS};

/// From no marks to full marks is five standard deviations of a population.
const POINTS_IN_ALL: Points = 1500.0;

/// What a roster's skills are counted in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    /// Rating points.
    Points,
    /// Marks out of so many.
    Marks(f64),
}

impl Scale {
    /// Marks, if no skill is a tier or over 100. They are out of the lowest usual top that fits.
    pub(super) fn of<'a>(levels: impl Iterator<Item = &'a Level>) -> Self {
        let size = |level: &Level| match level {
            Level::Unranked => None,
            Level::Number(size) | Level::Mark(_, size) | Level::Tier(_, size) => Some(size.abs()),
        };
        let largest = levels.filter_map(size).reduce(f64::max);
        let top = largest.and_then(|largest| TOP_MARKS.into_iter().find(|top| largest <= *top));
        top.map_or(Self::Points, Self::Marks)
    }

    /// What one step of the scale is worth.
    pub fn unit(self) -> Points {
        if let Self::Marks(top) = self { POINTS_IN_ALL / top } else { 1.0 }
    }

    /// A skill in rating points.
    pub fn to_points(self, skill: f64) -> Points {
        if let Self::Marks(top) = self {
            START_RATING + (skill - top / 2.0) * self.unit()
        } else {
            skill
        }
    }

    /// A rating on this scale, to two decimals if it is a mark.
    pub fn of_points(self, rating: Points) -> f64 {
        let Self::Marks(top) = self else { return rating };
        ((top / 2.0 + (rating - START_RATING) / self.unit()) * 100.0).round() / 100.0
    }
}

/// What a letter grade such as `A` or `B+` is worth. A letter is half a standard deviation.
pub(super) fn grade_rating(text: &str) -> Option<Points> {
    const LETTERS: [&str; 7] = ["S", "A", "B", "C", "D", "E", "F"];
    const POINTS_A_LETTER: Points = 150.0;
    let (letter, sign) = text.split_at_checked(1)?;
    let below_b = LETTERS.iter().position(|known| *known == letter)? as f64 - 2.0;
    let thirds = ["-", "", "+"].iter().position(|known| *known == sign)? as f64 - 1.0;
    Some(START_RATING + POINTS_A_LETTER * (thirds / 3.0 - below_b))
}
