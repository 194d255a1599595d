//! From a roster and its options to the balancer's request, with a note for each thing assumed.

use evenmatch_balance::{Player, Request};
use evenmatch_terms::{Fault, Name, PlayerId, Points, START_RATING, Span, say};

use super::entry::ResolvedEntry;
use super::headings::is_tier_heading;
use super::translations::MESSAGES;
use super::vocabulary::Level;
use super::wording::{figure, joined};
use super::words::visible;
use super::{Roster, Scale, seats};
use crate::error::quoted;

/// The default steps get this long, so that on a usual machine they end the search before the clock
/// does, and the answer is the same each time.
const TIME_FOR_DEFAULT_STEPS: Span = Span::from_millis(1500);

/// About one tier.
const NOTABLE_DIFFERENCE: Points = 160.0;

impl Roster {
    /// What the roster's skills are counted in.
    pub fn scale(&self) -> Scale {
        let skills = self
            .players
            .iter()
            .flat_map(|entry| entry.rating.iter().chain(entry.role_ratings.values()));
        Scale::of(
            skills
                .filter_map(|skill| skill.level(&self.vocabulary).ok())
                .collect::<Vec<_>>()
                .iter(),
        )
    }

    pub(super) fn request(&self, notes: &mut Vec<String>) -> Result<Request, Fault> {
        let (options, scale) = (&self.options, self.scale());
        let resolve = |entry: &super::RosterEntry| {
            entry.resolve(&self.vocabulary).map_err(|cause| Fault::at(&entry.name, cause))
        };
        let mut players = self.players.iter().map(resolve).collect::<Result<Vec<_>, _>>()?;
        let has_tiers = players.iter().any(|one| tier_of(one).is_some());
        notes.extend(self.tier_note(&players));
        self.stratify(&mut players)?;
        let players = self.rate(players, scale, notes)?;
        if let Scale::Marks(top) = scale {
            let unit = scale.unit();
            notes.push(say!(options.language, "skills-as-marks", top, unit));
        }

        let as_typed = |groups: &[Vec<PlayerId>]| -> Vec<Vec<PlayerId>> {
            let name = |name: &PlayerId| visible(name).parse().unwrap_or(name.clone());
            groups.iter().map(|group| group.iter().map(name).collect()).collect()
        };
        let mut apart = options.apart.clone();
        for (entry, player) in self.players.iter().zip(&players) {
            apart.extend(entry.avoid.iter().map(|other| vec![player.name.clone(), other.clone()]));
        }
        let mut request = Request::new(players, options.teams);
        request.roles = self.seats(&request.players, notes);
        request.team_size = options.team_size.or_else(|| self.team_size(&request, has_tiers));
        request.empty_seat /= scale.unit();
        request.bench = options.bench;
        let (count, teams) = (request.players.len(), options.teams);
        let is_size_open = request.roles.is_empty() && request.team_size.is_none();
        if options.bench && is_size_open && count.is_multiple_of(teams) {
            notes.push(say!(options.language, "nobody-sits-out", count, teams));
        }
        (request.together, request.apart) = (as_typed(&options.together), as_typed(&apart));
        request.spread_unranked = options.spread_unranked;
        request.weights = options.weights;
        (request.tolerance, request.seed) = (options.tolerance, options.seed);
        (request.history, request.rejected) = (options.history.clone(), options.rejected.clone());
        request.alternatives = options.alternatives.saturating_add(options.reroll);
        let share = options.time.secs_f64() / TIME_FOR_DEFAULT_STEPS.secs_f64();
        request.steps = (Request::DEFAULT_STEPS as f64 * share) as u64;
        Ok(request)
    }

    /// Gives everyone a rating: the stored one, or else the typed one, or else the default.
    fn rate(
        &self,
        players: Vec<ResolvedEntry>,
        scale: Scale,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Player>, Fault> {
        let language = self.options.language;
        let stored = |one: &ResolvedEntry| {
            self.stored.get(&one.player.name).map(|rating| scale.of_points(*rating))
        };
        let known = |one: &ResolvedEntry| stored(one).or(typed_rating(one));
        let asked =
            self.options.unranked.as_ref().map(|skill| skill.level(&self.vocabulary)).transpose();
        let asked =
            asked.map_err(|cause| Fault::at("unranked", cause))?.as_ref().and_then(Level::rating);
        let median = median(players.iter().filter_map(known).collect());
        let default = asked.or(median).unwrap_or(START_RATING);

        let mut defaulted = Vec::new();
        let mut rated = Vec::new();
        for one in &players {
            let mut player = one.player.clone();
            (player.rating, player.unranked) =
                (known(one).unwrap_or(default), known(one).is_none());
            defaulted.extend(player.unranked.then(|| player.name.to_string()));
            let shift = player.rating - typed_rating(one).unwrap_or(player.rating);
            for (role, level) in &one.role_levels {
                if level.rating().is_none() && !player.unranked {
                    defaulted.push(format!(
                        "{} ({})",
                        player.name,
                        self.vocabulary.role_label(role)
                    ));
                }
                player
                    .role_ratings
                    .insert(role.clone(), level.rating().map_or(default, |rating| rating + shift));
            }
            rated.push(player);
        }
        let (found, all) = (players.iter().filter_map(stored).count(), players.len());
        if self.options.group.is_some() {
            notes.push(say!(language, "rated-in-group", found, all));
        } else if let Some(ladder) = &self.options.ladder {
            notes.push(say!(language, "rated-on-ladder", found, all, ladder));
        }
        let differing = players.iter().filter_map(|one| {
            let (stored, typed) = (stored(one)?, typed_rating(one)?);
            let is_far = (stored - typed).abs() * scale.unit() >= NOTABLE_DIFFERENCE;
            is_far.then(|| format!("{} ({} → {})", one.player.name, figure(typed), figure(stored)))
        });
        let names = joined(&differing.collect::<Vec<_>>());
        notes.extend((!names.is_empty()).then(|| say!(language, "stored-far-from-typed", names)));
        if !defaulted.is_empty() {
            let (names, points) = (joined(&defaulted), figure(default));
            let why = (asked.is_none() && median.is_some())
                .then(|| say!(language, "as-the-median").to_owned());
            let why = why.unwrap_or_default();
            notes.push(say!(language, "unranked-count-as", points, why, names));
        }
        Ok(rated)
    }

    /// Says which game's tiers were assumed, since games count divisions in opposite ways.
    fn tier_note(&self, players: &[ResolvedEntry]) -> Option<String> {
        let (game, title) = (&self.vocabulary.game, self.vocabulary.title());
        players.iter().find_map(tier_of)?;
        Some(match (game.divisions > 1, game.counts_up) {
            (false, _) => say!(self.options.language, "tiers-of-game", title),
            (true, false) => say!(self.options.language, "tiers-counting-down", title),
            (true, true) => say!(self.options.language, "tiers-counting-up", title),
        })
    }

    fn stratify(&self, players: &mut [ResolvedEntry]) -> Result<(), Fault> {
        let Some(heading) = &self.options.stratify else { return Ok(()) };
        if is_tier_heading(heading) {
            players.iter_mut().for_each(|one| {
                one.player.grade = one.player.grade.take().or(tier_of(one).cloned())
            });
        }
        if players.iter().any(|one| one.player.grade.is_some()) {
            return Ok(());
        }
        let heading = quoted(heading);
        Err(Fault::at("stratify", say!(self.options.language, "column-is-empty", heading)))
    }

    /// One team's seats: those asked for, or else the game's, if the roster looks made for them.
    fn seats(&self, players: &[Player], notes: &mut Vec<String>) -> Vec<Name> {
        if let Some(asked) = &self.vocabulary.asked_roles {
            return asked.clone();
        }
        let (seats, teams) = (&self.vocabulary.game.roles, self.options.teams);
        let regulars = self.players.iter().filter(|entry| !entry.reserve).count();
        let naming = self.players.iter().filter(|entry| entry.names_roles()).count();
        let full_teams = |players: usize| players.checked_div(seats.len()).unwrap_or(0);
        let fits = full_teams(self.players.len()) >= teams
            && self
                .options
                .team_size
                .map_or(full_teams(regulars) <= teams, |size| size == seats.len());
        let is_pinned = self.players.iter().any(|entry| entry.role.is_some());
        let is_wanted = 2 * naming >= regulars && naming > 0 || is_pinned;
        let game = &self.vocabulary.game;
        let seats = match game.shares_roles {
            true => seats::shared(players, &game.other_roles, teams),
            false => seats.clone(),
        };
        let is_shared =
            game.shares_roles && self.options.team_size.is_none_or(|size| size <= seats.len());
        if is_wanted && (fits || is_shared) {
            let roles = joined(
                &seats.iter().map(|role| self.vocabulary.role_label(role)).collect::<Vec<_>>(),
            );
            notes.push(say!(self.options.language, "roles-of-a-team", roles));
            return seats;
        }
        if is_wanted && !seats.is_empty() && self.options.team_size.is_none() {
            let (count, size) = (regulars, seats.len());
            notes.push(say!(self.options.language, "roles-need-head-count", count, teams, size));
            return Vec::new();
        }
        let unused = || say!(self.options.language, "roles-not-used").to_owned();
        notes.extend((naming > 0).then(unused));
        Vec::new()
    }

    /// Shared seats are more than a team fills. And with a bench, teams have the size of the game
    /// whose tiers were typed, whether or not anyone names a role.
    fn team_size(&self, request: &Request, has_tiers: bool) -> Option<usize> {
        let (game, teams) = (&self.vocabulary.game, request.teams);
        let regulars = request.players.iter().filter(|player| !player.reserve).count();
        if !request.roles.is_empty() {
            let is_shared = game.shares_roles && self.vocabulary.asked_roles.is_none();
            return is_shared.then(|| regulars.div_ceil(teams));
        }
        let is_known = game.title.is_some() && (has_tiers || self.options.game.is_some());
        let size = game.team_size.unwrap_or(game.roles.len());
        (self.options.bench && is_known && size > 0 && regulars > size * teams).then_some(size)
    }
}

/// Someone with ratings only in roles has their mean.
fn typed_rating(one: &ResolvedEntry) -> Option<Points> {
    let in_roles: Vec<Points> =
        one.role_levels.iter().filter_map(|(_, level)| level.rating()).collect();
    let mean = (!in_roles.is_empty()).then(|| in_roles.iter().sum::<f64>() / in_roles.len() as f64);
    one.level.rating().or(mean.map(|mean| (mean * 100.0).round() / 100.0))
}

fn tier_of(one: &ResolvedEntry) -> Option<&Name> {
    let mut levels = [&one.level].into_iter().chain(one.role_levels.iter().map(|(_, level)| level));
    levels.find_map(|level| if let Level::Tier(tier, _) = level { Some(tier) } else { None })
}

/// Of two in the middle, the lower, so that it is a rating that someone has.
fn median(mut ratings: Vec<Points>) -> Option<Points> {
    ratings.sort_by(f64::total_cmp);
    ratings.get(ratings.len().checked_sub(1)? / 2).copied()
}
