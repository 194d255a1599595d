//! The usual shape: one row for each player of each match.

use evenmatch_terms::{MAX_PLAYERS, MatchResult, Name, PlayerId, PlayerResult, TeamResult};
use unicode_normalization::UnicodeNormalization;

use super::columns::Columns;
use super::outcome;
use super::shape::{optional, required};
use crate::error::quoted;
use crate::{ReadError, Row};

/// Spellings of roles beyond this many are taken as they are.
const MOST_ROLES_FOLDED: usize = 64;

pub(super) struct Seats {
    player: usize,
    team: Option<usize>,
    rank: Option<usize>,
    /// Whether `rank` is a column of wins and losses, and not of places.
    says_who_won: bool,
    score: Option<usize>,
    home: Option<usize>,
    role: Option<usize>,
    party: Option<usize>,
    played: Option<usize>,
    left: Option<usize>,
    fixed_rating: Option<usize>,
    stats: Vec<(Name, usize)>,
    /// Each spelling of a role, and the first spelling of that role.
    roles_seen: Vec<(Name, Name)>,
    /// Emptied lists of players, kept for their memory.
    spare: Vec<Vec<PlayerResult>>,
}

impl Seats {
    pub(super) fn new(
        columns: &mut Columns<'_>,
        notes: &mut Vec<String>,
    ) -> Result<Self, ReadError> {
        // Beside `result`, a column named `position` is a role and not a place.
        let says_who_won = columns.has("result") && !columns.has_besides("rank", "position");
        let seats = Self {
            player: columns.require("player")?,
            team: columns.take("team")?,
            rank: columns.take(if says_who_won { "result" } else { "rank" })?,
            says_who_won,
            score: columns.take("score")?,
            home: columns.take("home")?,
            role: columns.take("role")?,
            party: columns.take("party")?,
            played: columns.take("played")?,
            left: columns.take("left")?,
            fixed_rating: columns.take("fixed_rating")?,
            stats: columns.take_stats()?,
            roles_seen: Vec::new(),
            spare: Vec::new(),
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

    pub(super) fn ranks_by_score(&self) -> bool {
        self.rank.is_none()
    }

    pub(super) fn empty(&mut self, result: &mut MatchResult) {
        for mut team in result.teams.drain(..) {
            team.players.clear();
            self.spare.push(team.players);
        }
    }

    /// Seats the row's player in their team.
    pub(super) fn add(&mut self, row: Row<'_>, result: &mut MatchResult) -> Result<(), ReadError> {
        let player = self.player(row)?;
        if result.players().any(|other| other.id == player.id) {
            let cause = format!("{} is in this match twice", quoted(&player.id));
            return Err(row.error(self.player, cause));
        }
        let team = self.team(row, &player.id)?;
        let same = |other: &&mut TeamResult| match (&other.name, &team.name) {
            (Some(a), Some(b)) => self.team.is_some() && a.eq_ignore_ascii_case(b),
            _ => false,
        };
        match result.teams.iter_mut().rfind(same) {
            Some(known) => {
                self.merge(row, known, &team)?;
                known.players.push(player);
            }
            None => {
                let mut team = team;
                team.players = self.spare.pop().unwrap_or_default();
                team.players.push(player);
                result.teams.push(team);
            }
        }
        if result.teams.iter().map(|team| team.players.len()).sum::<usize>() > MAX_PLAYERS {
            return Err(
                row.error(self.player, format!("a match holds at most {MAX_PLAYERS} players"))
            );
        }
        Ok(())
    }

    fn player(&mut self, row: Row<'_>) -> Result<PlayerResult, ReadError> {
        let mut player = PlayerResult::new(required(row, self.player, Row::parse)?);
        player.role = optional(row, self.role, Row::parse)?.map(|role| self.as_first_spelled(role));
        player.party = optional(row, self.party, Row::parse)?.map(tidy);
        player.left = optional(row, self.left, Row::flag)?.unwrap_or(false);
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
    fn team(&self, row: Row<'_>, player: &PlayerId) -> Result<TeamResult, ReadError> {
        let mut team = TeamResult::new(0, Vec::new());
        team.name = match self.team {
            Some(column) => Some(tidy(required(row, column, Row::parse)?)),
            None => Name::new(player).ok(),
        };
        team.score = optional(row, self.score, Row::number)?;
        team.home = optional(row, self.home, outcome::is_home)?.unwrap_or(false);
        if let Some(column) = self.rank {
            let read = if self.says_who_won { outcome::won } else { outcome::rank };
            team.rank = required(row, column, read)?;
        }
        Ok(team)
    }

    fn merge(
        &self,
        row: Row<'_>,
        known: &mut TeamResult,
        said: &TeamResult,
    ) -> Result<(), ReadError> {
        let differs =
            |column, what| row.error(column, format!("a teammate's row has another {what}"));
        if let Some(column) = self.rank.filter(|_| known.rank != said.rank) {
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

/// `red`, `red.` and `ｒｅｄ` are one label.
fn tidy(label: Name) -> Name {
    if label.is_ascii() && !label.ends_with('.') {
        return label;
    }
    Name::new(label.nfkc().collect::<String>().trim_end_matches('.')).unwrap_or(label)
}
