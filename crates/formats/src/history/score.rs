//! Two sides' scores in one cell: `3-1`, `3:1`, `½-½`, or sets, as in `6-4 3-6 7-6(5)`.

const BETWEEN: [char; 7] = ['-', '–', '—', '−', ':', '|', '대'];

pub(super) const DATE_HELP: &str =
    "a spreadsheet seems to have made a date of it: format the column as text, and type it again";

/// Whether a cell is what a spreadsheet makes of a score such as `3-1`: `1-Mar` or `03월 01일`.
pub(super) fn is_date(cell: &str) -> bool {
    const MONTHS: &str = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec";
    let has_month = cell.split('-').any(|part| MONTHS.split(' ').any(|month| month == part));
    has_month || (cell.contains('월') && cell.ends_with('일'))
}

/// The two scores. For several sets, they are the sets that each side won.
pub(super) fn pair(cell: &str) -> Option<[f64; 2]> {
    let (mut rest, mut sets, mut last, mut won) = (cell.trim(), 0, None, [0.0; 2]);
    while !rest.is_empty() {
        let first = number(&mut rest)?;
        rest = rest.trim_start().strip_prefix(BETWEEN)?.trim_start();
        let second = number(&mut rest)?;
        won = [won[0] + f64::from(first > second), won[1] + f64::from(second > first)];
        (sets, last) = (sets + 1, Some([first, second]));
        // Brackets hold a tie-break's points, or the score at half time.
        if let Some(inside) = rest.trim_start().strip_prefix('(') {
            let (aside, after) = inside.split_once(')')?;
            rest = (!aside.contains(char::is_alphabetic)).then_some(after)?;
        }
        rest = rest.trim_start_matches([' ', ',', ';', '/']);
    }
    if sets > 1 { Some(won) } else { last }
}

/// Whether the scores only share out one point, as in chess, and so say nothing of the margin.
pub(super) fn is_one_point([first, second]: [f64; 2]) -> bool {
    first + second == 1.0
}

fn number(rest: &mut &str) -> Option<f64> {
    const MOST_DIGITS: usize = 9;
    if let Some(after) = ["1/2", "½"].iter().find_map(|half| rest.strip_prefix(half)) {
        *rest = after;
        return Some(0.5);
    }
    let after = rest.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    let digits = Some(&rest[..rest.len() - after.len()]).filter(|text| text.len() <= MOST_DIGITS);
    let whole: f64 = digits?.parse().ok()?;
    *rest = after.strip_prefix('½').unwrap_or(after);
    Some(if after.starts_with('½') { whole + 0.5 } else { whole })
}
