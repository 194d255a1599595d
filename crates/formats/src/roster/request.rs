//! From a roster and its options to the balancer's request, with a note for each thing assumed.

use evenmatch_balance::{Player, Request};
use evenmatch_terms::{Fault, Name, PlayerId, Points, START_RATING, Span};

use super::Roster;
use super::columns::is_tier_heading;
use super::dialect::Level;
use super::entry::Understood;
use super::say::say;
use super::wording::{figure, joined};
use super::words::visible;
use crate::error::quoted;

const HIGHEST_MARK: Points = 100.0;
/// The default steps get this long, so that on a usual machine they end the search before the clock
/// does, and the answer is the same each time.
const TIME_FOR_DEFAULT_STEPS: Span = Span::from_millis(1500);

impl Roster {
    pub(super) fn request(&self, notes: &mut Vec<String>) -> Result<Request, Fault> {
        let options = &self.options;
        let understand = |entry: &super::Entry| {
            entry.understand(&self.dialect).map_err(|cause| Fault::at(&entry.name, cause))
        };
        let mut players = self.players.iter().map(understand).collect::<Result<Vec<_>, _>>()?;
        notes.extend(self.tier_note(&players));
        self.stratify(&mut players)?;
        let players = self.rate(players, notes)?;
        notes.extend(are_marks(&players).then(|| {
            say!(
                options.language,
                "win chances mean little here: they take ratings as points around 1500",
                "승률은 1500점 안팎의 점수를 전제로 하므로 여기서는 큰 의미가 없습니다"
            )
        }));

        let as_typed = |groups: &[Vec<PlayerId>]| -> Vec<Vec<PlayerId>> {
            let name = |name: &PlayerId| visible(name).parse().unwrap_or(name.clone());
            groups.iter().map(|group| group.iter().map(name).collect()).collect()
        };
        let mut apart = options.apart.clone();
        for (entry, player) in self.players.iter().zip(&players) {
            apart.extend(entry.avoid.iter().map(|other| vec![player.name.clone(), other.clone()]));
        }
        let mut request = Request::new(players, options.teams);
        request.team_size = options.team_size;
        request.roles = self.seats(notes);
        request.bench = options.bench;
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
        players: Vec<Understood>,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Player>, Fault> {
        let language = self.options.language;
        let stored = |one: &Understood| self.stored.get(&one.player.name).copied();
        let known = |one: &Understood| stored(one).or(typed_rating(one));
        let asked =
            self.options.unranked.as_ref().map(|skill| skill.level(&self.dialect)).transpose();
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
                    defaulted.push(format!("{} ({})", player.name, self.dialect.role_label(role)));
                }
                player
                    .role_ratings
                    .insert(role.clone(), level.rating().map_or(default, |rating| rating + shift));
            }
            rated.push(player);
        }
        if let Some(ladder) = &self.options.ladder {
            let (found, all) = (players.iter().filter_map(stored).count(), players.len());
            notes.push(say!(
                language,
                "{found} of {all} players have a rating on the ladder `{ladder}`",
                "{all}명 중 {found}명은 `{ladder}`에 저장된 점수를 씁니다"
            ));
        }
        if !defaulted.is_empty() {
            let (names, points) = (joined(&defaulted), figure(default));
            let why = (asked.is_none() && median.is_some())
                .then(|| say!(language, ", the median of the others", " (나머지의 중앙값)"));
            let why = why.unwrap_or_default();
            notes.push(say!(
                language,
                "unranked players count as {points}{why}: {names}",
                "언랭은 {points}점으로 계산합니다{why}: {names}"
            ));
        }
        Ok(rated)
    }

    /// Says which game's tiers were assumed, since games count divisions in opposite ways.
    fn tier_note(&self, players: &[Understood]) -> Option<String> {
        let (game, title) = (&self.dialect.game, self.dialect.title());
        players.iter().find_map(tier_of)?;
        Some(match (game.divisions > 1, game.counts_up) {
            (false, _) => say!(
                self.options.language,
                "tiers are read as in {title}",
                "티어는 {title} 기준입니다"
            ),
            (true, false) => say!(
                self.options.language,
                "tiers are read as in {title}, where division 1 is the highest",
                "티어는 {title} 기준입니다 (1이 가장 높은 단계)"
            ),
            (true, true) => say!(
                self.options.language,
                "tiers are read as in {title}, where division 1 is the lowest",
                "티어는 {title} 기준입니다 (1이 가장 낮은 단계)"
            ),
        })
    }

    fn stratify(&self, players: &mut [Understood]) -> Result<(), Fault> {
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
        Err(Fault::at(
            "stratify",
            say!(
                self.options.language,
                "nobody has a value for {heading}",
                "{heading} 값이 있는 사람이 없습니다"
            ),
        ))
    }

    /// One team's seats: those asked for, or else the game's, if the roster looks made for them.
    fn seats(&self, notes: &mut Vec<String>) -> Vec<Name> {
        if let Some(asked) = &self.dialect.asked_roles {
            return asked.clone();
        }
        let (seats, teams) = (&self.dialect.game.roles, self.options.teams);
        let regulars = self.players.iter().filter(|entry| !entry.reserve).count();
        let naming = self.players.iter().filter(|entry| entry.names_roles()).count();
        let full_teams = |players: usize| players.checked_div(seats.len()).unwrap_or(0);
        let fits = full_teams(self.players.len()) >= teams
            && self
                .options
                .team_size
                .map_or(full_teams(regulars) <= teams, |size| size == seats.len());
        let is_pinned = self.players.iter().any(|entry| entry.role.is_some());
        if fits && (2 * naming >= regulars && naming > 0 || is_pinned) {
            let roles =
                joined(&seats.iter().map(|role| self.dialect.role_label(role)).collect::<Vec<_>>());
            notes.push(say!(
                self.options.language,
                "each team's roles are {roles}",
                "팀마다 포지션은 {roles}입니다"
            ));
            return seats.clone();
        }
        let unused = || {
            say!(
                self.options.language,
                "roles are not used, since no team's roles were given",
                "포지션은 반영하지 않았습니다. 반영하려면 한 팀의 포지션을 정해 주세요"
            )
        };
        notes.extend((naming > 0).then(unused));
        Vec::new()
    }
}

/// Whether the ratings look like marks out of 10 or 100, not points on the usual scale.
pub fn are_marks(players: &[Player]) -> bool {
    !players.is_empty() && players.iter().all(|player| player.rating <= HIGHEST_MARK)
}

/// Someone with ratings only in roles has their mean.
fn typed_rating(one: &Understood) -> Option<Points> {
    let in_roles: Vec<Points> =
        one.role_levels.iter().filter_map(|(_, level)| level.rating()).collect();
    let mean = (!in_roles.is_empty()).then(|| in_roles.iter().sum::<f64>() / in_roles.len() as f64);
    one.level.rating().or(mean.map(|mean| (mean * 100.0).round() / 100.0))
}

fn tier_of(one: &Understood) -> Option<&Name> {
    let mut levels = [&one.level].into_iter().chain(one.role_levels.iter().map(|(_, level)| level));
    levels.find_map(|level| if let Level::Tier(tier, _) = level { Some(tier) } else { None })
}

/// Of two in the middle, the lower, so that it is a rating that someone has.
fn median(mut ratings: Vec<Points>) -> Option<Points> {
    ratings.sort_by(f64::total_cmp);
    ratings.get(ratings.len().checked_sub(1)? / 2).copied()
}
