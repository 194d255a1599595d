//! What a column's heading suggests that it holds. The cells decide whether it does.

use crate::heading_key;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Field {
    Name,
    LastName,
    /// A number, where more is better.
    Rating,
    Tier,
    Division,
    Points,
    /// A place in an order, where 1 is the best.
    Ranking,
    Roles,
    MoreRoles,
    RefusedRoles,
    Party,
    Apart,
    Avoid,
    Team,
    Role,
    Reserve,
    Playing,
    /// When a form was sent.
    Time,
    /// A tier that is not today's. It is not read.
    PastTier,
}

/// How well a heading fits a field, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum HeadingMatch {
    /// It is the field's heading at this place in the list.
    Whole(usize),
    /// It has one of the field's words, and a word such as `current` or `main`.
    Stressed,
    /// It has one of the field's words, as a form's question does.
    Part,
    /// It is a heading such as `id` or `score`, which often means something else.
    Weak,
}

/// Each field's whole headings with its own name first, then its words, then its weak headings.
/// A heading with words of several fields goes to the first: `Partner's name` is no name.
const HEADINGS: [(Field, &str, &str, &str); 19] = [
    (
        Field::Time,
        "time,timestamp,타임스탬프,submitted at,completion time,제출 시간,응답 시간",
        "",
        "",
    ),
    (
        Field::PastTier,
        "past_tier,peak,최티",
        "peak,highest,previous,last season,best rank,최고,전시즌,지난 시즌",
        "",
    ),
    (
        Field::RefusedRoles,
        "refused_roles",
        "worst role,avoid role,role to avoid,roles to avoid,least preferred,기피 라인,기피 포지션,불가 라인,못하는,못 가는",
        "",
    ),
    (
        Field::Avoid,
        "avoid,기피",
        "avoid,not play with,not want,not to play,not be with,피하고,기피",
        "",
    ),
    (Field::Apart, "apart,다른 팀,분리", "apart,separate,다른 팀", ""),
    (
        Field::Party,
        "party,together,duo,파티,듀오,같은 팀",
        "duo,partner,party,teammate,teammates,friend,buddy,baggage,premade,play with,pair,듀오,파트너,같은 팀,같이",
        "group,그룹",
    ),
    (Field::Role, "pinned_role,고정 포지션", "", ""),
    (Field::Team, "team,pinned team,pin,팀,고정 팀", "", ""),
    (Field::Reserve, "reserve,예비,substitute,sub,waitlist", "", ""),
    (
        Field::Playing,
        "playing,attending,attendance,present,available,active,rsvp,참석,참가,참여,출석",
        "attending,are you playing,are you coming,checked in,참석,참가 여부,참여 여부,출석",
        "status,상태",
    ),
    (
        Field::Division,
        "division,div,단계,디비전",
        "division,div,subrank,sub rank,sub tier,세부 티어,단계",
        "",
    ),
    (Field::Points, "points,lp,rr,league points,포인트", "lp", ""),
    (
        Field::MoreRoles,
        "more_roles,secondary,off role,부포,부,2지망,3지망",
        "second role,second position,second lane,second choice,2nd,third,3rd,secondary,off role,other role,other roles,other position,other positions,sub role,alt role,role 2,role 3,position 2,position 3,pos 2,pref 2,부 포지션,부 라인,부포,2지망,2순위",
        "",
    ),
    (
        Field::Rating,
        "rating,mmr,elo,skill,sr,레이팅,실력,mu",
        "rating,mmr,elo,skill,sr,ability,overall,ovr,how good,레이팅,실력,능력치",
        "score,level,점수,레벨,strength",
    ),
    (
        Field::Tier,
        "tier,rank,티어,현재 티어,현티어,랭크",
        "tier,rank,ranked,ranking,티어,랭크,솔랭",
        "grade,등급,medal",
    ),
    (Field::Ranking, "ranking_from_1,seed,순위,시드", "", ""),
    (
        Field::Roles,
        "roles,role,positions,position,lanes,lane,pos,포지션,역할,라인,primary,main,주포,1지망",
        "role,roles,position,positions,pos,lane,lanes,first choice,포지션,역할,라인,1지망",
        "",
    ),
    (Field::LastName, "last_name,surname,family name,last,lname,성", "last name,surname", ""),
    (
        Field::Name,
        "name,full name,player,player name,first name,given name,first,fname,nickname,nick,summoner,summoner name,riot id,battletag,ign,username,이름,닉네임,소환사명,플레이어,선수,선수명,참가자,성명",
        "name,nickname,username,ign,summoner,riot id,battletag,gamertag,이름,닉네임,닉,소환사,성명,성함",
        "id,아이디,discord,user,member,participant,players,student,handle",
    ),
];
const STRESSES: &str =
    "current,solo,main,primary,preferred,1,your name,full,game,summoner,riot,현재,솔랭,주,롤,게임";
/// A name that is someone else's, or no person's.
const OTHER_NAMES: &str = "team,club,parent,guardian,coach,school,champion,emergency,팀,학교";

impl Field {
    /// The fields that a user may give a column.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        HEADINGS.iter().map(|(field, ..)| *field)
    }

    pub(super) fn name(self) -> &'static str {
        let headings = HEADINGS.iter().find(|(field, ..)| *field == self);
        headings.and_then(|(_, whole, ..)| whole.split(',').next()).unwrap_or_default()
    }
}

pub(super) fn suggested(heading: &str) -> Option<(Field, HeadingMatch)> {
    // A heading may explain its scale, as in `Skill (1 = best, 5 = worst)`.
    let Some((name, legend)) = heading.find(char::is_numeric).map(|at| heading.split_at(at)) else {
        return by_words(heading);
    };
    let (name, before_one) = name.rsplit_once('(').unwrap_or((name, ""));
    match by_words(name) {
        Some((Field::Rating | Field::Tier, fit))
            if is_one_the_best(legend) && !has_scale_words(before_one) =>
        {
            Some((Field::Ranking, fit.min(HeadingMatch::Part)))
        }
        Some((field @ (Field::Rating | Field::Tier), fit)) if has_scale_words(legend) => {
            Some((field, fit.max(HeadingMatch::Part)))
        }
        _ => by_words(heading),
    }
}

const BEST: [&str; 7] = ["best", "highest", "strongest", "top", "최고", "최상", "높"];
const WORST: [&str; 7] = ["worst", "lowest", "weakest", "beginner", "최저", "최하", "낮"];

fn has_scale_words(legend: &str) -> bool {
    let legend = legend.to_lowercase();
    BEST.iter().chain(&WORST).any(|word| legend.contains(word))
}

/// Whether a word for the best follows a 1, with no other number between them.
fn is_one_the_best(legend: &str) -> bool {
    let legend = words(legend);
    let mut after_ones = legend.split(" 1 ").skip(1);
    let meaning = after_ones.find_map(|rest| {
        rest.split(char::is_numeric).next().filter(|meaning| has_scale_words(meaning))
    });
    meaning.is_some_and(|meaning| !WORST.iter().any(|word| meaning.contains(word)))
}

fn by_words(heading: &str) -> Option<(Field, HeadingMatch)> {
    let (key, words) = (heading_key(heading), words(heading));
    let place = |list: &str| {
        list.split(',').position(|known| !key.is_empty() && known.replace([' ', '_'], "") == key)
    };
    let has = |list: &str| {
        list.split(',').filter(|word| !word.is_empty()).any(|word| match word.is_ascii() {
            true => words.contains(&format!(" {word} ")),
            false => key.contains(&word.replace(' ', "")),
        })
    };
    let whole = HEADINGS
        .iter()
        .find_map(|(field, whole, ..)| Some((*field, HeadingMatch::Whole(place(whole)?))));
    let part = || {
        let (field, ..) = HEADINGS.iter().find(|(_, _, words, _)| has(words))?;
        let fit = if has(STRESSES) { HeadingMatch::Stressed } else { HeadingMatch::Part };
        (*field != Field::Name || !has(OTHER_NAMES)).then_some((*field, fit))
    };
    let weak = || {
        HEADINGS
            .iter()
            .find(|(.., weak)| place(weak).is_some())
            .map(|(field, ..)| (*field, HeadingMatch::Weak))
    };
    whole.or_else(part).or_else(weak)
}

/// Whether the text is the heading of some field, and little more.
pub(super) fn is_heading(text: &str) -> bool {
    suggested(text).is_some_and(|(_, fit)| fit != HeadingMatch::Weak)
        && text.split_whitespace().count() <= 2
}

/// Whether a cell, of which only the [`heading_key`] is known, may be a heading.
pub(super) fn may_be_heading(key: &str) -> bool {
    let mut words = HEADINGS.iter().flat_map(|(_, _, words, _)| words.split(','));
    key.len() <= 400
        && (words.any(|word| word.len() > 3 && key.contains(word)) || suggested(key).is_some())
}

pub(super) fn is_tier_heading(text: &str) -> bool {
    matches!(suggested(text), Some((Field::Tier, HeadingMatch::Whole(_))))
}

/// A heading's words in lower case, each between spaces: `playerName2` gives ` player name 2 `.
pub(super) fn words(heading: &str) -> String {
    let (mut words, mut last) = (String::from(" "), ' ');
    for letter in heading.chars().map(|letter| if letter.is_alphanumeric() { letter } else { ' ' })
    {
        let is_new = last.is_lowercase() && letter.is_uppercase()
            || last.is_numeric() != letter.is_numeric();
        if (is_new || letter == ' ') && !words.ends_with(' ') {
            words.push(' ');
        }
        words.extend(letter.to_lowercase().filter(|letter| *letter != ' '));
        last = letter;
    }
    words + " "
}
