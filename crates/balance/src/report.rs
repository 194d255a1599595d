//! Turns teams into the figures and warnings that a caller sees.

use evenmatch_terms::Points;

use crate::cost::{Objective, range};
use crate::post::{Post, Teams};
use crate::puzzle::is_within_one;
use crate::rule::Binding;
use crate::{Hooks, LaneGap, Request, RuleKind, Seat, SnakeDraft, Split, Team, Warning};

/// A favourite's chance over this earns a warning.
const FAIR_CHANCE: f64 = 0.55;

pub(crate) struct Reporter<'a> {
    pub(crate) request: &'a Request,
    pub(crate) rules: &'a [Binding],
    pub(crate) objective: &'a Objective,
    pub(crate) hooks: &'a Hooks<'a>,
}

impl Reporter<'_> {
    /// Describes teams that are in their final order. No split costs less than `bound`.
    pub(crate) fn describe(&self, mut teams: Teams, bound: Points) -> Split {
        let Self { request, objective, .. } = self;
        for team in &mut teams {
            team.sort_by(|&a, &b| {
                let by_rating = objective.rating(b).total_cmp(&objective.rating(a));
                a.role.cmp(&b.role).then(by_rating).then(a.player.cmp(&b.player))
            });
        }
        let ratings = |team: &Vec<Post>| team.iter().map(|&post| objective.rating(post)).collect();
        let (chances, win_chance) = self.chances(&teams.iter().map(ratings).collect::<Vec<_>>());
        let places = places(request, &teams);
        let benched = request.players.iter().zip(&places).filter(|(_, place)| place.is_none());
        let lanes = request.distinct_roles().into_iter().zip(objective.lane_gaps(&teams));
        let cost = objective.cost(&teams);
        Split {
            gap: tidy(range(teams.iter().map(|team| self.mean(team)))),
            optimal: cost <= bound + 2.0 * objective.noise,
            bench: benched.map(|(player, _)| player.name.clone()).collect(),
            cost: tidy(cost),
            bound: tidy(bound.min(cost)),
            win_chance,
            lane_gaps: lanes
                .map(|(role, gap)| LaneGap { role: role.clone(), gap: tidy(gap) })
                .collect(),
            spread_gap: tidy(range(teams.iter().map(|team| objective.spread(team)))),
            snake_draft: self.snake_draft(&teams),
            warnings: self.warnings(&teams, &places, win_chance),
            alternatives: Vec::new(),
            teams: teams
                .iter()
                .zip(chances)
                .map(|(team, chance)| self.team(team, chance))
                .collect(),
        }
    }

    fn team(&self, team: &[Post], win_chance: f64) -> Team {
        let roles = self.request.distinct_roles();
        let seat = |&post: &Post| Seat {
            name: self.request.players[post.player].name.clone(),
            role: roles.get(post.role).map(|&role| role.clone()),
            rating: self.objective.rating(post),
            off_role: self.objective.reluctance(post) > 0,
            unranked: self.request.players[post.player].unranked,
        };
        Team {
            players: team.iter().map(seat).collect(),
            mean: tidy(self.mean(team)),
            spread: tidy(self.objective.spread(team)),
            win_chance,
        }
    }

    /// The mean of those who play, which no empty seat is in.
    fn mean(&self, team: &[Post]) -> Points {
        team.iter().map(|&post| self.objective.rating(post)).sum::<f64>() / team.len() as f64
    }

    /// Each team's average chance against the others, and the highest chance of any pairing.
    fn chances(&self, teams: &[Vec<Points>]) -> (Vec<f64>, f64) {
        let (mut teams, size) = (teams.to_vec(), teams.iter().map(Vec::len).max().unwrap_or(0));
        teams.iter_mut().for_each(|team| team.resize(size, self.objective.empty_seat));
        let mut sums = vec![0.0; teams.len()];
        let mut highest: f64 = 0.5;
        for (a, b) in (0..teams.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let chance = self.hooks.win_chance(&teams[a], &teams[b]);
            sums[a] += chance;
            sums[b] += 1.0 - chance;
            highest = highest.max(chance).max(1.0 - chance);
        }
        (sums.iter().map(|sum| tidy(sum / (teams.len() - 1) as f64)).collect(), tidy(highest))
    }

    fn snake_draft(&self, teams: &Teams) -> SnakeDraft {
        let mut left: Vec<_> =
            teams.iter().flatten().map(|post| &self.request.players[post.player]).collect();
        left.sort_by(|a, b| b.rating.total_cmp(&a.rating).then(a.name.cmp(&b.name)));
        let mut names = vec![Vec::new(); teams.len()];
        let mut ratings = vec![Vec::new(); teams.len()];
        let turns = (0..teams.len()).chain((0..teams.len()).rev()).cycle();
        for (player, team) in left.into_iter().zip(turns) {
            names[team].push(player.name.clone());
            ratings[team].push(player.rating);
        }
        let means = ratings.iter().map(|team| team.iter().sum::<f64>() / team.len() as f64);
        SnakeDraft { gap: tidy(range(means)), win_chance: self.chances(&ratings).1, teams: names }
    }

    fn warnings(&self, teams: &Teams, places: &[Option<Place>], win_chance: f64) -> Vec<Warning> {
        let one_sided = (win_chance > FAIR_CHANCE).then_some(Warning::OneSided { win_chance });
        let uneven =
            teams.iter().any(|team| team.len() != teams[0].len()).then_some(Warning::UnevenTeams);
        let broken = self.rules.iter().filter(|binding| !self.holds(binding, places));
        let broken = broken.map(|Binding { rule, .. }| match rule.kind {
            RuleKind::Unranked => Warning::UnrankedBunched,
            _ => Warning::Broken { rule: rule.clone() },
        });
        one_sided.into_iter().chain(uneven).chain(broken).collect()
    }

    fn holds(&self, Binding { rule, members }: &Binding, places: &[Option<Place>]) -> bool {
        let mut playing = members.iter().filter_map(|&member| places[member]);
        let mut counts = vec![0; self.request.teams];
        playing.clone().for_each(|place| counts[place.team] += 1);
        match rule.kind {
            RuleKind::Together => counts.iter().filter(|&&count| count > 0).count() <= 1,
            RuleKind::Apart => counts.iter().all(|&count| count <= 1),
            RuleKind::Team => playing.any(|place| Some(place.team + 1) == rule.team),
            RuleKind::Roles => {
                playing.all(|place| rule.roles.contains(self.request.distinct_roles()[place.role]))
            }
            RuleKind::Grade | RuleKind::Unranked => is_within_one(counts.into_iter()),
        }
    }
}

#[derive(Clone, Copy)]
struct Place {
    team: usize,
    role: usize,
}

fn places(request: &Request, teams: &Teams) -> Vec<Option<Place>> {
    let mut places = vec![None; request.players.len()];
    for (team, posts) in teams.iter().enumerate() {
        posts.iter().for_each(|post| places[post.player] = Some(Place { team, role: post.role }));
    }
    places
}

/// Takes off the rounding error that would show 1.4 as 1.3999999999998636.
fn tidy(figure: f64) -> f64 {
    (figure * 1e9).round() / 1e9
}
