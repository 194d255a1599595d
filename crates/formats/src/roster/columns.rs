//! Decides what each column of a sheet holds, from its heading and its cells.
//!
//! What the user says comes first. Where two readings would give different teams, none is chosen,
//! and the doubt is put to the user.

use evenmatch_terms::{Fault, say};
use schemars::JsonSchema;
use serde::Serialize;

use super::SplitOptions;
use super::headings::{Field, HeadingMatch, is_tier_heading, suggested, words};
use super::partners::Names;
use super::sheet::{Contents, Sheet};
use super::translations::MESSAGES;
use super::vocabulary::Vocabulary;
use crate::error::{listed, quoted};
use crate::heading_key;

const HIGHEST_MARK: f64 = 100.0;
/// Of the pairs of players whom a number and a tier both tell apart, the share that must agree.
const AGREEMENT_OF_POINTS: f64 = 0.6;
const AGREEMENT_OF_MARKS: f64 = 0.85;

/// A column of a table, and how it was read.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "RosterColumn")]
#[non_exhaustive]
pub struct Column {
    /// Its heading, or its number if it has none.
    pub heading: String,
    /// What it was read as: a key of `options.columns`. Null if it was not read.
    pub field: Option<String>,
    /// The role that its heading names, if any.
    pub role: Option<String>,
    /// Its first few cells.
    pub samples: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Use {
    Field(Field),
    /// The skill in this role.
    RoleRating(String),
    /// How much they like this role, or whether they play it.
    Liking(String),
    Ignored,
}

pub(super) struct Columns {
    pub(super) uses: Vec<Option<Use>>,
    pub(super) grade: Option<usize>,
    /// The columns that are headed by a role.
    roles: Vec<(usize, String)>,
    /// Why there can be no teams until the user says what some column holds.
    pub(super) doubts: Vec<String>,
}

impl Columns {
    pub(super) fn find(
        sheet: &Sheet,
        options: &SplitOptions,
        vocabularies: &[Vocabulary],
    ) -> Result<Self, Fault> {
        let all = 0..sheet.headings.len();
        let columns = Self {
            uses: vec![None; all.len()],
            grade: None,
            roles: Vec::new(),
            doubts: Vec::new(),
        };
        let contents = all.map(|column| sheet.contents(column, vocabularies)).collect();
        let mut finder = Finder { sheet, options, vocabularies, contents, columns };
        let mut per_role = finder.role_columns();
        finder.columns.roles = per_role.iter().map(|it| (it.column, it.role.clone())).collect();
        finder.take_asked()?;
        let asked = finder.columns.uses.clone();
        per_role.retain(|it| finder.free().any(|column| column == it.column));
        finder.take_by_heading(&per_role);
        finder.take_by_contents(&per_role);
        finder.check_skills(&asked);
        finder.take_role_columns(per_role);
        finder.check_the_rest();
        Ok(finder.columns)
    }

    pub(super) fn of(&self, field: Field) -> Option<usize> {
        self.uses.iter().position(|known| *known == Some(Use::Field(field)))
    }

    pub(super) fn describe(&self, sheet: &Sheet) -> Vec<Column> {
        let column = |(at, heading): (usize, &String)| Column {
            heading: heading.clone(),
            field: match &self.uses[at] {
                Some(Use::Field(Field::PastTier) | Use::Ignored) | None => None,
                Some(Use::Field(field)) => Some(field.name().into()),
                Some(Use::RoleRating(role)) => Some(format!("rating_{role}")),
                Some(Use::Liking(role)) => Some(format!("likes_{role}")),
            },
            role: self.roles.iter().find(|(column, _)| *column == at).map(|(_, role)| role.clone()),
            samples: sheet
                .filled(at)
                .take(3)
                .map(|cell| cell.text.chars().take(40).collect())
                .collect(),
        };
        sheet.headings.iter().enumerate().map(column).collect()
    }
}

struct Finder<'a> {
    sheet: &'a Sheet,
    options: &'a SplitOptions,
    vocabularies: &'a [Vocabulary],
    contents: Vec<Contents>,
    columns: Columns,
}

/// A column that is headed by a role.
struct RoleColumn {
    column: usize,
    role: String,
    /// The heading also has a word such as `rating`.
    names_skill: bool,
}

impl Finder<'_> {
    fn take_asked(&mut self) -> Result<(), Fault> {
        let sheet = self.sheet;
        let required = |heading: &str| {
            let missing = Fault::new(format!("there is no column {}", quoted(heading)));
            sheet
                .column(heading)
                .ok_or_else(|| missing.suggest(heading, sheet.headings.iter().map(String::as_str)))
        };
        for (name, heading) in &self.options.columns {
            let field = Field::all().find(|field| field.name() == name).map(Use::Field);
            let in_role = |prefix| name.strip_prefix(prefix).map(String::from);
            let asked = field
                .or(in_role("rating_").map(Use::RoleRating))
                .or(in_role("likes_").map(Use::Liking));
            let unknown = Fault::at("columns", format!("there is no field {}", quoted(name)));
            let asked =
                asked.ok_or_else(|| unknown.suggest(name, Field::all().map(Field::name)))?;
            self.columns.uses[required(heading)?] = Some(asked);
        }
        for heading in &self.options.ignore_columns {
            self.columns.uses[required(heading)?] = Some(Use::Ignored);
        }
        let grade = self.options.stratify.as_deref().filter(|heading| !is_tier_heading(heading));
        self.columns.grade = grade.map(required).transpose()?;
        Ok(())
    }

    fn take_by_heading(&mut self, per_role: &[RoleColumn]) {
        let is_open = |column: &usize| {
            self.sheet.has_header && per_role.iter().all(|taken| taken.column != *column)
        };
        let mut claims: Vec<(Field, HeadingMatch, usize)> = (self.free().filter(is_open))
            .filter_map(|column| self.claim(column).map(|(field, fit)| (field, fit, column)))
            .collect();
        claims.sort();
        let is_skill = |field| matches!(field, Field::Rating | Field::Tier | Field::Ranking);
        let is_skill_asked =
            Field::all().any(|field| is_skill(field) && self.columns.of(field).is_some());
        let has_other_skill = |but: usize| {
            claims
                .iter()
                .any(|&(field, fit, at)| is_skill(field) && at != but && fit != HeadingMatch::Weak)
        };
        for (at, &(field, fit, column)) in claims.iter().enumerate() {
            let is_spare = fit == HeadingMatch::Weak || field == Field::Ranking;
            let rival = claims.get(at + 1).filter(|next| next.0 == field && next.1 == fit);
            let taken = match field {
                _ if is_skill(field) && (is_skill_asked || is_spare && has_other_skill(column)) => {
                    continue;
                }
                Field::Roles if self.columns.of(field).is_some() => Field::MoreRoles,
                Field::MoreRoles | Field::PastTier => field,
                _ if self.columns.of(field).is_some() => continue,
                _ => field,
            };
            if let Some((.., other)) = rival.filter(|_| is_skill(field)) {
                self.doubt_between(column, *other);
            }
            self.columns.uses[column] = Some(Use::Field(taken));
        }
    }

    /// The field that the heading suggests, if the cells agree.
    fn claim(&self, column: usize) -> Option<(Field, HeadingMatch)> {
        let (field, fit) = suggested(&self.sheet.headings[column])?;
        let cells = &self.contents[column];
        let (is_whole, is_tiers) =
            (matches!(fit, HeadingMatch::Whole(_)), cells.mostly(cells.tiers));
        let is_small = cells.is_numbers() && cells.highest() <= HIGHEST_MARK;
        let field = match field {
            _ if cells.filled == 0 => return is_whole.then_some((field, HeadingMatch::Weak)),
            Field::Division if cells.mostly(cells.divisions) => field,
            // Riot's own data has `tier` and `rank`, and its `rank` is the division.
            Field::Tier if cells.divisions == cells.filled && self.has_other_tiers(column) => {
                Field::Division
            }
            Field::Rating | Field::Tier | Field::Division if is_tiers => Field::Tier,
            Field::Division => return None,
            Field::Rating | Field::Points
                if fit != HeadingMatch::Whole(0)
                    && fit != HeadingMatch::Part
                    && is_small
                    && self.is_beside_tiers(column)
                    && (field == Field::Points || fit == HeadingMatch::Weak) =>
            {
                Field::Points
            }
            Field::Points if self.has_other_tiers(column) => field,
            Field::Points => {
                return cells.is_numbers().then_some((Field::Rating, HeadingMatch::Weak));
            }
            Field::Tier if is_small => return Some((Field::Tier, HeadingMatch::Weak)),
            Field::Rating | Field::Tier if cells.is_numbers() => Field::Rating,
            // A column of clubs' names pins nobody.
            Field::Team if !cells.mostly(cells.team_numbers) => return None,
            _ if is_whole => field,
            Field::Rating | Field::Tier => return None,
            Field::Name if fit == HeadingMatch::Weak => field,
            Field::Name | Field::LastName => cells.mostly(cells.words).then_some(field)?,
            Field::Playing => cells.mostly(cells.flags).then_some(field)?,
            Field::Party if fit == HeadingMatch::Weak || cells.flags == cells.filled => {
                return None;
            }
            Field::Avoid if cells.mostly(cells.roles) => Field::RefusedRoles,
            Field::Roles | Field::MoreRoles if !cells.is_numbers() && cells.mostly(cells.flags) => {
                return None;
            }
            _ => field,
        };
        Some((field, fit))
    }

    fn take_by_contents(&mut self, per_role: &[RoleColumn]) {
        let (sheet, has_header) = (self.sheet, self.sheet.has_header);
        let mut take = |field, others: &[Field], is_apt: &dyn Fn(usize, &Contents) -> bool| {
            let is_open = |at: &usize| per_role.iter().all(|taken| taken.column != *at);
            let apt: Vec<usize> =
                self.free().filter(is_open).filter(|at| is_apt(*at, &self.contents[*at])).collect();
            if others.iter().chain([&field]).any(|field| self.columns.of(*field).is_some()) {
                return;
            }
            if let Some(&first) = apt.first() {
                self.columns.uses[first] = Some(Use::Field(field));
            }
            if let ([first, second, ..], Field::Tier | Field::Rating) = (&apt[..], field) {
                self.doubt_between(*first, *second);
            }
        };
        let has_long = |at| sheet.filled(at).any(|cell| cell.text.len() > 1);
        take(Field::Tier, &[Field::Rating, Field::Ranking], &|at, cells| {
            cells.mostly(cells.tiers) && cells.divisions < cells.filled && has_long(at)
        });
        take(Field::Name, &[], &|_, cells| cells.may_be_names());
        take(Field::Roles, &[], &|at, cells| cells.mostly(cells.roles) && has_long(at));
        take(Field::Rating, &[Field::Tier, Field::Ranking], &|_, cells| {
            !has_header && cells.is_numbers() && !cells.counts_up()
        });
    }

    /// Checks the columns of skill against each other.
    fn check_skills(&mut self, asked: &[Option<Use>]) {
        let language = self.options.language;
        let guessed = |field| self.columns.of(field).filter(|column| asked[*column].is_none());
        let (tier, rating) = (guessed(Field::Tier), guessed(Field::Rating));
        if let Some(column) = tier.filter(|column| self.contents[*column].is_numbers()) {
            let heading = self.heading(column);
            self.columns.uses[column] = None;
            self.columns.doubts.extend(
                rating.is_none().then(|| say!(language, "doubt-ranking-or-rating", heading)),
            );
        } else if let (Some(tier), Some(rating)) = (tier, rating) {
            let are_marks = self.contents[rating].highest() <= HIGHEST_MARK;
            let needed = if are_marks { AGREEMENT_OF_MARKS } else { AGREEMENT_OF_POINTS };
            if self.agreement(tier, rating).is_some_and(|share| share < needed) {
                self.doubt_between(tier, rating);
            } else if are_marks {
                self.columns.uses[rating] = None;
            }
        }
        for field in [Field::Division, Field::Points] {
            if let (Some(column), None) = (
                self.columns.of(field),
                self.columns.of(Field::Tier).or(self
                    .columns
                    .of(Field::Rating)
                    .filter(|at| !self.contents[*at].is_numbers())),
            ) {
                self.columns.uses[column] = None;
            }
        }
    }

    /// The share of pairs of players that the two columns put in the same order.
    fn agreement(&self, tier: usize, rating: usize) -> Option<f64> {
        let in_game = |vocabulary: &Vocabulary| -> Vec<(f64, f64)> {
            let both = |cells: &[super::sheet::Cell]| {
                Some((vocabulary.level(&cells[tier].text).ok()?.rating()?, cells[rating].mark()?))
            };
            self.sheet.rows.iter().take(200).filter_map(|row| both(&row.cells)).collect()
        };
        let rows = self.vocabularies.iter().rev().map(in_game).max_by_key(Vec::len)?;
        let pairs = rows
            .iter()
            .enumerate()
            .flat_map(|(at, a)| rows[..at].iter().map(move |b| (a.0 - b.0) * (a.1 - b.1)));
        let (agree, differ) = (
            pairs.clone().filter(|sign| *sign > 0.0).count(),
            pairs.filter(|sign| *sign < 0.0).count(),
        );
        (agree + differ > 0).then(|| agree as f64 / (agree + differ) as f64)
    }

    /// The columns under headings such as `rating_mid`, `Mid tier`, `탱커` or `How is your [Top]?`.
    fn role_columns(&self) -> Vec<RoleColumn> {
        let role_column = |column: usize| {
            let (heading, cells) = (&self.sheet.headings[column], &self.contents[column]);
            let (key, words) = (heading_key(heading), words(heading));
            let skills = [
                "rating",
                "mmr",
                "elo",
                "skill",
                "sr",
                "tier",
                "rank",
                "티어",
                "점수",
                "실력",
                "레이팅",
            ];
            let stems = skills
                .iter()
                .flat_map(|word| [key.strip_prefix(word), key.strip_suffix(word)])
                .flatten();
            let spelled = |role: &str| {
                let mut asked = self
                    .vocabularies
                    .iter()
                    .flat_map(|vocabulary| vocabulary.asked_roles.iter().flatten());
                let as_asked =
                    asked.find(|asked| heading_key(asked) == role).map(ToString::to_string);
                let mut seated =
                    self.vocabularies.iter().filter(|vocabulary| !vocabulary.game.shares_roles);
                let is_role = seated.any(|vocabulary| {
                    vocabulary
                        .role_choice(role)
                        .is_some_and(|role_choice| role_choice.role.is_some())
                });
                as_asked.or((role.len() > 1 && is_role && !role.contains(char::is_numeric))
                    .then(|| role.into()))
            };
            let last_word =
                words.split_whitespace().last().filter(|_| heading.ends_with([']', ')']));
            let role = stems.chain([key.as_str()]).chain(last_word).find_map(spelled)?;
            let names_skill = skills.iter().any(|word| key.contains(word));
            let is_apt = names_skill
                || cells.filled == 0
                || cells.mostly(cells.numbers.len() + cells.tiers + cells.flags);
            is_apt.then_some(RoleColumn { column, role, names_skill })
        };
        self.free().filter(|_| self.sheet.has_header).filter_map(role_column).collect()
    }

    /// Small numbers under roles are skills only if the players' skills are small numbers too.
    fn take_role_columns(&mut self, per_role: Vec<RoleColumn>) {
        let skill =
            [Field::Rating, Field::Tier].into_iter().find_map(|field| self.columns.of(field));
        let is_small = |cells: &Contents| cells.is_numbers() && cells.highest() <= HIGHEST_MARK;
        let is_alone = per_role.len() == 1;
        let mut unclear = Vec::new();
        for RoleColumn { column, role, names_skill } in per_role {
            let cells = &self.contents[column];
            self.columns.uses[column] = match skill.map(|skill| is_small(&self.contents[skill])) {
                _ if cells.filled == 0 => Some(Use::Ignored),
                _ if cells.flags == cells.filled && (!cells.is_numbers() || !names_skill) => {
                    Some(Use::Liking(role)).filter(|_| !is_alone)
                }
                _ if is_alone && !names_skill && is_small(cells) => None,
                Some(false) if is_small(cells) => Some(Use::Liking(role)),
                Some(true) if is_small(cells) && !names_skill => {
                    unclear.push(self.sheet.headings[column].as_str());
                    None
                }
                _ => Some(Use::RoleRating(role)),
            };
        }
        if !unclear.is_empty() {
            let headings = listed(unclear);
            self.columns.doubts.push(say!(
                self.options.language,
                "doubt-skill-or-liking",
                headings
            ));
        }
    }

    /// Stops at what is missing, and at each column left over that could change the teams.
    fn check_the_rest(&mut self) {
        let (language, sheet) = (self.options.language, self.sheet);
        let unread = listed(self.free().map(|column| sheet.headings[column].as_str()));
        let Some(name) = self.columns.of(Field::Name) else {
            let all = listed(sheet.headings.iter().map(String::as_str));
            let doubt = say!(language, "no-name-column", all);
            return self.columns.doubts.push(doubt);
        };
        let is_skill = |known: &Use| {
            matches!(
                known,
                Use::RoleRating(_) | Use::Field(Field::Rating | Field::Tier | Field::Ranking)
            )
        };
        let needs_skill = self.options.ladder.is_none()
            && self.options.unranked.is_none()
            && self.options.group.is_none();
        let mut doubts = Vec::new();
        if needs_skill
            && !self.columns.uses.iter().flatten().any(is_skill)
            && !unread.is_empty()
            && self.columns.doubts.is_empty()
        {
            doubts.push(say!(language, "no-rating-column", unread));
        }
        let names = Names::of(sheet.rows.iter().map(|row| row.cells[name].text.as_str()));
        let tier =
            self.columns.of(Field::Tier).filter(|_| self.columns.of(Field::Division).is_none());
        let lacks_divisions = tier.is_some_and(|tier| {
            sheet.filled(tier).all(|cell| {
                !cell.text.contains(|letter: char| letter.is_numeric() || letter == ' ')
            })
        });
        for column in self.free() {
            let (cells, heading) = (&self.contents[column], self.heading(column));
            let names_other = |(at, row): (usize, &super::sheet::Row)| {
                names.find(&row.cells[column].text).is_some_and(|other| other != at)
            };
            let others = sheet.rows.iter().enumerate().filter(|row| names_other(*row)).count();
            let is_second_player = column > name
                && cells.may_be_names()
                && (words(&sheet.headings[column]).contains(" 2 ")
                    && words(&sheet.headings[name]).contains(" 1 ")
                    || sheet.headings[column].starts_with(&format!("{} (", sheet.headings[name])));
            let is_group = suggested(&sheet.headings[column])
                .is_some_and(|(field, _)| field == Field::Party)
                && cells.distinct < cells.filled
                && cells.flags < cells.filled;
            if is_second_player {
                doubts.push(say!(language, "doubt-last-names", heading));
            } else if cells.mostly(cells.words) && 2 * others > sheet.filled(column).count()
                || is_group
            {
                doubts.push(say!(language, "doubt-together-or-apart", heading));
            } else if lacks_divisions
                && Some(column) == tier.map(|tier| tier + 1)
                && cells.filled > 0
                && cells.divisions == cells.filled
            {
                doubts.push(say!(language, "doubt-division", heading));
            }
        }
        self.columns.doubts.extend(doubts);
    }

    fn has_other_tiers(&self, column: usize) -> bool {
        let mut others = self.contents.iter().enumerate().filter(|(at, _)| *at != column);
        others.any(|(_, cells)| cells.mostly(cells.tiers) && cells.divisions < cells.filled)
    }

    fn is_beside_tiers(&self, column: usize) -> bool {
        let has_large = self.contents[column].highest() > 10.0;
        has_large
            && self.contents[column.saturating_sub(2)..column]
                .iter()
                .any(|cells| cells.mostly(cells.tiers))
    }

    fn doubt_between(&mut self, one: usize, other: usize) {
        let (one, other) = (self.heading(one), self.heading(other));
        self.columns.doubts.push(say!(
            self.options.language,
            "doubt-two-skill-columns",
            one,
            other
        ));
    }

    fn free(&self) -> impl Iterator<Item = usize> {
        let columns = &self.columns;
        (0..columns.uses.len())
            .filter(|at| columns.uses[*at].is_none() && columns.grade != Some(*at))
    }

    fn heading(&self, column: usize) -> String {
        quoted(&self.sheet.headings[column])
    }
}
