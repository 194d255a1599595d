//! The vocabulary of rosters, as data: `words.toml`, and whatever a user adds to it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use evenmatch_terms::{Fault, MAX_MAGNITUDE, Name, Points, is_sane};
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

/// The built-in vocabulary. A user's own has the same shape.
pub const BUILT_IN_WORDS: &str = include_str!("words.toml");

const MAX_WORDS_BYTES: usize = 64 << 10;
const MAX_GAMES: usize = 10;
const MAX_TIERS: usize = 200;
const MAX_DIVISIONS: u32 = 10;

/// Once parsed, every word but the lobby's phrases is held as its [`key`].
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct Words {
    pub(super) unranked: Vec<String>,
    pub(super) any_role: Vec<String>,
    pub(super) points: Vec<String>,
    pub(super) fillers: Vec<String>,
    pub(super) reserve: Vec<String>,
    pub(super) sample: Vec<String>,
    pub(super) joined: Vec<String>,
    pub(super) left: Vec<String>,
    pub(super) tiers: BTreeMap<Name, Vec<String>>,
    pub(super) roles: BTreeMap<Name, Vec<String>>,
    games: BTreeMap<Name, Game>,
    /// The games that a user added, which are tried first.
    #[serde(skip)]
    own_games: Vec<Name>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct Game {
    pub(super) title: Option<Name>,
    pub(super) korean_title: Option<Name>,
    /// One team's seats.
    pub(super) roles: Vec<Name>,
    /// Roles that players name, but that have no fixed seats.
    pub(super) other_roles: Vec<Name>,
    pub(super) korean_roles: BTreeMap<Name, Name>,
    /// A sign-up line may give one tier for each role, in order.
    pub(super) tier_per_role: bool,
    pub(super) tiers: BTreeMap<Name, Points>,
    pub(super) divisions: u32,
    pub(super) division_step: Points,
    /// Division 1 is the lowest.
    pub(super) counts_up: bool,
    /// Tiers with no divisions. Their points all count from the lowest of them.
    pub(super) undivided: Vec<Name>,
}

impl Words {
    /// The built-in words, with those of the TOML text `own`.
    pub(super) fn with(own: Option<&str>) -> Result<Self, Fault> {
        static BUILT_IN: LazyLock<Result<Words, Fault>> =
            LazyLock::new(|| Words::parse(BUILT_IN_WORDS));
        let mut words = BUILT_IN.clone()?;
        let Some(own) = own.map(Self::parse).transpose()? else { return Ok(words) };
        words.unranked.extend(own.unranked);
        words.any_role.extend(own.any_role);
        words.points.extend(own.points);
        words.fillers.extend(own.fillers);
        words.reserve.extend(own.reserve);
        words.sample.extend(own.sample);
        words.joined.extend(own.joined);
        words.left.extend(own.left);
        for (known, added) in [(&mut words.tiers, own.tiers), (&mut words.roles, own.roles)] {
            added.into_iter().for_each(|(name, more)| known.entry(name).or_default().extend(more));
        }
        words.own_games = own.games.keys().cloned().collect();
        words.games.extend(own.games);
        Ok(words)
    }

    /// Every game, in the order in which to try them on a roster.
    pub(super) fn games(&self) -> Vec<(&Name, &Game)> {
        let mut games: Vec<_> = self.games.iter().collect();
        games.sort_by_key(|(name, _)| !self.own_games.contains(name));
        games
    }

    /// The game of this name or title.
    pub(super) fn game(&self, asked: &str) -> Option<(&Name, &Game)> {
        self.games.iter().find(|(name, game)| {
            let names = game.title.iter().chain(&game.korean_title).chain([*name]);
            names.into_iter().any(|name| key(name) == key(asked))
        })
    }

    fn parse(text: &str) -> Result<Self, Fault> {
        if text.len() > MAX_WORDS_BYTES {
            return Err(Fault::at(
                "words",
                format!("is over the limit of {MAX_WORDS_BYTES} bytes"),
            ));
        }
        let mut words: Self = toml::from_str(text).map_err(|error: toml::de::Error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            Fault::at("words", format!("line {}: {}", before.split('\n').count(), error.message()))
        })?;
        if words.games.len() > MAX_GAMES {
            return Err(Fault::at("words", format!("has more than {MAX_GAMES} games")));
        }
        for (name, game) in &words.games {
            game.check().map_err(|fault| fault.within(name).within("games").within("words"))?;
        }
        let Self { unranked, any_role, points, fillers, reserve, sample, tiers, roles, .. } =
            &mut words;
        for (name, spellings) in tiers.iter_mut().chain(roles.iter_mut()) {
            spellings.push(name.to_string());
        }
        let lists = [unranked, any_role, points, fillers, reserve, sample]
            .into_iter()
            .chain(tiers.values_mut())
            .chain(roles.values_mut());
        lists.flatten().for_each(|word| *word = key(word));
        Ok(words)
    }
}

impl Game {
    /// The same roles, with a user's own table of tiers.
    pub(super) fn with_tiers(&self, tiers: &BTreeMap<Name, Points>) -> Result<Self, Fault> {
        let (title, korean_title) = (None, None);
        let game = Self { title, korean_title, tiers: tiers.clone(), divisions: 0, ..self.clone() };
        game.check().map(|()| Self { undivided: Vec::new(), ..game })
    }

    fn check(&self) -> Result<(), Fault> {
        if self.tiers.len() > MAX_TIERS {
            Err(Fault::at("tiers", format!("a game has at most {MAX_TIERS}")))
        } else if self.divisions > MAX_DIVISIONS {
            Err(Fault::at("divisions", format!("a tier has at most {MAX_DIVISIONS}")))
        } else if !self.tiers.values().chain([&self.division_step]).all(|rating| is_sane(*rating)) {
            Err(Fault::at("tiers", format!("a rating is a number within ±{MAX_MAGNITUDE}")))
        } else if self.divisions > 1 && self.division_step <= 0.0 {
            Err(Fault::at("division_step", "say how many rating points a division is worth"))
        } else {
            Ok(())
        }
    }
}

/// A word without its case, width, spaces and underscores.
pub(super) fn key(word: &str) -> String {
    let letters = word.nfkc().filter(|letter| !letter.is_whitespace() && *letter != '_');
    letters.flat_map(char::to_lowercase).collect()
}

/// Text as a person sees it: composed, with plain spaces, and with no marks that hide in it or
/// reorder what follows it.
pub(super) fn visible(text: &str) -> String {
    let is_hidden = |letter: &char| {
        matches!(letter, '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{FEFF}')
            || matches!(letter, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    let plain =
        |letter: char| if letter.is_whitespace() && !letter.is_control() { ' ' } else { letter };
    let text: String = text.chars().filter(|letter| !is_hidden(letter)).map(plain).nfc().collect();
    text.trim().into()
}
