//! The shape of a match: how many teams, of how many players.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use evenmatch_terms::{Fault, MAX_PLAYERS};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// Team sizes, in any order: `5v5`, `1v4`, `2v2v2`, or `8x1` for eight teams of one.
///
/// ```
/// let shape: evenmatch_ladder::MatchShape = "1v4".parse()?;
/// assert!(shape.fits([4, 1]) && !shape.fits([4, 4]));
/// # Ok::<(), evenmatch_terms::Fault>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct MatchShape(Vec<usize>);

impl MatchShape {
    /// Whether teams of these sizes have this shape.
    pub fn fits(&self, sizes: impl IntoIterator<Item = usize>) -> bool {
        let mut sizes: SmallVec<[usize; 8]> = sizes.into_iter().collect();
        sizes.sort_unstable();
        *sizes == *self.0
    }
}

impl FromStr for MatchShape {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        let count = |text: &str| text.parse().ok().filter(|n| (1..=MAX_PLAYERS).contains(n));
        let sizes: Option<Vec<usize>> = match text.split_once('x') {
            Some((teams, size)) => count(teams).zip(count(size)).map(|(n, size)| vec![size; n]),
            None => text.split('v').map(count).collect(),
        };
        let is_match =
            |sizes: &Vec<usize>| sizes.len() > 1 && sizes.iter().sum::<usize>() <= MAX_PLAYERS;
        let mut sizes = sizes.filter(is_match).ok_or_else(|| {
            Fault::new(format!("`{}` is not a shape", text.escape_debug()))
                .help("write \"5v5\", \"1v4\", or \"8x1\" for eight teams of one")
        })?;
        sizes.sort_unstable();
        Ok(Self(sizes))
    }
}

impl fmt::Display for MatchShape {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.as_slice() {
            [first, _, _, .., last] if first == last => write!(out, "{}x{first}", self.0.len()),
            sizes => {
                out.write_str(&sizes.iter().map(usize::to_string).collect::<Vec<_>>().join("v"))
            }
        }
    }
}

impl TryFrom<String> for MatchShape {
    type Error = Fault;

    fn try_from(text: String) -> Result<Self, Fault> {
        text.parse()
    }
}

impl From<MatchShape> for String {
    fn from(shape: MatchShape) -> Self {
        shape.to_string()
    }
}

impl JsonSchema for MatchShape {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Shape".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "pattern": "^[0-9]+((v[0-9]+)+|x[0-9]+)$" })
    }
}
