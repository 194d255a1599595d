//! The vocabulary of rosters, as data: `words.toml`, and whatever a user adds to it.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use evenmatch_terms::{Fault, MAX_MAGNITUDE, Name, Points, is_sane};
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

/// The built-in vocabulary. A user's own has the same shape.
const BUILT_IN_WORDS: &str = include_str!("words.toml");

const MAX_WORDS_BYTES: usize = 64 << 10;
const MAX_GAMES: usize = 10;
const MAX_TIERS: usize = 200;
const MAX_DIVISIONS: u32 = 10;

/// What the words of one of the file's lists do in a line. A word in two lists is of the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Keyword {
    Unranked,
    AnyRole,
    NameLabels,
    FirstChoice,
    SecondChoice,
    Also,
    Not,
    Except,
    Cannot,
    Past,
    Coming,
    NotComing,
    Remarks,
    Partner,
    Reserve,
    Fillers,
    // The rest mean something only in their place.
    Endings,
    Comments,
    Personal,
    Offers,
    Only,
    MayBeLeaving,
    Points,
    Age,
    AlsoNames,
    Titles,
    Sample,
    Joined,
    Left,
}

/// Once parsed, every word but the lobby's phrases is held as its [`key`].
#[derive(Clone, Debug, Default, Deserialize)]
pub(super) struct Words {
    #[serde(default)]
    pub(super) tiers: BTreeMap<Name, Vec<String>>,
    #[serde(default)]
    pub(super) roles: BTreeMap<Name, Vec<String>>,
    #[serde(default)]
    games: BTreeMap<Name, Game>,
    #[serde(flatten)]
    lists: BTreeMap<Keyword, Vec<String>>,
    /// The lists that each word is in. A tier of any game is here too, perhaps in none.
    #[serde(skip)]
    pub(super) keywords: BTreeMap<String, Vec<Keyword>>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct Game {
    /// Games are tried on a roster from the lowest up, so a user's own come first.
    order: u32,
    pub(super) title: Option<Name>,
    pub(super) korean_title: Option<Name>,
    /// One team's seats.
    pub(super) roles: Vec<Name>,
    /// The players in a team, for a game with no fixed seats.
    pub(super) team_size: Option<usize>,
    /// Roles that players name, but that have no fixed seats.
    pub(super) other_roles: Vec<Name>,
    /// The teams get seats for `other_roles` in the numbers that the roster has players for.
    pub(super) shares_roles: bool,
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
    pub(super) fn with(own: Option<&str>) -> Result<Arc<Self>, Fault> {
        static BUILT_IN: LazyLock<Result<Arc<Words>, Fault>> =
            LazyLock::new(|| Words::parse(BUILT_IN_WORDS).map(Words::indexed));
        let built_in = BUILT_IN.clone()?;
        let Some(own) = own.map(Self::parse).transpose()? else { return Ok(built_in) };
        let mut words = Arc::unwrap_or_clone(built_in);
        for (keyword, more) in own.lists {
            words.lists.entry(keyword).or_default().extend(more);
        }
        for (known, added) in [(&mut words.tiers, own.tiers), (&mut words.roles, own.roles)] {
            added.into_iter().for_each(|(name, more)| known.entry(name).or_default().extend(more));
        }
        words.games.extend(own.games);
        Ok(words.indexed())
    }

    fn indexed(mut self) -> Arc<Self> {
        self.keywords =
            self.tiers.values().flatten().map(|word| (word.clone(), Vec::new())).collect();
        for (keyword, list) in &self.lists {
            list.iter()
                .for_each(|word| self.keywords.entry(word.clone()).or_default().push(*keyword));
        }
        Arc::new(self)
    }

    pub(super) fn list(&self, keyword: Keyword) -> &[String] {
        self.lists.get(&keyword).map_or(&[], Vec::as_slice)
    }

    /// Whether the word is in this list.
    pub(super) fn is(&self, keyword: Keyword, word: &str) -> bool {
        self.keywords.get(&key(word)).is_some_and(|keywords| keywords.contains(&keyword))
    }

    /// Every game, in the order in which to try them on a roster.
    pub(super) fn games(&self) -> Vec<(&Name, &Game)> {
        let mut games: Vec<_> = self.games.iter().collect();
        games.sort_by_key(|(_, game)| game.order);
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
        let Self { lists, tiers, roles, .. } = &mut words;
        for (name, spellings) in tiers.iter_mut().chain(roles.iter_mut()) {
            spellings.push(name.to_string());
        }
        let keyed = lists
            .iter_mut()
            .filter(|(keyword, _)| !matches!(keyword, Keyword::Joined | Keyword::Left));
        let keyed = keyed.map(|(_, list)| list).chain(tiers.values_mut()).chain(roles.values_mut());
        keyed.flatten().for_each(|word| *word = key(word));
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

    /// The same tiers, with roles that a sheet names and no game has.
    pub(super) fn with_roles(&self, other_roles: Vec<Name>) -> Self {
        Self { roles: Vec::new(), other_roles, shares_roles: true, ..self.clone() }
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
    if word.is_ascii() {
        return word.replace([' ', '\t', '_'], "").to_ascii_lowercase();
    }
    let letters = word.nfkc().map(|letter| if letter == '’' { '\'' } else { letter });
    let letters = letters.filter(|letter| !letter.is_whitespace() && *letter != '_');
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

/// The ASCII twin of a full-width sign or digit.
pub(super) fn narrow(letter: char) -> char {
    match letter {
        '！'..='～' => char::from_u32(u32::from(letter) - 0xFEE0).unwrap_or(letter),
        _ => letter,
    }
}
