//! Translation. The text of each message is in Fluent files, `en.ftl` and `ko.ftl`, which lie beside
//! the code that uses it. The `translations.rs` next to them loads both as `MESSAGES`.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::OnceLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use fluent_syntax::ast::Entry;

use crate::Language;

/// A message in a language, from the [`Catalog`] that is in scope as `MESSAGES`.
///
/// Each variable is `name = value`, or only `name` for a local of that name, and may be anything
/// with `Display`. The result is a `String`, or a `&'static str` if there is no variable.
///
/// ```
/// use evenmatch_terms::{Catalog, Language, say};
///
/// static MESSAGES: Catalog = Catalog::new("team = Team { $number }", "team = { $number }팀");
/// assert_eq!(say!(Language::Korean, "team", number = 2), "2팀");
/// ```
#[macro_export]
macro_rules! say {
    ($language:expr, $id:literal $(,)?) => { MESSAGES.text($language, $crate::MessageId($id)) };
    ($language:expr, $id:literal, $($name:ident $(= $value:expr)?),+ $(,)?) => {
        MESSAGES.format(
            $language,
            $crate::MessageId($id),
            &[$((stringify!($name), &$crate::say!(@value $name $($value)?))),+],
        )
    };
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
}

/// Like [`say!`], where the reader's language is not known yet. It gives a [`Message`].
#[macro_export]
macro_rules! message {
    ($($call:tt)+) => { $crate::Message::translated(|language| $crate::say!(language, $($call)+).into()) };
}

/// The id of a message. A table holds these where [`say!`] cannot be called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MessageId(pub &'static str);

/// The messages of one pair of Fluent files. Each is parsed when it is first needed.
///
/// A test checks every file against the source beside it, so no call here can fail. An id that it
/// does not have would be shown as it is.
pub struct Catalog {
    sources: [&'static str; 2],
    bundles: [OnceLock<Bundle>; 2],
}

struct Bundle {
    fluent: FluentBundle<FluentResource>,
    /// Each message, formatted with no variables.
    texts: BTreeMap<String, String>,
}

impl Catalog {
    /// The catalog of the text of an `en.ftl` and a `ko.ftl`.
    pub const fn new(english: &'static str, korean: &'static str) -> Self {
        Self { sources: [english, korean], bundles: [OnceLock::new(), OnceLock::new()] }
    }

    /// A message that has no variables.
    pub fn text(&self, language: Language, id: MessageId) -> &str {
        self.all(language).get(id.0).map_or(id.0, String::as_str)
    }

    /// A message with these variables. Each reads exactly as its `Display` writes it.
    pub fn format(
        &self,
        language: Language,
        id: MessageId,
        variables: &[(&str, &dyn Display)],
    ) -> String {
        let values = variables.iter().map(|(name, value)| (*name, to_fluent(value.to_string())));
        format(&self.bundle(language).fluent, id.0, &values.collect())
    }

    /// Every message by its id, for a page's script. A variable is left in the text as `{$name}`.
    pub fn all(&self, language: Language) -> &BTreeMap<String, String> {
        &self.bundle(language).texts
    }

    fn bundle(&self, language: Language) -> &Bundle {
        let place = language as usize;
        self.bundles[place].get_or_init(|| Bundle::parse(self.sources[place], language))
    }
}

impl Bundle {
    fn parse(source: &str, language: Language) -> Self {
        let resource = FluentResource::try_new(source.into()).unwrap_or_else(|(sound, _)| sound);
        let ids = resource.entries().filter_map(|entry| match entry {
            Entry::Message(message) => Some(message.id.name.to_owned()),
            _ => None,
        });
        let ids: Vec<String> = ids.collect();
        let mut fluent =
            FluentBundle::new_concurrent(language.code().parse().into_iter().collect());
        // The marks that isolate right-to-left text would end up in terminals, files and JSON.
        fluent.set_use_isolating(false);
        fluent.add_resource_overriding(resource);
        let texts = ids.iter().map(|id| (id.clone(), format(&fluent, id, &FluentArgs::new())));
        Self { texts: texts.collect(), fluent }
    }
}

fn format(bundle: &FluentBundle<FluentResource>, id: &str, variables: &FluentArgs<'_>) -> String {
    match bundle.get_message(id).and_then(|message| message.value()) {
        Some(pattern) => bundle.format_pattern(pattern, Some(variables), &mut Vec::new()).into(),
        None => id.into(),
    }
}

/// Plurals select on numbers. Only a count that Fluent writes back unchanged becomes one, so that
/// `007` and `1.50` keep their digits.
fn to_fluent(text: String) -> FluentValue<'static> {
    match text.parse::<u32>() {
        Ok(count) if count.to_string() == text => count.into(),
        _ => text.into(),
    }
}

/// A text in English, with its Korean if it has been translated. Any string converts into one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub(crate) english: String,
    pub(crate) korean: Option<String>,
}

impl Message {
    /// What `write` gives in each language. [`message!`] is the short way to call it.
    pub fn translated(write: impl Fn(Language) -> String) -> Self {
        Self { english: write(Language::English), korean: Some(write(Language::Korean)) }
    }
}

impl<T: Into<String>> From<T> for Message {
    fn from(english: T) -> Self {
        Self { english: english.into(), korean: None }
    }
}
