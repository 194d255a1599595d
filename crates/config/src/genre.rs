//! Commented configs to start from.

/// A kind of game, and a config that suits it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Genre {
    /// Its name on the command line.
    pub name: &'static str,
    /// What it sets up.
    pub about: &'static str,
    /// The config, as commented TOML.
    pub text: &'static str,
}

macro_rules! genre {
    ($name:literal, $about:literal) => {
        Genre {
            name: $name,
            about: $about,
            text: include_str!(concat!("../genres/", $name, ".toml")),
        }
    };
}

impl Genre {
    /// Every genre.
    pub const ALL: &[Self] = &[
        genre!("shooter", "ranked and casual 5v5"),
        genre!("moba", "ranked and casual 5v5 with five roles"),
        genre!("duel", "ranked and casual 1v1: fighting, card and strategy games"),
        genre!("battle-royale", "twenty squads of three, and sixty solo players"),
        genre!("racing", "a free-for-all of up to eight"),
        genre!("co-op", "one team of a tank, a healer and three damage dealers"),
        genre!("asymmetric", "one hunter against four survivors"),
        genre!("mobile", "1v1 against stored opponents, for a game with few players online"),
    ];
}
