//! Which column holds what, under the names that people give them.

use std::collections::BTreeMap;

use evenmatch_terms::{Fault, Name};

use super::heading::{Content, Heading};
use super::sample::{Sample, is_numeric};
use crate::error::{listed, quoted};
use crate::{ReadError, Table, heading_key};

/// Each field that belongs to no one side, and its other names from the likeliest to the least.
const FIELDS: &[(&str, &str)] = &[
    (
        "match",
        "match_id game_id game match_no game_no match_number game_number race_id race play_id 경기 경기id 경기번호 매치 매치id 매치번호 게임 게임id 게임번호",
    ),
    (
        "date",
        "match_date game_date tourney_date date_played played_on 날짜 일자 경기일 경기일자 경기날짜",
    ),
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
    ("score", "team_score final_score scores points goals score_ft sets 점수 스코어 득점 팀점수"),
    ("role", "lane position 역할 역할군 포지션 라인"),
    ("character", "hero champion deck commander agent 캐릭터 챔피언 영웅"),
    ("party", "party_id premade 파티 듀오"),
    ("home", "is_home home_team home_player home_name 홈 홈팀 홈여부"),
    ("played", "share_played share 출전비율 참여율"),
    ("left", "quit leaver abandoned 탈주 이탈"),
    ("joined", "joined_late backfill 중도참여"),
    ("fixed_rating", "bot_rating 고정레이팅"),
    (
        "winner",
        "winner_id winner_name winning_team winning_player winning_side winner_team winners who_won won_by match_winner game_winner victor 승자 승리자 승리팀 이긴사람",
    ),
    ("draw", "is_draw tie tied 무승부"),
    ("neutral", "is_neutral 중립"),
    (
        "result",
        "outcome win won victory is_winner is_win win_loss wl ftr res 결과 승패 승리 승리여부",
    ),
    ("status", "match_status game_status 상태"),
    ("cancelled", "canceled void voided deleted is_deleted 취소"),
    ("ignore", ""),
];

/// Whether a heading's key is one of a history's.
pub(super) fn known(mapped: &[(String, String)]) -> impl Fn(&str) -> bool {
    let usual = FIELDS.iter().flat_map(|(field, _)| names(field)).map(heading_key);
    let keys: Vec<_> = usual.chain(mapped.iter().map(|(_, name)| heading_key(name))).collect();
    // `p17` is far more often a player than a heading.
    let is_id = |key: &str| key.strip_prefix('p').and_then(|n| n.parse::<u32>().ok()) > Some(2);
    // `games_1_winner` is what wraps a JSON list, and not a column of it.
    let is_plain =
        |part: Heading| !part.is_vague && (part.content == Content::Name || part.seat.is_none());
    move |key| {
        keys.iter().any(|known| known == key)
            || (!is_id(key) && Heading::of(key).is_some_and(is_plain))
    }
}

/// Whether a heading is one of the field's own names.
pub(super) fn is_name_of(field: &'static str, heading: &str) -> bool {
    let key = heading_key(heading);
    names(field).any(|name| heading_key(name) == key)
}

fn names(field: &'static str) -> impl Iterator<Item = &'static str> {
    let others = FIELDS.iter().filter(move |entry| entry.0 == field);
    [field].into_iter().chain(others.flat_map(|entry| entry.1.split_whitespace()))
}

/// Hands out a table's columns, each at most once, and keeps account of them.
pub(super) struct Columns<'a> {
    pub(super) table: &'a Table,
    pub(super) sample: &'a Sample,
    /// The user's own choices. `None` means that the field is not to be read.
    pub(super) mapped: Vec<(&'a str, Option<usize>)>,
    /// What each column is read as. That is empty for a side's columns, which are described separately.
    taken: Vec<Option<String>>,
}

impl<'a> Columns<'a> {
    pub(super) fn new(
        table: &'a Table,
        sample: &'a Sample,
        choices: &'a [(String, String)],
    ) -> Result<Self, ReadError> {
        let mut mapped = Vec::new();
        for (field, heading) in choices {
            let fields = FIELDS.iter().map(|entry| entry.0);
            let is_known = fields.clone().any(|known| known == field)
                || stat_name(field).is_some()
                || Heading::of(&heading_key(field)).is_some();
            if !is_known {
                let fault = Fault::new(format!("a history has no field {}", quoted(field)));
                let of_sides = ["loser", "away", "player_a", "player_b", "score_a", "score_b"];
                return Err(table.fault(fault.suggest(field, fields.chain(of_sides))));
            }
            let column =
                if heading.is_empty() { None } else { table.column([heading.as_str()])? };
            if column.is_none() && !heading.is_empty() {
                let fault = Fault::new(format!("there is no column {}", quoted(heading)));
                let headings = table.headings().iter().map(String::as_str);
                return Err(table.fault(fault.suggest(heading, headings)));
            }
            mapped.push((field.as_str(), column));
        }
        Ok(Self { table, sample, mapped, taken: vec![None; table.headings().len()] })
    }

    pub(super) fn heading(&self, column: usize) -> &'a str {
        &self.table.headings()[column]
    }

    /// The columns that have this one's heading, itself among them.
    pub(super) fn repeats_of(&self, column: usize) -> Vec<usize> {
        let headings = self.table.headings();
        (0..headings.len()).filter(|at| headings[*at] == headings[column]).collect()
    }

    pub(super) fn has(&self, field: &'static str) -> bool {
        self.find(field) != Ok(None)
    }

    /// Whether the field has a column, other than one that it has only by being named `name`.
    pub(super) fn has_besides(&self, field: &'static str, name: &str) -> bool {
        self.is_mapped(field) || (self.has(field) && self.find(field) != self.table.column([name]))
    }

    /// Whether the field has a column that nothing has taken.
    pub(super) fn has_unread(&self, field: &'static str) -> bool {
        matches!(self.find(field), Ok(Some(column)) if self.taken[column].is_none())
    }

    pub(super) fn is_mapped(&self, field: &str) -> bool {
        !self.mapped_to(field).is_empty()
    }

    pub(super) fn is_left_out(&self, field: &str) -> bool {
        self.mapped.contains(&(field, None))
    }

    pub(super) fn mapped_to(&self, field: &str) -> Vec<usize> {
        self.mapped.iter().filter(|own| own.0 == field).filter_map(|own| own.1).collect()
    }

    /// The field's column, without taking it.
    pub(super) fn find(&self, field: &'static str) -> Result<Option<usize>, ReadError> {
        if let Some((_, column)) = self.mapped.iter().find(|own| own.0 == field) {
            return Ok(*column);
        }
        for name in names(field) {
            if let Some(column) = self.table.column([name])?.filter(|at| self.is_free(*at)) {
                return Ok(Some(column));
            }
        }
        Ok(None)
    }

    pub(super) fn take(&mut self, field: &'static str) -> Result<Option<usize>, ReadError> {
        let column = self.find(field)?;
        column.into_iter().for_each(|column| self.read_as(column, field));
        Ok(column)
    }

    /// Takes a column that the user chose, or whose cells mostly pass the test.
    pub(super) fn take_if(
        &mut self,
        field: &'static str,
        test: impl Fn(&str) -> bool,
    ) -> Result<Option<usize>, ReadError> {
        let fits = |at| self.sample.is_empty(at) || self.sample.mostly(at, &test);
        let fits = self.is_mapped(field) || self.find(field)?.is_some_and(fits);
        if fits { self.take(field) } else { Ok(None) }
    }

    pub(super) fn read_as(&mut self, column: usize, field: &str) {
        self.taken[column] = Some(field.into());
    }

    pub(super) fn require(&mut self, field: &'static str) -> Result<usize, ReadError> {
        self.take(field)?.ok_or_else(|| self.missing(field))
    }

    pub(super) fn missing(&self, field: &str) -> ReadError {
        let headings = listed(self.table.headings().iter().map(String::as_str));
        let error = self.table.error(format!("there is no `{field}` column among {headings}"));
        let mut first_row = self.table.headings().iter().enumerate();
        let is_data = first_row.any(|(at, heading)| {
            is_numeric(heading) || self.sample.cells(at).any(|cell| cell == heading)
        });
        error.help(match is_data && self.table.has_header() {
            true => "if the file has no header, add one, or name the columns by their numbers, as in --column winner=1 --column loser=2".into(),
            false => format!("name it with --column {field}=HEADING"),
        })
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
        stats.iter().for_each(|(name, column)| self.read_as(*column, &format!("stat_{name}")));
        Ok(stats)
    }

    /// Whether nothing has taken the column, and the user has said nothing of it.
    pub(super) fn is_free(&self, column: usize) -> bool {
        self.taken[column].is_none() && self.mapped.iter().all(|own| own.1 != Some(column))
    }

    pub(super) fn free(&self) -> Vec<usize> {
        (0..self.taken.len()).filter(|column| self.is_free(*column)).collect()
    }

    /// Refuses a choice of the user's that the reading had no use for.
    pub(super) fn check_choices(&self) -> Result<(), ReadError> {
        for (field, column) in self.mapped.iter().filter(|own| own.0 != "ignore") {
            if let Some(column) = column.filter(|column| self.taken[*column].is_none()) {
                let cause =
                    format!("it cannot be read as `{field}` beside this table's other columns");
                return Err(self.table.error(cause).in_column(self.heading(column)));
            }
        }
        Ok(())
    }

    /// The fields in the table's order, as in: match, player from `Who`, rank.
    pub(super) fn fields(&self) -> String {
        let described =
            self.taken.iter().zip(self.table.headings()).filter_map(|(field, heading)| {
                Some(match field.as_deref().filter(|field| !field.is_empty())? {
                    field if heading_key(field) == heading_key(heading) => field.into(),
                    field => format!("{field} from {}", quoted(heading)),
                })
            });
        described.collect::<Vec<String>>().join(", ")
    }

    /// A note of the columns that nothing took.
    pub(super) fn unread(&self) -> Option<String> {
        let unread = self.free().into_iter().map(|column| self.heading(column));
        let unread = listed(unread.filter(|heading| !heading.is_empty()));
        (!unread.is_empty()).then(|| format!("columns not read: {unread}"))
    }
}

/// `Stat Kills` and `stats_kills` give `kills`. `status` is no stat.
fn stat_name(heading: &str) -> Option<Name> {
    let heading = heading.to_lowercase();
    let (prefix, name) = heading.split_once(['_', ' ', '.', '-', ':'])?;
    let is_stat = matches!(prefix, "stat" | "stats" | "스탯");
    Name::new(&name.trim().replace([' ', '-'], "_")).ok().filter(|_| is_stat)
}
