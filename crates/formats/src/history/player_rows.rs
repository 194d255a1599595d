//! A table with one row for each player of each match.

use evenmatch_terms::{MAX_PLAYERS, MatchResult, Name, PlayerId, PlayerResult, TeamResult};
use unicode_normalization::UnicodeNormalization;

use super::columns::{Columns, is_name_of};
use super::look_alikes::look_alike;
use super::names::Names;
use super::outcome::{self, LOST, UNRANKED, WON};
use super::partial_match::{
    PartialMatch, Skip, listed_twice, optional, required, too_many_players,
};
use super::sample::Sample;
use crate::error::quoted;
use crate::table::{flag, is_missing};
use crate::{ReadError, Row, heading_key};

/// Spellings of roles beyond this many are taken as they are.
const MOST_ROLES_FOLDED: usize = 64;
/// The rank of a team that did not finish, until the others' places are known.
const UNFINISHED: u32 = UNRANKED - 1;

pub(super) struct PlayerRows {
    pub(super) player: usize,
    pub(super) team: Option<usize>,
    pub(super) rank: Option<(usize, RankForm)>,
    score: Option<usize>,
    home: Option<usize>,
    role: Option<usize>,
    character: Option<usize>,
    party: Option<usize>,
    played: Option<usize>,
    left: Option<usize>,
    joined: Option<usize>,
    fixed_rating: Option<usize>,
    stats: Vec<(Name, usize)>,
    /// Each spelling of a role, and the first spelling of that role.
    roles_seen: Vec<(Name, Name)>,
}

/// How a column says where a team finished.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RankForm {
    Place,
    /// Won, lost or drew.
    Result,
    /// Winners are marked, and the others' cells are empty.
    Mark,
    /// Each row of a match names the player or team that won it.
    Winner,
}

impl PlayerRows {
    /// `key` holds the columns that tell one match from another.
    pub(super) fn new(
        columns: &mut Columns<'_>,
        player: usize,
        key: &[usize],
        notes: &mut Vec<String>,
    ) -> Result<Self, ReadError> {
        let (team, rank) = (columns.take("team")?, Self::rank_column(columns, key)?);
        // Beside a result, scores that differ between teammates are their own, and not the team's.
        let is_personal = rank.is_some()
            && !columns.is_mapped("score")
            && team.zip(columns.find("score")?).is_some_and(|(team, score)| {
                scores_differ(columns.sample, &[key, &[team]].concat(), score)
            });
        let seats = Self {
            player,
            team,
            rank,
            score: if is_personal { None } else { columns.take("score")? },
            home: columns.take("home")?,
            role: columns.take("role")?,
            character: columns.take("character")?,
            party: columns.take("party")?,
            played: columns.take("played")?,
            left: columns.take("left")?,
            // A column of this name may as well hold the day when the player joined the club.
            joined: columns.take_if("joined", |cell| flag(cell).is_some())?,
            fixed_rating: columns.take("fixed_rating")?,
            stats: columns.take_stats()?,
            roles_seen: Vec::new(),
        };
        if seats.rank.is_none() {
            seats.score.ok_or_else(|| columns.missing("rank"))?;
            notes.push("there is no `rank` column, so the scores decide".into());
        }
        if seats.team.is_none() {
            notes.push("there is no `team` column, so each player stands alone".into());
        }
        Ok(seats)
    }

    fn rank_column(
        columns: &mut Columns<'_>,
        key: &[usize],
    ) -> Result<Option<(usize, RankForm)>, ReadError> {
        let fields = ["rank", "result", "winner"];
        // Beside a result, a column named `position` is a role and not a place.
        let is_there = |field: &&'static str| columns.has_besides(field, "position");
        let chosen = fields.into_iter().find(|field| columns.is_mapped(field));
        let field = chosen.or(fields.into_iter().find(is_there)).unwrap_or("rank");
        let Some(column) = columns.take(field)? else { return Ok(None) };
        let (sample, heading) = (columns.sample, columns.heading(column));
        let all = |test: fn(&str) -> bool| sample.cells(column).all(test);
        let says_who_won = is_name_of("result", heading) || is_name_of("winner", heading);
        let is_shared = || {
            let mut runs = sample.runs(key);
            runs.all(|rows| rows.iter().all(|row| row.get(column) == rows[0].get(column)))
        };
        let has_blanks = sample.rows().iter().any(|row| is_missing(row.get(column)));
        let form = match field {
            "rank" if !(says_who_won && all(|cell| flag(cell).is_some())) => RankForm::Place,
            "winner" if is_shared() => RankForm::Winner,
            _ if has_blanks && !is_shared() && all(is_winners_mark) => RankForm::Mark,
            _ => RankForm::Result,
        };
        if field == "rank" && form != RankForm::Place {
            columns.read_as(column, "result (1 is a win)");
        }
        Ok(Some((column, form)))
    }

    /// Seats the row's player, or the teammates in its cell, in their team.
    pub(super) fn add(
        &mut self,
        row: Row<'_>,
        names: &mut Names,
        partial: &mut PartialMatch,
    ) -> Result<(), ReadError> {
        if outcome::is_bye(row.text(self.player)) {
            partial.skip = Some(Skip::Bye);
            return Ok(());
        }
        let mut said = self.team(row, partial)?;
        let (result, mut own) = (&mut partial.played.result, None);
        if let Some(name) = &said.name {
            let is_same = |other: &Name| other.eq_ignore_ascii_case(name);
            own = result.teams.iter().rposition(|team| team.name.as_ref().is_some_and(is_same));
        }
        let own = match own {
            Some(own) => self.merge(row, &mut result.teams[own], &said).map(|()| own)?,
            None => {
                said.name = said.name.or_else(|| Name::new(row.text(self.player)).ok());
                said.players = partial.empty_player_list();
                partial.played.result.teams.push(said);
                partial.played.result.teams.len() - 1
            }
        };
        let result = &mut partial.played.result;
        names.each(row, self.player, |id| {
            if result.players().any(|other| other.id == id) {
                return Err(listed_twice(row, self.player, &id));
            }
            result.teams[own].players.push(self.player(row, id)?);
            if result.teams.iter().map(|team| team.players.len()).sum::<usize>() > MAX_PLAYERS {
                return Err(too_many_players(row, self.player));
            }
            Ok(())
        })
    }

    fn player(&mut self, row: Row<'_>, id: PlayerId) -> Result<PlayerResult, ReadError> {
        let mut player = PlayerResult::new(id);
        player.role = optional(row, self.role, Row::parse)?.map(|role| self.as_first_spelled(role));
        player.party = optional(row, self.party, Row::parse)?.map(tidy);
        player.left = optional(row, self.left, Row::flag)?.unwrap_or(false);
        player.joined = optional(row, self.joined, Row::flag)?.unwrap_or(false);
        player.character = optional(row, self.character, Row::parse)?;
        player.fixed_rating = optional(row, self.fixed_rating, Row::number)?;
        if let Some(column) = self.played {
            player.played = row.number(column)?.unwrap_or(1.0);
            if !(0.0..=1.0).contains(&player.played) {
                let error = row.error(column, "a share of the match is from 0 to 1");
                return Err(
                    error.help("write 0.5 or 50%, or pass --column played= to leave it out")
                );
            }
        }
        for (stat, column) in &self.stats {
            player.stats.extend(row.number(*column)?.map(|value| (stat.clone(), value)));
        }
        Ok(player)
    }

    /// What this row says of its team.
    fn team(&self, row: Row<'_>, partial: &mut PartialMatch) -> Result<TeamResult, ReadError> {
        let mut team = TeamResult::new(UNRANKED, Vec::new());
        if let Some(column) = self.team {
            team.name = Some(tidy(required(row, column, Row::parse)?));
        }
        team.score = optional(row, self.score, Row::number)?;
        team.home = optional(row, self.home, outcome::is_home)?.unwrap_or(false);
        let Some((column, form)) = self.rank else { return Ok(team) };
        let text = row.text(column);
        let rank = match form {
            RankForm::Place => outcome::rank(row, column),
            RankForm::Mark if text.eq_ignore_ascii_case("x") => Ok(Some(WON)),
            RankForm::Result | RankForm::Mark => outcome::won(row, column),
            RankForm::Winner if is_missing(text) => Ok(None),
            RankForm::Winner => {
                let mut own = [Some(self.player), self.team].into_iter().flatten();
                let is_named = own.any(|at| look_alike(row.text(at), text));
                Ok((is_named || outcome::is_draw(&heading_key(text))).then_some(WON))
            }
        };
        match rank {
            Ok(Some(rank)) => team.rank = rank,
            Ok(None) if form == RankForm::Winner && !is_missing(text) => {
                let cause = || format!("{} is nobody in this match", quoted(text));
                partial.missing_result.get_or_insert_with(|| row.error(column, cause()));
            }
            Ok(None) => partial.note_missing_result(row, column),
            Err(_) if outcome::is_unfinished(text) => team.rank = UNFINISHED,
            Err(_) if outcome::is_bye(text) => partial.skip = Some(Skip::Bye),
            Err(_) if outcome::is_unplayed(text) => partial.note_missing_result(row, column),
            Err(error) => return Err(error),
        }
        partial.names_winner |= form == RankForm::Winner && !is_missing(text);
        Ok(team)
    }

    /// Where only the winners are marked or named, the other teams lost. Those who did not finish
    /// share the last place.
    pub(super) fn rank_losers(&self, result: &mut MatchResult) {
        if result.teams.iter().any(|team| team.rank == UNFINISHED) {
            let places =
                result.teams.iter().map(|team| team.rank).filter(|rank| *rank < UNFINISHED);
            let last = places.max().unwrap_or_default() + 1;
            let unfinished = result.teams.iter_mut().filter(|team| team.rank == UNFINISHED);
            unfinished.for_each(|team| team.rank = last);
        }
        if matches!(self.rank, Some((_, RankForm::Mark | RankForm::Winner)))
            && result.teams.iter().any(|team| team.rank == WON)
        {
            result.teams.iter_mut().for_each(|team| team.rank = team.rank.min(LOST));
        }
    }

    fn merge(
        &self,
        row: Row<'_>,
        known: &mut TeamResult,
        said: &TeamResult,
    ) -> Result<(), ReadError> {
        let differs =
            |column, what| row.error(column, format!("a teammate's row has another {what}"));
        let both_say = known.rank != UNRANKED && said.rank != UNRANKED;
        if let Some((column, _)) = self.rank.filter(|_| both_say && known.rank != said.rank) {
            return Err(differs(column, "rank").help("a rank is the whole team's"));
        }
        if let (Some(column), Some(a), Some(b)) = (self.score, known.score, said.score)
            && a != b
        {
            let fix =
                "a score is the whole team's; for a player's own, pass --column stat_score=HEADING";
            return Err(differs(column, "score").help(fix));
        }
        if let Some(column) =
            self.home.filter(|at| known.home && !said.home && !row.text(*at).is_empty())
        {
            return Err(differs(column, "ground"));
        }
        known.rank = known.rank.min(said.rank);
        known.score = known.score.or(said.score);
        known.home |= said.home;
        Ok(())
    }

    /// `Mid`, `mid` and `MID.` are one role.
    fn as_first_spelled(&mut self, role: Name) -> Name {
        if let Some((_, first)) = self.roles_seen.iter().find(|(seen, _)| *seen == role) {
            return first.clone();
        }
        if self.roles_seen.len() == MOST_ROLES_FOLDED {
            return role;
        }
        let tidy = tidy(role.clone());
        let mut firsts = self.roles_seen.iter().map(|(_, first)| first);
        let same = firsts.find(|first| first.to_lowercase() == tidy.to_lowercase());
        let first = same.cloned().unwrap_or(tidy);
        self.roles_seen.push((role, first.clone()));
        first
    }
}

/// Whether the scores differ in most groups of several rows that agree in the columns `team`.
fn scores_differ(sample: &Sample, team: &[usize], score: usize) -> bool {
    let votes = sample.runs(team).filter(|rows| rows.len() > 1).map(|rows| {
        let mut scores = rows.iter().map(|row| row.get(score)).filter(|cell| !is_missing(cell));
        let first = scores.next();
        if scores.any(|other| Some(other) != first) { 1 } else { -1 }
    });
    votes.sum::<i32>() > 0
}

/// `red`, `red.` and `ｒｅｄ` are one label.
fn tidy(label: Name) -> Name {
    if label.is_ascii() && !label.ends_with('.') {
        return label;
    }
    Name::new(label.nfkc().collect::<String>().trim_end_matches('.')).unwrap_or(label)
}

fn is_winners_mark(cell: &str) -> bool {
    cell.eq_ignore_ascii_case("x") || outcome::of_result(cell) == Some(WON)
}
