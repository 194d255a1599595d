//! Which column holds what, under the names that people give them.

use std::collections::BTreeMap;

use evenmatch_terms::{Fault, Name};

use crate::error::{listed, quoted};
use crate::{ReadError, Table, heading_key};

/// Each field, and its other names from the likeliest to the least.
const FIELDS: &[(&str, &str)] = &[
    (
        "match",
        "match_id game_id game match_no game_no match_number game_number race_id race 경기 경기id 경기번호 매치 매치id 매치번호 게임 게임id 게임번호",
    ),
    ("date", "match_date game_date tourney_date 날짜 일자 경기일 경기일자 경기날짜"),
    (
        "time",
        "timestamp datetime played_at started_at start_time ended_at end_time created_at when 일시 경기일시 시각 시간",
    ),
    (
        "player",
        "player_id user_id account_id player_name username user nickname nick name summoner driver 플레이어 플레이어id 선수 선수명 선수이름 닉네임 이름 아이디 유저 소환사 소환사명 참가자",
    ),
    ("team", "team_id team_no team_name side 팀 팀번호 팀명 팀이름 진영"),
    ("rank", "place placement finish standing 순위 등수 등위 랭크 position"),
    ("score", "team_score points goals 점수 스코어 득점 팀점수"),
    ("role", "lane position 역할 역할군 포지션 라인"),
    ("party", "party_id premade 파티 듀오"),
    ("home", "is_home home_team home_player home_name 홈 홈팀 홈여부"),
    ("played", "share_played share 출전비율 참여율"),
    ("left", "quit leaver abandoned 탈주 이탈"),
    ("fixed_rating", "bot_rating 고정레이팅"),
    ("winner", "winner_id winner_name winning_team 승자 승리자 승리팀 이긴사람"),
    ("loser", "loser_id loser_name losing_team 패자 패배자 패배팀 진사람"),
    ("winner_score", "winner_points winner_goals 승자점수"),
    ("loser_score", "loser_points loser_goals 패자점수"),
    ("draw", "is_draw tie tied 무승부"),
    ("away", "away_team away_player away_name visitor 원정 원정팀 어웨이"),
    ("home_score", "home_goals home_points fthg 홈점수 홈득점 홈팀점수"),
    ("away_score", "away_goals away_points ftag 원정점수 원정득점 원정팀점수"),
    ("neutral", "is_neutral 중립"),
    ("player_a", "player1 team_a team1 white p1 선수1 플레이어1 팀1"),
    ("player_b", "player2 team_b team2 black p2 선수2 플레이어2 팀2"),
    ("score_a", "score1 player1_score team1_score 점수1"),
    ("score_b", "score2 player2_score team2_score 점수2"),
    ("result", "outcome win won is_winner ftr 결과 승패 승리 승리여부"),
];

/// Whether a heading's key is one of a history's.
pub(super) fn known(mapped: &BTreeMap<String, String>) -> impl Fn(&str) -> bool {
    let usual = FIELDS.iter().flat_map(|(field, _)| names(field)).map(heading_key);
    let keys: Vec<_> = usual.chain(mapped.values().map(|heading| heading_key(heading))).collect();
    move |key| keys.iter().any(|known| known == key)
}

fn names(field: &'static str) -> impl Iterator<Item = &'static str> {
    let others = FIELDS.iter().filter(move |entry| entry.0 == field);
    [field].into_iter().chain(others.flat_map(|entry| entry.1.split(' ')))
}

/// Hands out a table's columns, each at most once.
pub(super) struct Columns<'a> {
    table: &'a Table,
    /// The user's own choices. `None` means that the field is not to be read.
    mapped: BTreeMap<&'a str, Option<usize>>,
    taken: Vec<bool>,
}

impl<'a> Columns<'a> {
    pub(super) fn new(
        table: &'a Table,
        choices: &'a BTreeMap<String, String>,
    ) -> Result<Self, ReadError> {
        let mut mapped = BTreeMap::new();
        for (field, heading) in choices {
            if stat_name(field).is_none() && FIELDS.iter().all(|(known, _)| known != field) {
                let fault = Fault::new(format!("a history has no field {}", quoted(field)));
                return Err(table.fault(fault.suggest(field, FIELDS.iter().map(|entry| entry.0))));
            }
            let column =
                if heading.is_empty() { None } else { table.column([heading.as_str()])? };
            if column.is_none() && !heading.is_empty() {
                let fault = Fault::new(format!("there is no column {}", quoted(heading)));
                let headings = table.headings().iter().map(String::as_str);
                return Err(table.fault(fault.suggest(heading, headings)));
            }
            mapped.insert(field.as_str(), column);
        }
        Ok(Self { table, mapped, taken: vec![false; table.headings().len()] })
    }

    pub(super) fn has(&self, field: &'static str) -> bool {
        self.find(field) != Ok(None)
    }

    /// Whether the field has a column, other than one that it has only by being named `name`.
    pub(super) fn has_besides(&self, field: &'static str, name: &str) -> bool {
        self.is_mapped(field) || (self.has(field) && self.find(field) != self.table.column([name]))
    }

    pub(super) fn is_mapped(&self, field: &str) -> bool {
        self.mapped.get(field).is_some_and(Option::is_some)
    }

    pub(super) fn take(&mut self, field: &'static str) -> Result<Option<usize>, ReadError> {
        let column = self.find(field)?;
        column.into_iter().for_each(|column| self.taken[column] = true);
        Ok(column)
    }

    pub(super) fn require(&mut self, field: &'static str) -> Result<usize, ReadError> {
        self.take(field)?.ok_or_else(|| self.missing(field))
    }

    pub(super) fn missing(&self, field: &str) -> ReadError {
        let headings = listed(self.table.headings().iter().map(String::as_str));
        self.table
            .error(format!("there is no `{field}` column among {headings}"))
            .help(format!("name it with --column {field}=HEADING"))
    }

    /// Every `stat_*` column, with the stat's name.
    pub(super) fn take_stats(&mut self) -> Result<Vec<(Name, usize)>, ReadError> {
        let mut stats = BTreeMap::new();
        for (column, heading) in self.table.headings().iter().enumerate() {
            if let Some(name) = stat_name(heading).filter(|_| self.is_free(column)) {
                self.table.column([heading.as_str()])?;
                stats.insert(name, Some(column));
            }
        }
        stats.extend(self.mapped.iter().filter_map(|(field, at)| Some((stat_name(field)?, *at))));
        let stats: Vec<_> = stats.into_iter().filter_map(|(name, at)| Some((name, at?))).collect();
        stats.iter().for_each(|(_, column)| self.taken[*column] = true);
        Ok(stats)
    }

    /// A note of the columns that nothing took.
    pub(super) fn unread(&self) -> Option<String> {
        let headings = self.table.headings().iter().zip(&self.taken);
        let unread = headings.filter(|(heading, taken)| !**taken && !heading.is_empty());
        let unread = listed(unread.map(|(heading, _)| heading.as_str()));
        (!unread.is_empty()).then(|| format!("columns not read: {unread}"))
    }

    fn find(&self, field: &'static str) -> Result<Option<usize>, ReadError> {
        if let Some(column) = self.mapped.get(field) {
            return Ok(*column);
        }
        for name in names(field) {
            if let Some(column) = self.table.column([name])?.filter(|at| self.is_free(*at)) {
                return Ok(Some(column));
            }
        }
        Ok(None)
    }

    fn is_free(&self, column: usize) -> bool {
        !self.taken[column] && !self.mapped.values().any(|mapped| *mapped == Some(column))
    }
}

/// `Stat Kills` and `stats_kills` give `kills`. `status` is no stat.
fn stat_name(heading: &str) -> Option<Name> {
    let heading = heading.to_lowercase();
    let (prefix, name) = heading.split_once(['_', ' ', '.', '-', ':'])?;
    let is_stat = matches!(prefix, "stat" | "stats" | "스탯");
    Name::new(&name.trim().replace([' ', '-'], "_")).ok().filter(|_| is_stat)
}
