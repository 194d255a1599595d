//! Ids and names: short text with no control characters.

use std::borrow::{Borrow, Cow};
use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use compact_str::CompactString;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, de};

const MAX_CHARS: usize = 128;

/// Why a text cannot be an id or a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadId {
    /// The text is empty.
    #[error("an id or name cannot be empty")]
    Empty,
    /// The text is over the limit.
    #[error("an id or name has at most {MAX_CHARS} characters")]
    TooLong,
    /// The text holds a character such as a line break or NUL.
    #[error("an id or name cannot hold control characters")]
    ControlCharacter,
}

fn check(text: &str) -> Result<(), BadId> {
    if text.is_empty() {
        Err(BadId::Empty)
    } else if text.len() > MAX_CHARS && text.chars().count() > MAX_CHARS {
        Err(BadId::TooLong)
    } else if !is_printable_ascii(text) && text.contains(char::is_control) {
        Err(BadId::ControlCharacter)
    } else {
        Ok(())
    }
}

/// Nearly every id is, and this is far quicker than decoding its characters.
fn is_printable_ascii(text: &str) -> bool {
    text.bytes().fold(true, |so_far, byte| so_far & matches!(byte, b' '..=b'~'))
}

macro_rules! id_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        #[serde(transparent)]
        pub struct $name(CompactString);

        impl $name {
            /// Accepts 1 to 128 characters, none of them a control character.
            pub fn new(text: &str) -> Result<Self, BadId> {
                check(text).map(|()| Self(text.into()))
            }

            /// An id that the program makes itself, such as `m17`.
            pub fn numbered(prefix: &'static str, number: u64) -> Self {
                use compact_str::ToCompactString;
                let mut text = CompactString::new(prefix);
                text.push_str(&number.to_compact_string());
                Self(text)
            }

            /// A word that stands in the program's own source.
            pub const fn literal(text: &'static str) -> Self {
                Self(CompactString::const_new(text))
            }

            /// The text.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl FromStr for $name {
            type Err = BadId;

            fn from_str(text: &str) -> Result<Self, BadId> {
                Self::new(text)
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl PartialEq<&str> for $name {
            fn eq(&self, other: &&str) -> bool {
                self.0 == *other
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.pad(&self.0)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Debug::fmt(self.as_str(), out)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                let text = CompactString::deserialize(input)?;
                check(&text).map(|()| Self(text)).map_err(de::Error::custom)
            }
        }

        impl JsonSchema for $name {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({ "type": "string", "minLength": 1, "maxLength": MAX_CHARS })
            }
        }
    };
}

id_type! {
    /// A player, as the game knows them.
    PlayerId
}
id_type! {
    /// One request to be matched.
    TicketId
}
id_type! {
    /// A match.
    MatchId
}
id_type! {
    /// A post on the looking-for-group board.
    GroupId
}
id_type! {
    /// The name of a queue, ladder, role, region, tier, stat or attribute.
    Name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_counts_characters_not_bytes() {
        assert!(PlayerId::new(&"감".repeat(128)).is_ok());
        assert_eq!(PlayerId::new(&"a".repeat(129)), Err(BadId::TooLong));
    }

    #[test]
    fn json_is_checked_like_any_other_text() {
        for bad in [r#""""#, r#""a\u0000b""#, r#""a\nb""#, "17"] {
            assert!(serde_json::from_str::<Name>(bad).is_err(), "{bad}");
        }
    }
}
