//! Numbers as people and spreadsheets write them: `1234.5`, `1,234.5`, `1.234,5`, `1 234,5`, `50%`.

use std::str::FromStr;

use unicode_normalization::UnicodeNormalization;

/// What stands between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

impl FromStr for DecimalMark {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "point" | "." => Ok(Self::Point),
            "comma" | "," => Ok(Self::Comma),
            _ => Err("the decimal mark is `point` or `comma`"),
        }
    }
}

/// The usual case, without the cost of the others.
#[inline]
pub(super) fn small_whole(text: &str) -> Option<u32> {
    let digit =
        |sum: u32, byte: u8| byte.is_ascii_digit().then(|| sum * 10 + u32::from(byte - b'0'));
    (1..=9).contains(&text.len()).then(|| text.bytes().try_fold(0, digit))?
}

/// The finite number that `text` is, if `mark` is the decimal mark.
pub(super) fn parse(text: &str, mark: DecimalMark) -> Option<f64> {
    if !text.is_ascii() {
        let ascii = text.nfkc().collect::<String>().replace('−', "-").replace('’', "'");
        return ascii.is_ascii().then(|| parse(&ascii, mark))?;
    }
    let (text, scale) = text.strip_suffix('%').map_or((text, 1.0), |text| (text.trim_end(), 100.0));
    let (decimal, thousands) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    let (whole, fraction) = text.split_once(decimal).unwrap_or((text, ""));
    let grouping = [thousands, ' ', '\''];
    let number: f64 = if whole.contains(grouping) {
        let mut groups = whole.trim_start_matches(['-', '+']).split(grouping);
        let leads = |group: &str| (1..=3).contains(&group.len()) && !group.starts_with('0');
        let follows = |group: &str| group.len() == 3 && small_whole(group).is_some();
        let is_grouped = groups.next().is_some_and(leads) && groups.all(follows);
        is_grouped.then(|| format!("{}.{fraction}", whole.replace(grouping, "")))?.parse().ok()?
    } else if mark == DecimalMark::Comma {
        text.replace(',', ".").parse().ok()?
    } else {
        text.parse().ok()?
    };
    number.is_finite().then_some(number / scale)
}

/// The decimal mark that `text` proves, by being a number with one and not with the other.
pub(super) fn proven_mark(text: &str) -> Option<DecimalMark> {
    if !text.contains(['.', ',']) {
        return None;
    }
    match (parse(text, DecimalMark::Point), parse(text, DecimalMark::Comma)) {
        (Some(_), None) => Some(DecimalMark::Point),
        (None, Some(_)) => Some(DecimalMark::Comma),
        _ => None,
    }
}
