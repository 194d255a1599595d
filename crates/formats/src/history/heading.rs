//! What a heading says of a column that belongs to one side of a match.
//!
//! A heading is read as words: `Team 2 Player 1`, `winner_score`, `p3Deck`, `홈팀점수`. It is
//! understood only if every word is, so `winner_age` and `toss_winner` are not.

use std::cmp::Reverse;
use std::sync::LazyLock;

use Family::{Colour, HomeAway, Numbered, Outcome, OwnAndOpponent, Placed};

/// A way to name the sides of a match. Where a file has several, the earlier is preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Family {
    /// `home` and `away`
    HomeAway,
    /// `player1` and `player2`, or `team_a` and `team_b`
    Numbered,
    /// `white` and `black`, `red` and `blue`, and the like
    Colour,
    /// `winner` and `loser`
    Outcome,
    /// `1st`, `2nd` and so on
    Placed,
    /// `player` and `opponent`
    OwnAndOpponent,
}

/// A family, and a place in it from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Side(pub(super) Family, pub(super) u32);

pub(super) const HOME: Side = Side(HomeAway, 1);
pub(super) const AWAY: Side = Side(HomeAway, 2);
pub(super) const WINNER: Side = Side(Outcome, 1);
pub(super) const LOSER: Side = Side(Outcome, 2);
pub(super) const OWN: Side = Side(OwnAndOpponent, 1);
pub(super) const OPPONENT: Side = Side(OwnAndOpponent, 2);

/// The seat of a `partner`. Seats that are named for a role come after it.
pub(super) const PARTNER: u32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Content {
    Name,
    Score,
    Rank,
    Won,
    Character,
}

/// The meaning of one heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Heading {
    pub(super) side: Side,
    /// Which of the side's players, if the heading says.
    pub(super) seat: Option<u32>,
    pub(super) content: Content,
    /// Of two columns with one meaning, the lower is read.
    pub(super) preference: u32,
    /// Whether it names a whole team, as `home_team` does.
    pub(super) is_team: bool,
    /// Whether the heading could mean much else, as `red` or `W1` can, so that its cells decide.
    pub(super) is_vague: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Word {
    Side(Side),
    VagueSide(Side),
    Number(u32),
    Letter(u32),
    Ordinal(u32),
    OrdinalEnding,
    Person,
    Team,
    Seat(u32),
    /// What the column holds, and its preference.
    Content(Content, u32),
    /// The winning side at the start of a heading, and later whether a side won.
    Win,
    /// A word that only changes the preference.
    Form(u32),
}

const WORDS: &[(&str, Word)] = &[
    ("winner winners winning whowon victor 승자 승리자 이긴", Word::Side(WINNER)),
    ("loser losers losing wholost looser 패자 패배자 진사람", Word::Side(LOSER)),
    ("win won 승 승리", Word::Win),
    ("w", Word::VagueSide(WINNER)),
    ("l lose lost loss 패 패배", Word::VagueSide(LOSER)),
    ("home 홈", Word::Side(HOME)),
    ("away visitor visitors visiting guest road 원정 어웨이", Word::Side(AWAY)),
    ("opponent opponents opp against 상대", Word::Side(OPPONENT)),
    ("own my your for", Word::VagueSide(OWN)),
    ("white 백", Word::Side(Side(Colour, 1))),
    ("black 흑", Word::Side(Side(Colour, 2))),
    ("red 레드", Word::VagueSide(Side(Colour, 3))),
    ("blue 블루", Word::VagueSide(Side(Colour, 4))),
    ("yellow", Word::VagueSide(Side(Colour, 5))),
    ("green", Word::VagueSide(Side(Colour, 6))),
    ("orange", Word::VagueSide(Side(Colour, 7))),
    ("radiant challenger left", Word::VagueSide(Side(Colour, 8))),
    ("dire challenged right", Word::VagueSide(Side(Colour, 9))),
    ("east", Word::VagueSide(Side(Colour, 10))),
    ("south", Word::VagueSide(Side(Colour, 11))),
    ("west", Word::VagueSide(Side(Colour, 12))),
    ("north", Word::VagueSide(Side(Colour, 13))),
    ("a", Word::Letter(1)),
    ("b", Word::Letter(2)),
    ("c", Word::Letter(3)),
    ("d", Word::Letter(4)),
    ("one", Word::Number(1)),
    ("two", Word::Number(2)),
    ("three", Word::Number(3)),
    ("four", Word::Number(4)),
    ("first", Word::Ordinal(1)),
    ("second runnerup", Word::Ordinal(2)),
    ("third", Word::Ordinal(3)),
    ("fourth", Word::Ordinal(4)),
    ("fifth", Word::Ordinal(5)),
    ("sixth", Word::Ordinal(6)),
    ("st nd rd th 위 등", Word::OrdinalEnding),
    ("p player players user fighter member competitor 선수 플레이어 참가자 사람", Word::Person),
    ("t team teams side pair 팀", Word::Team),
    ("partner teammate mate 파트너 팀원", Word::Seat(PARTNER)),
    ("offense offence attack attacker front forward striker 공격", Word::Seat(PARTNER + 1)),
    ("defense defence defender back goalie keeper 수비", Word::Seat(PARTNER + 2)),
    ("top 탑", Word::Seat(PARTNER + 3)),
    ("jungle 정글", Word::Seat(PARTNER + 4)),
    ("mid middle 미드", Word::Seat(PARTNER + 5)),
    ("adc bot 원딜", Word::Seat(PARTNER + 6)),
    ("support 서폿", Word::Seat(PARTNER + 7)),
    ("score scores 점수 스코어", Word::Content(Content::Score, 0)),
    ("goals goal runs 득점", Word::Content(Content::Score, 10)),
    ("sets legs frames", Word::Content(Content::Score, 20)),
    ("games rounds", Word::Content(Content::Score, 30)),
    ("points pts vp", Word::Content(Content::Score, 40)),
    ("wins", Word::Content(Content::Score, 50)),
    ("place placement finish rank 순위 등수", Word::Content(Content::Rank, 0)),
    ("result outcome victory 결과 승패", Word::Content(Content::Won, 0)),
    (
        "character char hero champion champ deck commander faction civ race 캐릭터 챔피언 종족",
        Word::Content(Content::Character, 0),
    ),
    ("final total ft fulltime neutral", Word::Form(0)),
    ("id", Word::Form(1)),
    ("name names username nickname 이름 닉네임 명", Word::Form(2)),
];

/// Each spelling in [`WORDS`], the longest first.
static SPELLINGS: LazyLock<Vec<(&str, Word)>> = LazyLock::new(|| {
    let each = WORDS.iter().flat_map(|(all, word)| all.split(' ').map(|one| (one, *word)));
    let mut spellings = Vec::from_iter(each);
    spellings.sort_by_key(|(spelling, _)| Reverse(spelling.len()));
    spellings
});

/// The abbreviations of football's result sheets.
const SHORT_FORMS: [(&str, &str); 6] = [
    ("fthg", "homegoals"),
    ("ftag", "awaygoals"),
    ("hg", "homegoals"),
    ("ag", "awaygoals"),
    ("gf", "goalsfor"),
    ("ga", "goalsagainst"),
];

const MOST_WORDS: usize = 6;
const HIGHEST_NUMBER: u32 = 250;

impl Heading {
    /// The meaning of a [`heading_key`](crate::heading_key).
    pub(super) fn of(key: &str) -> Option<Self> {
        let key = SHORT_FORMS.iter().find(|form| form.0 == key).map_or(key, |form| form.1);
        let mut words = Vec::new();
        split(key, &mut words).then(|| Self::of_words(&words))?
    }

    fn of_words(words: &[Word]) -> Option<Self> {
        let mut part = Self {
            side: OWN,
            seat: None,
            content: Content::Name,
            preference: 0,
            is_team: false,
            is_vague: true,
        };
        let (mut side, mut numbers) = (None, Vec::new());
        let has_person = words.contains(&Word::Person);
        for (at, word) in words.iter().enumerate() {
            let before = at.checked_sub(1).map(|before| words[before]);
            let mut named = None;
            match *word {
                Word::Win if at == 0 => named = Some(WINNER),
                // `sets won` are a score.
                Word::Win if part.content == Content::Score => {}
                Word::Win => part.hold(Content::Won)?,
                Word::Side(WINNER) if side.is_some() => part.hold(Content::Won)?,
                Word::Side(own) => (named, part.is_vague) = (Some(own), false),
                Word::VagueSide(own) => named = Some(own),
                Word::Letter(_) if matches!(before, Some(Word::Letter(_))) => return None,
                Word::Number(number) if words.get(at + 1) == Some(&Word::OrdinalEnding) => {
                    named = Some(Side(Placed, number));
                }
                Word::OrdinalEnding if matches!(before, Some(Word::Number(_))) => {}
                Word::OrdinalEnding => return None,
                // The team's number comes first, wherever it stands.
                Word::Number(n) | Word::Letter(n) if before == Some(Word::Team) => {
                    numbers.insert(0, n);
                }
                Word::Number(n) | Word::Letter(n) => numbers.push(n),
                Word::Ordinal(n) if has_person || words.contains(&Word::Team) => numbers.push(n),
                Word::Ordinal(n) => named = Some(Side(Placed, n)),
                Word::Person | Word::Team => {
                    (part.is_team, part.is_vague) = (*word == Word::Team, false);
                }
                Word::Seat(seat) => (part.seat, part.is_team) = (Some(seat), false),
                Word::Content(content, preference) => {
                    part.hold(content)?;
                    part.preference += preference;
                }
                Word::Form(preference) => part.preference += preference,
            }
            if named.is_some_and(|named| side.replace(named).is_some()) {
                return None;
            }
        }
        let mut numbers = numbers.into_iter();
        part.side = side.or_else(|| Some(Side(Numbered, numbers.next()?))).unwrap_or(OWN);
        part.is_vague |= part.seat.is_some_and(|seat| seat > PARTNER);
        if let Some(number) = numbers.next() {
            part.seat = Some(number + part.seat.map_or(0, |seat| seat * 1000));
            part.is_team = false;
        }
        if part.content == Content::Name {
            part.preference += if part.is_team { 20 } else { 10 * u32::from(!has_person) };
        }
        let is_missing = words.iter().all(|word| matches!(word, Word::Form(0 | 1)));
        (numbers.next().is_none() && !is_missing).then_some(part)
    }

    fn hold(&mut self, content: Content) -> Option<()> {
        (std::mem::replace(&mut self.content, content) == Content::Name).then_some(())
    }
}

/// Adds the words that make up `key`, trying the longest first. False if there are no such words.
fn split(key: &str, words: &mut Vec<Word>) -> bool {
    if key.is_empty() || words.len() == MOST_WORDS {
        return key.is_empty();
    }
    let is_digit = |letter: char| letter.is_ascii_digit();
    let digits = key.len() - key.trim_start_matches(is_digit).len();
    let number = key[..digits].parse().ok().filter(|number| *number <= HIGHEST_NUMBER);
    let spelled = SPELLINGS.iter().filter(|(spelling, _)| match key.strip_prefix(spelling) {
        Some(rest) if matches!(*spelling, "p" | "t") => rest.starts_with(is_digit),
        rest => rest.is_some(),
    });
    let number = number.map(|number| (digits, Word::Number(number)));
    let mut starts =
        number.into_iter().chain(spelled.map(|(spelling, word)| (spelling.len(), *word)));
    starts.any(|(length, word)| {
        words.push(word);
        split(&key[length..], words) || words.pop().is_none()
    })
}
