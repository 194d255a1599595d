//! Small random rosters with every kind of rule, against a search that tries everything.

use evenmatch_balance::{
    Hooks, NoSplit, Player, Request, Round, Rule, RuleKind, Split, Warning, split,
};
use evenmatch_terms::{Name, PlayerId};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::group::{group, names};

/// Each player's team and role, or `None` on the bench.
type Seating = [Option<(usize, Option<Name>)>];

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("EVENMATCH_CASES").map_or(600, |cases| cases.parse().unwrap())
}

#[test]
fn the_search_agrees_with_trying_everything() {
    let (mut solved, mut impossible) = (0, 0);
    for seed in seeds() {
        let request = random_request(seed);
        match (split(&request, &Hooks::default()), lowest_cost(&request)) {
            (Ok(split), Some(lowest)) => {
                let cost = cost(&request, &seating_of(&request, &split));
                assert!(
                    cost.is_some_and(|cost| (cost - lowest).abs() < 1e-6),
                    "seed {seed}: {cost:?}, not {lowest}"
                );
                assert!(
                    split.optimal && (split.cost - lowest).abs() < 1e-6,
                    "seed {seed}: {split:?}"
                );
                solved += 1;
            }
            (Err(NoSplit::Impossible(_)), None) => impossible += 1,
            (answer, lowest) => panic!("seed {seed}: {answer:?}, but brute force found {lowest:?}"),
        }
    }
    assert!(solved > 3 * impossible / 2 && impossible > solved / 20, "{solved} and {impossible}");
}

#[test]
fn a_search_that_is_cut_short_keeps_the_rules_and_claims_no_more_than_it_knows() {
    for seed in seeds() {
        let mut request = random_request(seed);
        request.steps = seed % 8 * 500;
        let Ok(split) = split(&request, &Hooks::default()) else { continue };
        let lowest = lowest_cost(&request).unwrap();
        assert!(cost(&request, &seating_of(&request, &split)).is_some(), "seed {seed}");
        assert!(split.bound < lowest + 1e-6, "seed {seed}: a bound of {} on {lowest}", split.bound);
        assert!(!split.optimal || split.cost < lowest + 1e-6, "seed {seed}");
    }
}

#[test]
fn a_clash_is_impossible_and_has_no_rule_to_spare() {
    for seed in seeds() {
        let request = random_request(seed);
        let Err(NoSplit::Impossible(clash)) = split(&request, &Hooks::default()) else { continue };
        assert_eq!(lowest_cost(&with_only(&request, &clash.rules)), None, "seed {seed}");
        for spared in 0..clash.rules.len() {
            let mut rest = clash.rules.clone();
            rest.remove(spared);
            assert!(lowest_cost(&with_only(&request, &rest)).is_some(), "seed {seed}: {clash}");
        }
    }
}

#[test]
fn draws_and_alternatives_keep_the_rules_too() {
    for seed in seeds().step_by(3) {
        let mut request = random_request(seed);
        (request.tolerance, request.alternatives) = (Some(40.0), 2);
        let Ok(first) = split(&request, &Hooks::default()) else { continue };
        assert!(first.cost <= first.bound + 40.0 + 1e-6, "seed {seed}");
        for split in first.alternatives.iter().chain([&first]) {
            assert!(cost(&request, &seating_of(&request, split)).is_some(), "seed {seed}");
            assert!(
                !split.warnings.iter().any(|w| matches!(w, Warning::Broken { .. })),
                "seed {seed}"
            );
        }
    }
}

fn random_request(seed: u64) -> Request {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let (teams, roles) =
        *[(2, ""), (3, ""), (4, ""), (2, "a b c"), (2, "a b b"), (3, "a b"), (2, "a b c c")]
            .choose(rng)
            .unwrap();
    let (grain, top) = *[(1, 2000), (100, 4), (1, 6)].choose(rng).unwrap();
    let ratings: Vec<i32> =
        (0..rng.random_range(teams + 1..=8)).map(|_| grain * rng.random_range(0..top)).collect();
    let mut request = group(&ratings, teams);
    (request.roles, request.seed, request.bench) = (names(roles), seed, rng.random_ratio(1, 4));
    // After the first round it is the search that picks the bench, as trying everything does.
    (request.history, request.tolerance) = (vec![Round::default()], Some(0.0));
    request.empty_seat = f64::from(grain * top / 2);
    request.team_size = rng.random_ratio(1, 8).then_some(2);
    let (has_grades, has_fractions) = (rng.random_ratio(1, 4), rng.random_ratio(1, 6));
    for player in &mut request.players {
        player.rating += if has_fractions { rng.random::<f64>() } else { 0.0 };
        player.grade = has_grades.then(|| names("x y z").choose(rng).unwrap().clone());
        player.team = rng.random_ratio(1, 12).then(|| rng.random_range(1..=teams));
        player.apart.extend(names("r s").into_iter().filter(|_| rng.random_ratio(1, 7)));
        give_roles(player, &names(roles), f64::from(grain), rng);
    }
    let everyone: Vec<PlayerId> =
        request.players.iter().map(|player| player.name.clone()).collect();
    // The search benches a party whole if it can, so it need not find the cheapest way to part one.
    let has_bench = playing(&request) < everyone.len();
    if has_bench {
        request.players.iter_mut().skip(2).for_each(|player| player.team = None);
    } else {
        for _ in 0..rng.random_range(0..3) {
            request.together.push(everyone.sample(rng, 2).cloned().collect());
        }
    }
    let mut weight =
        |most: f64| if rng.random_ratio(1, 5) { most * rng.random::<f64>() } else { 0.0 };
    (request.weights.lanes, request.weights.spread, request.weights.first_choice) =
        (weight(1.0), weight(1.0), weight(50.0));
    request
}

fn give_roles(player: &mut Player, roles: &[Name], grain: f64, rng: &mut ChaCha8Rng) {
    let mut some = |chance: f64| -> Vec<Name> {
        roles.iter().filter(|_| rng.random_bool(chance)).cloned().collect()
    };
    (player.roles, player.preferred, player.disliked) = (some(0.3), some(0.3), some(0.1));
    player.role = some(0.03).pop();
    for role in some(0.3) {
        player
            .role_ratings
            .insert(role, player.rating - grain * f64::from(rng.random_range(0..3) * 41));
    }
}

/// The same players and teams, bound by just these rules.
fn with_only(request: &Request, rules: &[Rule]) -> Request {
    let mut bare = request.clone();
    bare.together.clear();
    for player in &mut bare.players {
        *player = Player::new(player.name.clone(), player.rating);
    }
    for rule in rules {
        let bound = bare.players.iter_mut().filter(|player| rule.players.contains(&player.name));
        match rule.kind {
            RuleKind::Together => bare.together.push(rule.players.clone()),
            RuleKind::Apart => bound.for_each(|player| player.apart.extend(rule.label.clone())),
            RuleKind::Team => bound.for_each(|player| player.team = rule.team),
            RuleKind::Roles => bound.for_each(|player| player.roles = rule.roles.clone()),
            _ => bound.for_each(|player| player.grade = rule.label.clone()),
        }
    }
    bare
}

fn playing(request: &Request) -> usize {
    let size = request.team_size.or(Some(request.roles.len()).filter(|seats| *seats > 0));
    let most = size.map_or(usize::MAX, |size| size * request.teams).min(request.players.len());
    if request.bench { most / request.teams * request.teams } else { most }
}

fn seating_of(request: &Request, split: &Split) -> Vec<Option<(usize, Option<Name>)>> {
    let place = |player: &Player| {
        let mut seats = split
            .teams
            .iter()
            .enumerate()
            .flat_map(|(n, team)| team.players.iter().map(move |s| (n, s)));
        let place = seats
            .find(|(_, seat)| seat.name == player.name)
            .map(|(n, seat)| (n, seat.role.clone()));
        assert_eq!(place.is_none(), split.bench.contains(&player.name));
        place
    };
    request.players.iter().map(place).collect()
}

fn lowest_cost(request: &Request) -> Option<f64> {
    fn extend(request: &Request, seating: &mut Vec<Option<(usize, Option<Name>)>>) -> Option<f64> {
        if !has_seats_for(request, seating) {
            return None;
        }
        if seating.len() == request.players.len() {
            return cost(request, seating);
        }
        let mut roles: Vec<Option<Name>> = request.roles.iter().cloned().map(Some).collect();
        roles.dedup();
        roles.resize(roles.len().max(1), None);
        let places = (0..request.teams)
            .flat_map(|team| roles.iter().map(move |role| Some((team, role.clone()))));
        let try_place = |place| {
            seating.push(place);
            let lowest = extend(request, seating);
            seating.pop();
            lowest
        };
        places.chain([None]).filter_map(try_place).min_by(f64::total_cmp)
    }
    extend(request, &mut Vec::new())
}

/// Whether the newest player's place is one that they accept, and that has room.
fn has_seats_for(request: &Request, seating: &Seating) -> bool {
    let Some(newest) = seating.last() else { return true };
    let player = &request.players[seating.len() - 1];
    let alike = seating.iter().filter(|place| *place == newest).count();
    let Some((team, role)) = newest else {
        return player.team.is_none() && alike <= request.players.len() - playing(request);
    };
    let size = seating.iter().flatten().filter(|place| place.0 == *team).count();
    let suits = |role: &Name| match &player.role {
        Some(pinned) => pinned == role,
        None => player.roles.is_empty() || player.roles.contains(role),
    };
    size <= playing(request).div_ceil(request.teams)
        && player.team.is_none_or(|pinned| pinned == team + 1)
        && role.as_ref().is_none_or(|role| {
            suits(role) && alike <= request.roles.iter().filter(|r| *r == role).count()
        })
}

/// `None` if the seating breaks a rule.
fn cost(request: &Request, seating: &Seating) -> Option<f64> {
    let team = |number: usize| -> Vec<(&Player, Option<&Name>)> {
        let places =
            request.players.iter().zip(seating).filter_map(|(p, place)| Some((p, place.as_ref()?)));
        places
            .filter(|(_, place)| place.0 == number)
            .map(|(p, place)| (p, place.1.as_ref()))
            .collect()
    };
    let teams: Vec<_> = (0..request.teams).map(team).collect();
    let counts = |is_one: &dyn Fn(&Player) -> bool| -> Vec<f64> {
        teams
            .iter()
            .map(|team| team.iter().filter(|(player, _)| is_one(player)).count() as f64)
            .collect()
    };
    let is_legal = range(&counts(&|_| true)) <= 1.0
        && seating.iter().flatten().count() == playing(request)
        && (1..=seating.len()).all(|count| has_seats_for(request, &seating[..count]))
        && request
            .together
            .iter()
            .all(|party| !counts(&|p| party.contains(&p.name)).contains(&1.0))
        && ["r", "s"]
            .iter()
            .all(|label| counts(&|p| p.apart.iter().any(|l| l == label)).iter().all(|n| *n <= 1.0))
        && ["x", "y", "z"]
            .iter()
            .all(|grade| range(&counts(&|p| p.grade.as_deref() == Some(grade))) <= 1.0);
    is_legal.then(|| price(request, &teams))
}

fn price(request: &Request, teams: &[Vec<(&Player, Option<&Name>)>]) -> f64 {
    let ratings = |team: &[(&Player, Option<&Name>)], lane: Option<&Name>| -> Vec<f64> {
        let in_lane = team.iter().filter(|(_, role)| lane.is_none() || *role == lane);
        in_lane
            .map(|(p, role)| *role.and_then(|role| p.role_ratings.get(role)).unwrap_or(&p.rating))
            .collect()
    };
    let gap_in = |lane: Option<&Name>, figure: fn(&[f64]) -> f64| {
        let teams =
            teams.iter().map(|team| ratings(team, lane)).filter(|ratings| !ratings.is_empty());
        range(&teams.map(|ratings| figure(&ratings)).collect::<Vec<_>>())
    };
    let mut lanes = request.roles.clone();
    lanes.dedup();
    let lane_gap: f64 =
        lanes.iter().map(|lane| gap_in(Some(lane), mean) / lanes.len() as f64).sum();
    let off_role = teams.iter().flatten().map(|&(player, role)| match role {
        Some(role) if player.role.as_ref() == Some(role) => 0.0,
        Some(role) if player.disliked.contains(role) => 2.0,
        Some(role) if !player.preferred.is_empty() && !player.preferred.contains(role) => 1.0,
        _ => 0.0,
    });
    let everyone: Vec<f64> = request.players.iter().map(|player| player.rating).collect();
    let with_empty_seat = |team: &Vec<_>| {
        let mut seats = ratings(team, None);
        let size = playing(request).div_ceil(request.teams);
        seats.resize(size, (mean(&everyone) - request.empty_seat).round());
        mean(&seats)
    };
    range(&teams.iter().map(with_empty_seat).collect::<Vec<_>>())
        + request.weights.lanes * lane_gap
        + request.weights.spread * gap_in(None, deviation)
        + request.weights.first_choice * off_role.sum::<f64>()
}

fn mean(figures: &[f64]) -> f64 {
    figures.iter().sum::<f64>() / figures.len() as f64
}

fn deviation(figures: &[f64]) -> f64 {
    mean(&figures.iter().map(|x| (x - mean(figures)).powi(2)).collect::<Vec<_>>()).sqrt()
}

fn range(figures: &[f64]) -> f64 {
    figures.iter().flat_map(|a| figures.iter().map(move |b| a - b)).fold(0.0, f64::max)
}
