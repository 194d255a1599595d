//! What the user may say of a history that its file does not.

use crate::TableOptions;

/// How to read a history whose columns or conventions are its own.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct HistoryOptions {
    /// Fields, such as `match`, `winner` or `stat_kills`, each with its column's heading.
    ///
    /// A side that is given several times has a player in each column, and `match` has a part of
    /// its id in each. An empty heading leaves the field out, and `ignore` leaves the column out.
    pub columns: Vec<(String, String)>,
    /// Whether the lowest score wins.
    pub lower_wins: bool,
    /// What stands between teammates in a cell. If it is empty, a cell is always one player.
    pub teammates_by: Option<String>,
    /// Take names that [look alike](crate::look_alikes) for one player, as they are first spelled.
    pub merge_alike: bool,
    /// The year of the first match, for dates that have none.
    pub year: Option<i16>,
    /// Leave out a match that cannot be read, with a note, and do not stop at it.
    pub skip_bad: bool,
    /// Sheet, decimal mark and date order.
    pub table: TableOptions,
}
