//! A table with one row for each match.

use evenmatch_terms::{MAX_PLAYERS, Name, PlayerResult, TeamResult};
use foldhash::HashSet;

use super::columns::Columns;
use super::heading::Family;
use super::mirror::Mirror;
use super::names::Names;
use super::outcome::{self, LOST, UNRANKED, WON};
use super::partial_match::{
    PartialMatch, Skip, listed_twice, no_value, optional, too_many_players,
};
use super::score;
use super::sets::Sets;
use super::side_columns::{SideColumns, unknown_teams};
use super::verdict::{Numbers, ResultCell, VerdictColumn};
use crate::error::quoted;
use crate::table::{flag, is_missing};
use crate::{ReadError, Row};

pub(super) struct MatchRows {
    pub(super) sides: Vec<SideColumns>,
    /// The `winner` and `result` columns. The first that speaks decides, and none may oppose it.
    verdicts: Vec<VerdictColumn>,
    score_cell: Option<ScoreCell>,
    /// If there are any, `score_cell` is the first of their columns.
    sets: Sets,
    draw: Option<usize>,
    /// Whether the sides stand in the order of finishing.
    pub(super) is_in_order: bool,
    neutral: Option<usize>,
    role: Option<usize>,
    lower_wins: bool,
    /// The lines that give an earlier row's match again.
    mirrored: HashSet<u64>,
    /// Whether any player has a role or a character.
    has_details: bool,
    /// Whether a cell other than a side's score may say who won.
    has_result_cells: bool,
}

/// A column with both sides' scores.
#[derive(Clone, Copy)]
struct ScoreCell {
    at: usize,
    /// Whether they are in the sides' order. If not, the better one is the winner's.
    is_by_side: bool,
}

impl MatchRows {
    pub(super) fn new(
        columns: &mut Columns<'_>,
        sides: Vec<SideColumns>,
        lower_wins: bool,
    ) -> Result<Self, ReadError> {
        let (family, sample) = (sides[0].side.0, columns.sample);
        let is_pair = |cell: &str| score::pair(cell).is_some() || outcome::is_unplayed(cell);
        let mut score_cell = None;
        if sides[0].score.is_none() {
            score_cell = columns.take_if("score", is_pair)?.filter(|at| !sample.is_empty(*at));
        }
        let mut verdicts = Vec::new();
        for field in ["winner", "result"] {
            let is_a_side =
                field == "winner" && (family == Family::Outcome || !columns.has_unread(field));
            let Some(at) = columns.find(field)?.filter(|_| !is_a_side) else { continue };
            let column = VerdictColumn::new(columns, at, field == "result", &sides)?;
            let is_scored = sides[0].score.or(score_cell).is_some();
            if column.numbers == Numbers::Ambiguous && is_scored && !columns.is_mapped(field) {
                continue;
            }
            // A result such as `3-1` is a score too, but `1-0` in a chess club's file is not.
            let has_margin = |cell| score::pair(cell).is_some_and(|own| !score::is_one_point(own));
            if !is_scored && sample.cells(at).any(has_margin) {
                score_cell = Some(at);
            }
            columns.read_as(at, &format!("{field}{}", column.convention(columns)));
            verdicts.push(column);
        }
        let mut sets = Sets::default();
        if sides[0].score.or(score_cell).is_none()
            && verdicts.is_empty()
            && family != Family::Outcome
        {
            sets = Sets::take(columns, &sides);
            score_cell = sets.first_column();
        }
        let has_result = !verdicts.is_empty()
            || score_cell.is_some()
            || sides.iter().any(|side| side.score.or(side.rank).or(side.won).is_some());
        let is_in_order =
            family == Family::Outcome || (family == Family::Placed && verdicts.is_empty());
        let labelled = sides.iter().filter(|side| side.team.is_some()).count();
        if sides.len() > 2 && (score_cell.is_some() || (1..sides.len()).contains(&labelled)) {
            return Err(unknown_teams(&sides, columns));
        }
        if !has_result && !is_in_order {
            if let Ok(Some(at)) = columns.find("score")
                && let Some(cell) = sample.cells(at).find(|cell| score::is_date(cell))
            {
                let (cell, heading) = (quoted(cell), quoted(columns.heading(at)));
                let error = columns.table.error(format!("{cell} in {heading} is not a score"));
                return Err(error.help(score::DATE_HELP));
            }
            let help = "name it with --column winner=HEADING, result=HEADING, or score_a=HEADING and score_b=HEADING";
            return Err(columns.missing("result").help(help));
        }
        let is_by_side = |at: usize| {
            let mut pairs = sample.cells(at).filter_map(score::pair);
            let is_decided_apart = verdicts.iter().any(|column| column.at != at);
            !is_in_order
                && (!is_decided_apart || pairs.any(|[a, b]| if lower_wins { a > b } else { a < b }))
        };
        let draw =
            columns.take_if("draw", |cell| family == Family::Outcome || flag(cell).is_some())?;
        let role = columns.take("role")?;
        let mut players = sides.iter().flat_map(|side| &side.players);
        Ok(Self {
            score_cell: score_cell.map(|at| ScoreCell { at, is_by_side: is_by_side(at) }),
            sets,
            draw,
            neutral: if family == Family::HomeAway { columns.take("neutral")? } else { None },
            role,
            has_details: role.is_some() || players.any(|(_, character)| character.is_some()),
            has_result_cells: !verdicts.is_empty()
                || draw.or(score_cell).is_some()
                || sides.iter().any(|side| side.rank.or(side.won).is_some()),
            mirrored: HashSet::default(),
            sides,
            verdicts,
            is_in_order,
            lower_wins,
        })
    }

    pub(super) fn player_columns(&self) -> Vec<usize> {
        self.sides.iter().flat_map(|side| &side.players).map(|(at, _)| *at).collect()
    }

    /// The sides, as in: `Winner 1` + `Winner 2` beat `Loser 1` + `Loser 2`.
    pub(super) fn describe(&self, columns: &Columns<'_>) -> String {
        let heading = |at| quoted(columns.heading(at));
        let side = |side: &SideColumns| {
            let players = side.players.iter().map(|(at, character)| match character {
                Some(character) => format!("{} as {}", heading(*at), heading(*character)),
                None => heading(*at),
            });
            let own = [("score", side.score), ("rank", side.rank), ("result", side.won)];
            let own = own
                .into_iter()
                .filter_map(|(field, at)| Some(format!(" ({field} {})", heading(at?))));
            players.collect::<Vec<_>>().join(" + ") + &own.collect::<String>()
        };
        let sides: Vec<String> = self.sides.iter().map(side).collect();
        sides.join(if self.is_in_order { " beat " } else { " against " })
    }

    /// Finds the rows that give a match again from the opponent's side.
    pub(super) fn find_mirrored(
        &mut self,
        columns: &Columns<'_>,
        when: &[usize],
        names: &mut Names,
        notes: &mut Vec<String>,
    ) {
        if self.sides[0].side.0 != Family::OwnAndOpponent || when.is_empty() {
            return;
        }
        let players = [0, 1].map(|side| self.sides[side].players[0].0);
        let result = self.verdicts.first().map(|column| column.at);
        let Mirror { lines, aliases } = Mirror::find(columns.table, players, when, result);
        notes.extend(aliases.iter().map(|(alias, name)| {
            let (alias, name) = (quoted(alias), quoted(name));
            format!("{alias} is read as {name}, whose own rows have the same matches")
        }));
        (self.mirrored, names.aliases) = (lines, aliases);
    }

    pub(super) fn read(
        &self,
        row: Row<'_>,
        names: &mut Names,
        partial: &mut PartialMatch,
    ) -> Result<(), ReadError> {
        let is_name = |&(at, _): &(usize, _)| !is_placeholder(row.text(at));
        let is_full = self.sides.iter().all(|side| side.players.iter().all(is_name));
        if !is_full || !self.mirrored.is_empty() {
            partial.skip = self.skip(row)?;
            if partial.skip.is_some() {
                return Ok(());
            }
        }
        let repeated = self.fill_teams(row, is_full, names, &mut partial.played.result.teams)?;
        self.rank(row, names, partial)?;
        // A fixture that is not yet played may have one stand-in on both sides.
        if let Some(error) = repeated.filter(|_| partial.skip.is_none() && partial.is_decided()) {
            return Err(error);
        }
        if self.sides.len() > 2 {
            self.check_teams(row)?;
        }
        if !is_full {
            partial.played.result.teams.retain(|team| !team.players.is_empty());
        }
        Ok(())
    }

    /// Makes `teams` the row's sides, unranked. They come as an earlier row left them, since to
    /// overwrite a few fields costs far less than to drop each team and player and make another.
    /// Gives the error of a player who is in the row twice, for the caller to judge.
    #[inline]
    fn fill_teams(
        &self,
        row: Row<'_>,
        is_full: bool,
        names: &mut Names,
        teams: &mut Vec<TeamResult>,
    ) -> Result<Option<ReadError>, ReadError> {
        if teams.len() != self.sides.len() {
            let team = |number: usize| {
                let mut team = TeamResult::new(UNRANKED, Vec::new());
                team.name = Some(Name::numbered("", number as u64));
                team
            };
            *teams = (1..=self.sides.len()).map(team).collect();
        }
        let (mut head_count, mut repeated) = (0, None);
        for (place, side) in self.sides.iter().enumerate() {
            let (earlier, rest) = teams.split_at_mut(place);
            let (team, mut size) = (&mut rest[0], 0);
            for &(at, character) in &side.players {
                if !is_full && is_vacant(row.text(at)) {
                    continue;
                }
                names.each(row, at, |id| {
                    let has = |players: &[PlayerResult]| players.iter().any(|own| own.id == id);
                    if has(&team.players[..size]) || earlier.iter().any(|team| has(&team.players)) {
                        repeated.get_or_insert_with(|| listed_twice(row, at, &id));
                    }
                    if head_count == MAX_PLAYERS {
                        return Err(too_many_players(row, at));
                    }
                    match team.players.get_mut(size) {
                        Some(player) => player.id = id,
                        None => team.players.push(PlayerResult::new(id)),
                    }
                    if self.has_details {
                        team.players[size].role = optional(row, self.role, Row::parse)?;
                        team.players[size].character = optional(row, character, Row::parse)?;
                    }
                    (size, head_count) = (size + 1, head_count + 1);
                    Ok(())
                })?;
            }
            if team.players.len() > size {
                team.players.truncate(size);
            }
            (team.rank, team.score) = (UNRANKED, optional(row, side.score, number_if_played)?);
            if size == 0 && team.score.is_some_and(|score| score != 0.0) {
                return Err(no_value(row, side.players[0].0));
            }
        }
        let is_neutral = optional(row, self.neutral, Row::flag)?.unwrap_or(false);
        teams[0].home = self.sides[0].side.0 == Family::HomeAway && !is_neutral;
        Ok(repeated)
    }

    /// Why the row is no match, as far as its names show.
    #[cold]
    fn skip(&self, row: Row<'_>) -> Result<Option<Skip>, ReadError> {
        let cells = |side: &SideColumns, test: fn(&str) -> bool| {
            side.players.iter().any(|(at, _)| test(row.text(*at)))
        };
        let is_there = |side: &&SideColumns| cells(side, |cell| !is_vacant(cell));
        if self.mirrored.contains(&row.line()) {
            return Ok(Some(Skip::Mirrored));
        }
        if self.sides.iter().any(|side| cells(side, is_undecided)) {
            return Ok(Some(Skip::Unplayed));
        }
        match (
            self.sides.iter().filter(is_there).count(),
            self.sides.iter().find(|side| !is_there(side)),
        ) {
            (0, _) => Ok(Some(Skip::Unplayed)),
            (1, Some(absent)) => {
                // An empty cell in a list of pairings is a bye. Beside a winner or a score, it is a slip.
                let is_said =
                    row.cells().any(outcome::is_bye) || cells(absent, |cell| !cell.is_empty());
                let has_scored = absent
                    .score
                    .is_some_and(|at| matches!(row.number(at), Ok(Some(n)) if n != 0.0));
                if is_said || !(self.is_in_order || has_scored) {
                    Ok(Some(Skip::Bye))
                } else {
                    Err(no_value(row, absent.players[0].0))
                }
            }
            _ => Ok(None),
        }
    }

    /// Gives the teams their ranks, or leaves them all without, for the scores to decide.
    #[inline]
    fn rank(
        &self,
        row: Row<'_>,
        names: &Names,
        partial: &mut PartialMatch,
    ) -> Result<(), ReadError> {
        let teams = &mut partial.played.result.teams;
        if !self.has_result_cells && self.is_in_order {
            teams.iter_mut().zip(1..).for_each(|(team, place)| team.rank = place);
        } else if self.has_result_cells || teams.iter().any(|team| team.score.is_none()) {
            self.rank_by_cells(row, names, partial)?;
        }
        Ok(())
    }

    fn rank_by_cells(
        &self,
        row: Row<'_>,
        names: &Names,
        partial: &mut PartialMatch,
    ) -> Result<(), ReadError> {
        let mut verdict = self.verdict(row, names)?;
        let mut pair = self.score_cell.and_then(|cell| self.scores_in(row, cell.at));
        if let ResultCell::Scores(scores) = verdict {
            pair = pair.or(Some(scores).filter(|_| self.sides[0].score.is_none()));
            verdict = self.by_scores(scores);
        }
        if verdict == ResultCell::Unplayed {
            partial.skip = Some(Skip::Unplayed);
            return Ok(());
        }
        if self.is_in_order && verdict == ResultCell::Winner(1) {
            verdict = ResultCell::Empty;
        }
        for (place, side) in self.sides.iter().enumerate() {
            let rank = match (optional(row, side.rank, outcome::rank)?, verdict) {
                (Some(rank), _) => Some(rank),
                (_, ResultCell::Draw) => Some(WON),
                (_, ResultCell::Winner(winner)) if !self.is_in_order => {
                    Some(if place == winner { WON } else { LOST })
                }
                _ if self.is_in_order => Some(place as u32 + 1),
                _ => self.flagged_rank(row, place)?,
            };
            let team = &mut partial.played.result.teams[place];
            team.rank = rank.unwrap_or(UNRANKED);
            let is_lacking = rank.is_none() && team.score.is_none() && !team.players.is_empty();
            if let Some(at) = side.rank.or(side.won).or(side.score).filter(|_| is_lacking) {
                partial.note_missing_result(row, at);
            }
        }
        let teams = &mut partial.played.result.teams;
        if let ResultCell::Winner(winner) = verdict {
            let best = teams.iter().map(|team| team.rank).min();
            if teams[winner].players.is_empty() || Some(teams[winner].rank) != best {
                return Err(
                    row.error(self.verdicts[0].at, "this winner is not the side in first place")
                );
            }
            if teams.len() > 2 && self.sides[0].rank.is_none() {
                rank_the_rest(teams, self.lower_wins);
            }
        }
        match (pair, self.score_cell) {
            (Some(mut scores), Some(cell)) => {
                let leads = self.by_scores(scores) == ResultCell::Winner(0);
                if !cell.is_by_side
                    && leads != (teams[0].rank < teams[1].rank)
                    && teams[0].rank != teams[1].rank
                {
                    scores.reverse();
                }
                [teams[0].score, teams[1].score] = scores.map(Some);
            }
            (None, Some(ScoreCell { at, .. })) if teams[0].rank == UNRANKED => {
                let text = row.text(at);
                if !is_missing(text) && !outcome::is_unplayed(text) {
                    let help =
                        if score::is_date(text) { score::DATE_HELP } else { "write it as 3-1" };
                    return Err(row
                        .error(at, format!("{} is not a score", quoted(text)))
                        .help(help));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn scores_in(&self, row: Row<'_>, column: usize) -> Option<[f64; 2]> {
        if self.sets.is_empty() { score::pair(row.text(column)) } else { self.sets.scores(row) }
    }

    /// What the `draw`, `winner` and `result` cells say together.
    fn verdict(&self, row: Row<'_>, names: &Names) -> Result<ResultCell, ReadError> {
        if optional(row, self.draw, Row::flag)? == Some(true) {
            return Ok(ResultCell::Draw);
        }
        let (mut found, mut unknown) = (ResultCell::Empty, None);
        for column in &self.verdicts {
            let said = column.read(|at| row.text(at), &self.sides, names);
            match (found, said) {
                (ResultCell::Winner(a), ResultCell::Winner(b)) if a != b => {
                    return Err(row.error(column.at, "this result opposes the row's winner"));
                }
                // Beside a winner, a result may only say how they won.
                (ResultCell::Empty, ResultCell::Unknown) if !self.is_in_order => {
                    unknown = unknown.or(Some(column))
                }
                (ResultCell::Empty, ResultCell::Unknown) => {}
                (ResultCell::Empty, _) => found = said,
                _ => {}
            }
        }
        let is_settled = matches!(found, ResultCell::Draw | ResultCell::Unplayed);
        let Some(column) = unknown.filter(|_| !is_settled) else { return Ok(found) };
        let help = match column.numbers {
            Numbers::Ambiguous => {
                "if 1 is a win for the first side, pass --column player_a_won=HEADING, and if for the second, player_b_won=HEADING"
            }
            _ => "write the winner's name, a score such as 1-0, or draw",
        };
        Err(row
            .error(column.at, format!("{} does not say who won", quoted(row.text(column.at))))
            .help(help))
    }

    fn by_scores(&self, [first, second]: [f64; 2]) -> ResultCell {
        if first == second {
            return ResultCell::Draw;
        }
        ResultCell::Winner(usize::from((first < second) != self.lower_wins))
    }

    /// A side's rank by its own `won` column, or else by that of its one opponent.
    fn flagged_rank(&self, row: Row<'_>, place: usize) -> Result<Option<u32>, ReadError> {
        let own = optional(row, self.sides[place].won, outcome::won)?;
        let other = (self.sides.len() == 2).then(|| self.sides[1 - place].won).flatten();
        let Some(at) = other.filter(|_| own.is_none()) else { return Ok(own) };
        let opposite =
            |rank| if rank == WON && !outcome::is_tie(row.text(at)) { LOST } else { WON };
        Ok(outcome::won(row, at)?.map(opposite))
    }

    /// Refuses several players who are rated as opponents, though the row puts them in one team.
    fn check_teams(&self, row: Row<'_>) -> Result<(), ReadError> {
        let mut seen = HashSet::default();
        let mut teams = self.sides.iter().filter_map(|side| side.team);
        match teams.find(|at| !row.text(*at).is_empty() && !seen.insert(row.text(*at))) {
            Some(at) => Err(row
                .error(at, format!("two players are in team {}", quoted(row.text(at))))
                .help("give each team's players columns of its own, as in team1_player2")),
            None => Ok(()),
        }
    }
}

/// Among several sides with one named winner, the scores place the others.
fn rank_the_rest(teams: &mut [TeamResult], lower_wins: bool) {
    let rest = teams.iter().filter(|team| team.rank == LOST && !team.players.is_empty());
    let Some(scores) = rest.map(|team| team.score).collect::<Option<Vec<f64>>>() else { return };
    for team in teams.iter_mut().filter(|team| team.rank == LOST) {
        let beats = |other: &&f64| {
            team.score.is_some_and(|own| if lower_wins { **other < own } else { **other > own })
        };
        team.rank += scores.iter().filter(beats).count() as u32;
    }
}

/// Whether a player's cell holds nobody, or nobody yet.
#[inline]
fn is_placeholder(cell: &str) -> bool {
    is_vacant(cell) || is_undecided(cell)
}

#[inline]
fn is_undecided(cell: &str) -> bool {
    cell.eq_ignore_ascii_case("tbd") || cell.eq_ignore_ascii_case("tba")
}

/// Whether a player's cell holds nobody. `None` and `NA` may be names, so they count as such.
#[inline]
fn is_vacant(cell: &str) -> bool {
    cell.is_empty()
        || matches!(cell, "-" | "–" | "—" | "N/A" | "n/a" | "null" | "NULL")
        || outcome::is_bye(cell)
}

#[inline]
fn number_if_played(row: Row<'_>, column: usize) -> Result<Option<f64>, ReadError> {
    row.number(column).or_else(|error| {
        let fix = "to read no scores, pass --column score=";
        match error.fault().help {
            _ if outcome::is_unplayed(row.text(column)) => Ok(None),
            Some(_) => Err(error),
            None => Err(error.help(fix)),
        }
    })
}
