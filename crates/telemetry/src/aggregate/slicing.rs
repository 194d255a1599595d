//! The ways that a queue's figures are sliced: by rating band, by hour and by name.

use evenmatch_terms::{Name, Points, Time};

pub(super) const BANDS: usize = 9;
pub(super) const HOURS: usize = 24;
const BAND_WIDTH: usize = 200;
const SECOND_BAND_STARTS: usize = 800;
/// Tickets name their own regions, so those past this many share one slice.
const MOST_NAMES: usize = 64;
const THE_REST: Name = Name::literal("(other)");

pub(super) fn band_of(rating: Points) -> usize {
    let above_first = rating - (SECOND_BAND_STARTS - BAND_WIDTH) as f64;
    ((above_first / BAND_WIDTH as f64) as usize).min(BANDS - 1)
}

pub(super) fn band_name(band: usize) -> String {
    let end = SECOND_BAND_STARTS + band * BAND_WIDTH;
    match band {
        0 => format!("<{end}"),
        _ if band == BANDS - 1 => format!("{}+", end - BAND_WIDTH),
        _ => format!("{}–{}", end - BAND_WIDTH, end - 1),
    }
}

/// Whole hours since 1970.
pub(super) fn hours_at(time: Time) -> i64 {
    time.millis().div_euclid(3_600_000)
}

pub(super) fn hour_of_day(hours: i64) -> usize {
    hours.rem_euclid(HOURS as i64) as usize
}

pub(super) fn hour_name(hour: usize) -> String {
    format!("{hour:02}")
}

/// One value for each of a bounded number of names.
#[derive(Clone, Debug, Default)]
pub(super) struct ByName<T>(Vec<(Name, T)>);

impl<T: Default> ByName<T> {
    pub(super) fn get(&mut self, name: &Name) -> &mut T {
        let place = match self.0.iter().position(|(known, _)| known == name) {
            Some(place) => place,
            None if self.0.len() > MOST_NAMES => MOST_NAMES,
            None => {
                let name = if self.0.len() == MOST_NAMES { THE_REST } else { name.clone() };
                self.0.push((name, T::default()));
                self.0.len() - 1
            }
        };
        &mut self.0[place].1
    }

    pub(super) fn into_pairs(self) -> Vec<(Name, T)> {
        self.0
    }

    pub(super) fn sorted(&self) -> impl Iterator<Item = (String, &T)> {
        let mut all: Vec<_> = self.0.iter().collect();
        all.sort_by_key(|(name, _)| name);
        all.into_iter().map(|(name, value)| (name.to_string(), value))
    }
}
