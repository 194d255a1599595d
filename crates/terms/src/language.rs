//! The languages that pages and messages are written in.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Fault;

/// A language that pages and messages are written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub enum Language {
    /// English.
    #[default]
    #[serde(rename = "en")]
    English,
    /// Korean.
    #[serde(rename = "ko")]
    Korean,
}

impl Language {
    /// The one of the two that is in this language.
    pub fn pick<T>(self, english: T, korean: T) -> T {
        match self {
            Self::English => english,
            Self::Korean => korean,
        }
    }

    /// `en` or `ko`.
    pub fn code(self) -> &'static str {
        self.pick("en", "ko")
    }
}

impl FromStr for Language {
    type Err = Fault;

    fn from_str(code: &str) -> Result<Self, Fault> {
        match code {
            "en" => Ok(Self::English),
            "ko" => Ok(Self::Korean),
            _ => Err(Fault::new(format!("no language `{code}`")).help("use `en` or `ko`")),
        }
    }
}
