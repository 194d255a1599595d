//! Tables, and the link to their next page.

use evenmatch_terms::say;
use maud::{Markup, html};

use super::translations::MESSAGES;
use super::visit::Visit;

/// A column's heading, and how its cells are laid out.
#[derive(Clone, Copy)]
pub(super) struct Column {
    heading: &'static str,
    is_number: bool,
    is_wide: bool,
}

impl Column {
    pub(super) fn text(heading: &'static str) -> Self {
        Self { heading, is_number: false, is_wide: false }
    }

    /// Its cells are aligned right.
    pub(super) fn number(heading: &'static str) -> Self {
        Self { is_number: true, ..Self::text(heading) }
    }

    /// Each of its cells has a whole line of a card.
    pub(super) fn wide(heading: &'static str) -> Self {
        Self { is_wide: true, ..Self::text(heading) }
    }
}

/// A table, or `if_empty` when it has no rows.
pub(super) fn table(
    columns: &[Column],
    rows: impl IntoIterator<Item = Vec<Markup>>,
    if_empty: &str,
) -> Markup {
    grid(columns, rows.into_iter().collect(), if_empty, false)
}

/// A [`table`] whose rows become cards on a phone, so that no cell is off the screen.
pub(super) fn cards(
    columns: &[Column],
    rows: impl IntoIterator<Item = Vec<Markup>>,
    if_empty: &str,
) -> Markup {
    grid(columns, rows.into_iter().collect(), if_empty, true)
}

fn grid(columns: &[Column], rows: Vec<Vec<Markup>>, if_empty: &str, stacks: bool) -> Markup {
    html! {
        @if rows.is_empty() {
            p.panel.no-data { (if_empty) }
        } @else {
            div.panel.scroll { table.listing.cards[stacks] {
                thead { tr {
                    @for column in columns {
                        th.number[column.is_number] { (column.heading) }
                    }
                } }
                tbody {
                    @for row in rows {
                        tr { @for (cell, column) in row.iter().zip(columns) {
                            td.number[column.is_number].wide[column.is_wide] data-label=(column.heading) { (cell) }
                        } }
                    }
                }
            } }
        }
    }
}

/// The cells of one row of a [`table`].
macro_rules! cells {
    ($($cell:expr),* $(,)?) => { vec![$(maud::html! { ($cell) }),*] };
}
pub(super) use cells;

/// The link to a listing's next page, if there is one.
pub(super) fn more(visit: &Visit, address: Option<String>) -> Markup {
    html! { @if let Some(address) = address { p.more { a href=(address) rel="next" { (say!(visit.language, "next-page")) } } } }
}
