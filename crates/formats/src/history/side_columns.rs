//! Which columns belong to which side, in a table with one row for each match.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::columns::Columns;
use super::heading::{Content, Family, Heading, LOSER, OPPONENT, OWN, PARTNER, Side, WINNER};
use super::sample::is_numeric;
use super::{outcome, score};
use crate::error::quoted;
use crate::table::flag;
use crate::{ReadError, heading_key};

/// The columns of one side.
pub(super) struct SideColumns {
    pub(super) side: Side,
    /// Each player's column, and that of their character.
    pub(super) players: Vec<(usize, Option<usize>)>,
    /// Its other names, by which a `winner` cell may call it: the team's, or a player's id.
    pub(super) labels: Vec<usize>,
    /// The column with its team's name, if its players have their own.
    pub(super) team: Option<usize>,
    pub(super) score: Option<usize>,
    pub(super) rank: Option<usize>,
    pub(super) won: Option<usize>,
}

/// The columns whose headings, or the user's choices, give them to a side.
pub(super) struct SideHeadings(Vec<SideColumn>);

#[derive(Clone, Copy)]
struct SideColumn {
    at: usize,
    part: Heading,
    is_chosen: bool,
    holds_figures: bool,
}

impl SideHeadings {
    pub(super) fn of(columns: &Columns<'_>) -> Self {
        let sample = columns.sample;
        let column = |at, part, is_chosen| {
            let holds_figures = sample.mostly(at, |cell| is_numeric(cell) || flag(cell).is_some());
            SideColumn { at, part, is_chosen, holds_figures }
        };
        let (mut all, mut settled) = (Vec::new(), Vec::new());
        for (place, (field, at)) in (1..).zip(&columns.mapped) {
            let Some(mut part) = Heading::of(&heading_key(field)) else { continue };
            settled.push((part.side, part.content));
            if columns.mapped_to(field).len() > 1 {
                part.seat = Some(place);
            }
            // `result` is the match's own field, and `score` may hold both sides' scores.
            let is_pair = at.is_some_and(|at| sample.mostly(at, |c| score::pair(c).is_some()));
            if *field != "result" && !is_pair {
                all.extend(at.map(|at| column(at, Heading { is_vague: false, ..part }, true)));
            }
        }
        for at in columns.free().into_iter().filter(|_| columns.table.has_header()) {
            let Some(mut part) = Heading::of(&heading_key(columns.heading(at))) else { continue };
            // `Player,Score,Player,Score` has a side for each `Player`.
            let repeats = columns.repeats_of(at);
            if (part.side, part.content) == (OWN, Content::Name) && repeats.len() > 1 {
                let number = repeats.iter().filter(|other| **other <= at).count();
                part.side = Side(Family::Numbered, number as u32);
            }
            let mut found = column(at, part, false);
            let is_left_out = part.content == Content::Score && columns.is_left_out("score");
            if !settled.contains(&(part.side, part.content)) && !is_left_out && found.fits(columns)
            {
                all.push(found);
            }
        }
        let mut parts = Self(all);
        parts.join_families();
        parts
    }

    /// `winner` may stand for `1st`, and a winner's `opponent` for `loser`. Against an `opponent`,
    /// `player1` and `player2` are partners.
    fn join_families(&mut self) {
        let has = |side| self.names().any(|column| column.part.side == side);
        let lacks_first = has(Side(Family::Placed, 2)) && !has(Side(Family::Placed, 1));
        let has_opponent = has(OPPONENT);
        let opponent_lost =
            has(WINNER) && !has(LOSER) && !has(OWN) && !has(Side(Family::Numbered, 1));
        for SideColumn { part, .. } in &mut self.0 {
            match part.side {
                OPPONENT if opponent_lost => part.side = LOSER,
                WINNER if lacks_first => part.side = Side(Family::Placed, 1),
                Side(Family::Numbered, number) if has_opponent && part.content == Content::Name => {
                    (part.side, part.seat) = (OWN, Some(number + part.seat.unwrap_or(0) * 1000));
                }
                _ => {}
            }
        }
    }

    fn names(&self) -> impl Iterator<Item = &SideColumn> + Clone {
        self.0.iter().filter(|column| column.part.content == Content::Name)
    }

    fn sides(&self, family: Family) -> BTreeSet<Side> {
        let names = self.names().map(|column| column.part).filter(|part| part.side.0 == family);
        let plain: BTreeSet<Side> = names.clone().filter(|p| !p.is_vague).map(|p| p.side).collect();
        if plain.len() >= 2 { plain } else { names.map(|part| part.side).collect() }
    }

    /// The family that names the most players, among those with two sides or more.
    pub(super) fn family(&self) -> Option<Family> {
        let families: BTreeSet<Family> = self.names().map(|column| column.part.side.0).collect();
        families.into_iter().filter(|family| self.sides(*family).len() >= 2).max_by_key(|family| {
            let own = self.names().filter(|column| column.part.side.0 == *family);
            let seats: BTreeSet<_> = own.clone().map(|c| (c.part.side, c.part.seat)).collect();
            // A `winner` alone is the result of any family.
            let is_chosen = own.clone().any(|c| c.is_chosen && c.part.side != WINNER);
            let has_words = own.clone().any(|column| !column.holds_figures);
            let is_plain = own.clone().any(|column| !column.part.is_vague);
            // Four numbered players say less than two winners and two losers do.
            let is_two = self.sides(*family).len() == 2;
            (is_chosen, has_words, is_plain, seats.len(), is_two, Reverse(*family))
        })
    }

    /// The field that would complete a lone side.
    pub(super) fn missing_side(&self) -> Option<&'static str> {
        self.names().filter(|column| !column.part.is_vague).find_map(|column| {
            Some(match column.part.side {
                Side(Family::HomeAway, place) => ["away", "home"][usize::from(place > 1)],
                Side(Family::Numbered, place) => ["player_b", "player_a"][usize::from(place > 1)],
                Side(Family::Outcome, place) => ["loser", "winner"][usize::from(place > 1)],
                _ => return None,
            })
        })
    }

    /// Takes the columns of the family's sides.
    pub(super) fn take(
        &self,
        family: Family,
        columns: &mut Columns<'_>,
    ) -> Result<Vec<SideColumns>, ReadError> {
        let mut sides = Vec::from_iter(self.sides(family));
        if family == Family::Numbered
            && let Some(number) =
                (1..sides[sides.len() - 1].1).find(|n| !sides.contains(&Side(family, *n)))
        {
            return Err(columns.missing(&format!("player{number}")));
        }
        // Colours have no order of their own, but for white and black.
        if family == Family::Colour && sides[0].1 > 1 {
            sides.sort_by_key(|side| self.names().find(|c| c.part.side == *side).map(|c| c.at));
        }
        let mut found = Vec::new();
        for (place, side) in (1..).zip(&sides) {
            found.push(self.side(*side, place, columns));
        }
        self.share_out_scores(&mut found, columns);
        // Each of these is read only if every side has it.
        let are_places = are_places(&found, columns);
        let all_score = found.iter().all(|side| side.score.is_some());
        let is_numbered_beyond = self.0.iter().any(|column| {
            let Heading { side: Side(own, number), content, .. } = column.part;
            content == Content::Score
                && own == family
                && number as usize > sides.len()
                && own == Family::Numbered
        });
        let scored = found.iter().filter(|side| side.score.is_some()).count();
        if found.len() > 2 && scored > 0 && !all_score {
            return Err(unknown_teams(&found, columns));
        }
        for side in &mut found {
            // With `score3` and no third side, the numbers count games and not sides.
            side.score = side.score.filter(|_| all_score && !is_numbered_beyond);
            side.rank = side.rank.filter(|_| are_places);
            let players = side.players.iter().flat_map(|(at, character)| [Some(*at), *character]);
            for at in players.chain([side.score, side.rank, side.won]).flatten() {
                let is_of_no_side = Heading::of(&heading_key(columns.heading(at)))
                    .is_some_and(|heading| heading.side == OWN);
                if !is_of_no_side || family == Family::OwnAndOpponent {
                    columns.table.column([columns.heading(at)])?;
                }
                columns.read_as(at, "");
            }
        }
        Ok(found)
    }

    /// Gives each side one of the columns that share a heading such as `PTS`, from left to right.
    fn share_out_scores(&self, sides: &mut [SideColumns], columns: &Columns<'_>) {
        let scores =
            self.0.iter().filter(|own| own.part.side == OWN && own.part.content == Content::Score);
        let mut repeated = scores.map(|column| columns.repeats_of(column.at));
        let Some(scores) = repeated.find(|repeats| repeats.len() == sides.len()) else { return };
        let mut sides: Vec<_> = sides.iter_mut().filter(|side| side.score.is_none()).collect();
        if sides.len() == scores.len() {
            sides.sort_by_key(|side| side.players[0].0);
            sides.into_iter().zip(scores).for_each(|(side, at)| side.score = Some(at));
        }
    }

    fn side(&self, side: Side, place: u32, columns: &Columns<'_>) -> SideColumns {
        let best = |content, seat: Option<u32>| {
            let of = |side| {
                let fits =
                    |part: Heading| (part.side, part.content, part.seat) == (side, content, seat);
                let fitting = self.0.iter().filter(|column| fits(column.part));
                fitting.min_by_key(|column| (!column.is_chosen, column.part.preference))
            };
            // `score1` belongs to the first side, whatever that is called.
            let by_place =
                || of(Side(Family::Numbered, place)).filter(|_| side.0 != Family::Numbered);
            of(side).or_else(by_place).map(|column| column.at)
        };
        let mut names: Vec<&SideColumn> = self.names().filter(|c| c.part.side == side).collect();
        names.sort_by_key(|column| (!column.is_chosen, column.part.preference));
        let mut seats = BTreeMap::new();
        for column in &names {
            seats.entry(column.part.seat).or_insert(*column);
        }
        // Beside `winner`, a column of figures under `winner2` holds no partner.
        if names.iter().all(|column| !column.holds_figures || column.part.seat.is_some())
            && seats.values().any(|c| !c.holds_figures && !columns.sample.is_empty(c.at))
        {
            seats.retain(|_, column| column.is_chosen || !column.holds_figures);
        }
        // `home` is a player beside `home_partner`, and the team beside `home_player1`.
        let has_own_players = seats
            .keys()
            .flatten()
            .any(|seat| *seat == 1 || (PARTNER + 1..2 * PARTNER).contains(seat));
        let is_lead_a_player = seats.get(&None).is_some_and(|lead| lead.part.preference < 10);
        let team = if has_own_players && !is_lead_a_player { seats.remove(&None) } else { None };
        let team = team.or(names.iter().copied().find(|column| column.part.is_team));
        let players: Vec<_> =
            seats.iter().map(|(seat, c)| (c.at, best(Content::Character, *seat))).collect();
        let is_label = |at: &usize| players.iter().all(|(player, _)| player != at);
        SideColumns {
            side,
            labels: names.iter().map(|column| column.at).filter(is_label).collect(),
            team: team.map(|column| column.at).filter(is_label),
            score: best(Content::Score, None),
            rank: best(Content::Rank, None),
            won: best(Content::Won, None).filter(|_| side.0 != Family::Outcome),
            players,
        }
    }
}

impl SideColumn {
    /// Whether the cells agree with the heading.
    fn fits(&mut self, columns: &Columns<'_>) -> bool {
        let (sample, at) = (columns.sample, self.at);
        let is_result = |cell: &str| outcome::of_result(cell).is_some();
        match (self.part.content, self.part.side) {
            (Content::Name, _) if self.part.is_vague => !self.holds_figures && !sample.is_empty(at),
            (Content::Name | Content::Character, _) => true,
            (Content::Score, _) => !sample.mostly(at, |cell| score::pair(cell).is_some()),
            (Content::Won, side) => side != OWN && sample.mostly(at, is_result),
            // Names under `place1` and `place2` are in the order of finishing.
            (Content::Rank, Side(Family::Numbered | Family::Placed, place))
                if self.part.is_vague
                    && !sample.mostly(at, |cell| cell.starts_with(char::is_numeric)) =>
            {
                (self.part.side, self.part.content) = (Side(Family::Placed, place), Content::Name);
                !sample.is_empty(at)
            }
            (Content::Rank, _) => true,
        }
    }
}

/// `rank1` may be a place in the match, or a place in the world's rankings.
fn are_places(sides: &[SideColumns], columns: &Columns<'_>) -> bool {
    let is_place = |cell: &str| {
        let digits = cell.trim_end_matches(char::is_alphabetic).trim_end_matches(".0");
        digits.parse::<usize>().is_ok_and(|place| place <= sides.len())
    };
    let ranks: Option<Vec<usize>> = sides.iter().map(|side| side.rank).collect();
    ranks.is_some_and(|ranks| {
        let is_chosen = ranks.iter().all(|at| !columns.is_free(*at));
        let mut cells = ranks.iter().flat_map(|at| columns.sample.cells(*at)).peekable();
        is_chosen
            || (sides[0].side.0 != Family::Outcome && cells.peek().is_some() && cells.all(is_place))
    })
}

/// The refusal of several players whose result is that of two teams.
pub(super) fn unknown_teams(sides: &[SideColumns], columns: &Columns<'_>) -> ReadError {
    let headings = sides.iter().map(|side| columns.heading(side.players[0].0));
    let flag = |(place, heading): (usize, &str)| {
        let field = if place < sides.len() / 2 { "player_a" } else { "player_b" };
        format!("--column {}", quoted(&format!("{field}={heading}")).replace('`', "'"))
    };
    let flags: Vec<String> = headings.enumerate().take(10).map(flag).collect();
    let cause = format!(
        "a row has {} players, but not a result for each, and nothing says who played together",
        sides.len()
    );
    columns.table.error(cause).help(format!("name each side's columns, as in {}", flags.join(" ")))
}
