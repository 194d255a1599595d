//! Judges a line-up from the JSON of a config and its tickets. It shares no code with the matcher.

use std::collections::{BTreeMap, BTreeSet};

use evenmatch_matcher::{TeamSummary, WinChance};
use serde_json::Value;

const SLACK: f64 = 1e-6;

/// A win chance that is easy to work out again here.
pub(crate) fn win_chance() -> WinChance {
    WinChance::new(|team: TeamSummary, other| 0.5 + (team.mean - other.mean) / 1000.0)
}

#[derive(Clone, Copy)]
pub(crate) struct CheckedPlayer<'a> {
    pub(crate) ticket: &'a Value,
    pub(crate) player: &'a Value,
    pub(crate) role: Option<&'a str>,
}

#[derive(Clone, Default)]
pub(crate) struct CheckedTeam<'a> {
    pub(crate) guests: Vec<CheckedPlayer<'a>>,
    /// Each bot's role and rating.
    pub(crate) bots: Vec<(Option<&'a str>, f64)>,
}

pub(crate) struct Checker<'a> {
    pub(crate) config: &'a Value,
    /// Each earlier match, as its players' ids.
    pub(crate) earlier: Vec<BTreeSet<String>>,
    pub(crate) now: f64,
}

pub(crate) type Verdict = Result<(), &'static str>;

fn require(holds: bool, foul: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(foul) }
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(0.0)
}

fn secs(span: &Value) -> Option<f64> {
    Some(span.as_str()?.trim_end_matches('s').parse().unwrap())
}

pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn highest(numbers: impl IntoIterator<Item = f64>) -> f64 {
    numbers.into_iter().fold(f64::MIN, f64::max)
}

fn width(numbers: impl Iterator<Item = f64> + Clone) -> f64 {
    highest(numbers.clone()) + highest(numbers.map(|number| -number))
}

fn mean(weighted: impl Iterator<Item = (f64, f64)> + Clone) -> f64 {
    weighted.clone().map(|(x, weight)| x * weight).sum::<f64>() / weighted.map(|x| x.1).sum::<f64>()
}

fn limit(limit: &Value, waited: f64) -> f64 {
    match limit {
        Value::Null => f64::INFINITY,
        Value::Array(steps) => {
            number(&steps.iter().rfind(|step| secs(&step["after"]) <= Some(waited)).unwrap()["max"])
        }
        Value::Object(_) => (number(&limit["start"]) + number(&limit["per_second"]) * waited)
            .min(limit["max"].as_f64().unwrap_or(f64::INFINITY)),
        constant => number(constant),
    }
}

impl Checker<'_> {
    pub(crate) fn check(&self, teams: &[CheckedTeam], region: Option<&str>) -> Verdict {
        let everyone = Vec::from_iter(teams.iter().flat_map(|team| team.guests.iter().copied()));
        let waits = everyone.iter().map(|guest| self.wait(guest));
        let waited = match self.config["widen_by"] == "oldest" {
            true => highest(waits.clone()),
            false => -highest(waits.clone().map(|wait| -wait)),
        };
        let timeout = secs(&self.config["timeout"]).unwrap();
        require(waits.into_iter().all(|wait| (0.0..=timeout).contains(&wait)), "not waiting")?;
        let ids = BTreeSet::from_iter(everyone.iter().map(|guest| guest.player["id"].as_str()));
        require(ids.len() == everyone.len(), "a player twice")?;
        self.check_shape(teams, waited)?;
        self.check_attributes(teams, &everyone, waited)?;
        for (a, team) in teams.iter().flat_map(|team| team.guests.iter().map(move |a| (a, team))) {
            self.check_seat(a, team, region, waited)?;
            let mut others = everyone.iter().filter(|b| b.ticket["id"] != a.ticket["id"]);
            others.try_for_each(|b| self.check_pair(a, b))?;
            let mut bots = teams.iter().flat_map(|team| &team.bots);
            bots.try_for_each(|(_, rating)| self.check_range(a, *rating))?;
        }
        let mut measures = self.measures(teams, &everyone);
        let quality = measures.remove("quality").unwrap();
        let floor = self.config["min_quality"].as_f64();
        require(floor.is_none_or(|floor| quality + SLACK >= floor), "quality")?;
        measures.into_iter().try_for_each(|(name, measure)| {
            require(measure <= limit(&self.config["limits"][name], waited) + SLACK, name)
        })
    }

    fn wait(&self, guest: &CheckedPlayer) -> f64 {
        self.now - number(&guest.ticket["at"])
    }

    fn check_shape(&self, teams: &[CheckedTeam], waited: f64) -> Verdict {
        let config = self.config;
        let bots = teams.iter().map(|team| team.bots.len()).sum::<usize>() as f64;
        let bots_are_due = secs(&config["bots"]["after"]).is_some_and(|after| waited >= after);
        require(bots == 0.0 || bots_are_due && bots <= number(&config["bots"]["max"]), "bots")?;
        let may_be_short = bots == 0.0 && waited >= secs(&config["timeout"]).unwrap() / 2.0;
        let fits = |count: usize, full: &str, fewest: &str| {
            let fewest = config.get(fewest).filter(|_| may_be_short).unwrap_or(&config[full]);
            (number(fewest)..=number(&config[full])).contains(&(count as f64))
        };
        require(fits(teams.len(), "teams", "min_teams"), "the number of teams")?;
        teams.iter().try_for_each(|team| {
            let roles = team.guests.iter().map(|g| g.role).chain(team.bots.iter().map(|b| b.0));
            require(fits(roles.clone().count(), "team_size", "min_team_size"), "a team's size")?;
            let has_room = |role: Option<&str>| match role {
                None => config["roles"].is_null(),
                Some(name) => {
                    let taken = roles.clone().filter(|other| *other == role).count();
                    taken as f64 <= number(&config["roles"][name])
                }
            };
            require(roles.clone().all(has_room), "a team's roles")
        })
    }

    fn check_attributes(
        &self,
        teams: &[CheckedTeam],
        everyone: &[CheckedPlayer],
        waited: f64,
    ) -> Verdict {
        let rules = list(&self.config["attributes"]).iter();
        rules.filter(|rule| secs(&rule["until"]).is_none_or(|t| waited < t)).try_for_each(|rule| {
            let holds = |group: &[CheckedPlayer]| {
                let name = rule["name"].as_str().unwrap();
                let values = group.iter().map(|guest| &guest.player["attributes"][name]);
                let Some(first) = values.clone().next() else { return true };
                match rule["rule"].as_str().unwrap() {
                    "equal" => values.into_iter().all(|value| value == first),
                    "overlap" => {
                        list(first).iter().any(|x| values.clone().all(|v| list(v).contains(x)))
                    }
                    _ => width(values.map(number)) <= limit(&rule["distance"], waited) + SLACK,
                }
            };
            match rule["per"] == "team" {
                true => require(teams.iter().all(|team| holds(&team.guests)), "a team's attribute"),
                false => require(holds(everyone), "an attribute"),
            }
        })
    }

    fn check_seat(
        &self,
        me: &CheckedPlayer,
        team: &CheckedTeam,
        region: Option<&str>,
        waited: f64,
    ) -> Verdict {
        let sits_here = |id: &Value| team.guests.iter().any(|mate| mate.player["id"] == *id);
        let party = list(&me.ticket["players"]);
        require(party.iter().all(|mate| sits_here(&mate["id"])), "a party is split")?;
        require(!list(&me.player["avoid_as_teammate"]).iter().any(sits_here), "an avoided mate")?;
        let wishes = list(&me.player["roles"]);
        let autofill = secs(&self.config["autofill"]["after"]).is_some_and(|t| self.wait(me) >= t);
        let wished = wishes.is_empty() || wishes.iter().any(|wish| wish.as_str() == me.role);
        require(wished || autofill, "an unwanted role")?;
        let ping = region.and_then(|region| me.player["latency"][region].as_f64());
        let most = limit(&self.config["limits"]["latency"], waited) + SLACK;
        require(me.player["latency"].is_null() || ping.is_some_and(|ms| ms <= most), "latency")
    }

    fn check_pair(&self, me: &CheckedPlayer, other: &CheckedPlayer) -> Verdict {
        let (config, waited) = (self.config, self.wait(me));
        let insists = |key: &str| secs(&config[key]).is_none_or(|until| waited < until);
        let pooled = |key: &str| secs(&config["pools"][key]).is_some_and(|until| waited < until);
        let party = |guest: &CheckedPlayer| list(&guest.ticket["players"]).to_vec();
        let is_new = |guest| party(guest).iter().all(|player| player["games"] == 2);
        let is_smurf = |guest| party(guest).iter().any(|player| player["suspected_smurf"] == true);
        require(!(pooled("newcomers_until") && is_new(me) && !is_new(other)), "newcomers")?;
        require(!(pooled("smurfs_until") && is_smurf(me) && !is_smurf(other)), "smurfs")?;
        self.check_range(me, number(&other.player["rating"]))?;
        let (me, other) = (me.player, other.player);
        require(!list(&me["avoid"]).contains(&other["id"]), "an avoided player")?;
        let opts_out = me["crossplay"] == false && insists("crossplay_opt_out_until");
        require(!opts_out || me["platform"] == other["platform"], "crossplay")
    }

    fn check_range(&self, me: &CheckedPlayer, rating: f64) -> Verdict {
        let insists = secs(&self.config["rating_range_until"]).is_none_or(|t| self.wait(me) < t);
        let (range, above) = (&me.player["rating_range"], rating - number(&me.player["rating"]));
        let within = (-number(&range["below"])..=number(&range["above"])).contains(&above);
        require(range.is_null() || within || !insists, "a rating range")
    }

    fn rating(&self, guest: &CheckedPlayer) -> f64 {
        let in_role = guest.role.and_then(|role| guest.player["role_ratings"].get(role));
        let own = number(in_role.unwrap_or(&guest.player["rating"]));
        let party = list(&guest.ticket["players"]);
        let mates = party.iter().filter(|mate| mate["id"] != guest.player["id"]);
        let best = highest(mates.map(|mate| number(&mate["rating"]))).max(own);
        own + number(&self.config["party_pull"]) * (best - own)
            + number(&self.config["party_bonus"][party.len().to_string()])
    }

    /// The spread is net of the window that uncertainty adds.
    fn measures(
        &self,
        teams: &[CheckedTeam],
        everyone: &[CheckedPlayer],
    ) -> BTreeMap<&'static str, f64> {
        let weight = |role: Option<&str>| {
            role.and_then(|role| self.config["role_weights"][role].as_f64()).unwrap_or(1.0)
        };
        let seats = Vec::from_iter(teams.iter().map(|team| {
            let players = team.guests.iter().map(|guest| (guest.role, self.rating(guest)));
            Vec::from_iter(players.chain(team.bots.iter().copied()).map(|(r, x)| (x, weight(r))))
        }));
        let means = seats.iter().map(|seats| mean(seats.iter().copied()));
        let middle = mean(seats.iter().flatten().copied());
        let deviations = seats.iter().zip(means.clone()).map(|(seats, own)| {
            mean(seats.iter().map(|(rating, _)| ((rating - own).powi(2), 1.0))).sqrt()
        });
        let party_means = everyone.iter().map(|guest| {
            let party = everyone.iter().filter(|mate| mate.ticket["id"] == guest.ticket["id"]);
            mean(party.map(|mate| (self.rating(mate), 1.0)))
        });
        let bots = teams.iter().flat_map(|team| team.bots.iter().map(|bot| bot.1));
        let pairs = means.clone().enumerate().flat_map(|(place, own)| {
            let others = means.clone().take(place);
            others.map(move |other| ((1.0 - (own - other).abs() / 400.0).max(0.0), 1.0))
        });
        let doubt = highest(everyone.iter().map(|guest| number(&guest.player["deviation"])));
        let off_role = everyone.iter().filter(|guest| {
            list(&guest.player["roles"]).first().is_some_and(|first| first.as_str() != guest.role)
        });
        let largest_parties = teams.iter().map(|team| {
            highest(team.guests.iter().map(|g| list(&g.ticket["players"]).len() as f64)).max(1.0)
        });
        BTreeMap::from([
            ("quality", if teams.len() > 1 { mean(pairs) } else { 1.0 }),
            (
                "spread",
                width(party_means.chain(bots)) - doubt * number(&self.config["uncertainty_window"]),
            ),
            ("team_gap", width(means.clone())),
            ("team_distance", highest(means.clone().map(|own| (own - middle).abs()))),
            ("win_chance", (0.5 + width(means) / 1000.0).min(1.0)),
            ("variance_gap", width(deviations)),
            ("role_gap", self.role_gap(teams)),
            ("off_role", off_role.count() as f64),
            ("party_mismatch", width(largest_parties)),
            ("rematch", self.reunions(everyone)),
            ("size_gap", width(seats.iter().map(|seats| seats.len() as f64))),
        ])
    }

    fn role_gap(&self, teams: &[CheckedTeam]) -> f64 {
        let mut opposites: BTreeMap<_, Vec<f64>> = BTreeMap::new();
        for team in teams {
            let mut seats = Vec::from_iter(team.guests.iter().map(|g| (g.role, self.rating(g))));
            seats.sort_by(|a, b| b.partial_cmp(a).unwrap());
            for (rank, seat) in seats.chunk_by(|a, b| a.0 == b.0).flat_map(|s| s.iter().enumerate())
            {
                opposites.entry((seat.0, rank)).or_default().push(seat.1);
            }
        }
        highest(opposites.values().map(|ratings| width(ratings.iter().copied())))
    }

    fn reunions(&self, everyone: &[CheckedPlayer]) -> f64 {
        let has = |past: &BTreeSet<String>, g: &CheckedPlayer| {
            past.contains(g.player["id"].as_str().unwrap())
        };
        let pairs = everyone.iter().flat_map(|a| everyone.iter().map(move |b| (a, b)));
        let pairs = pairs.filter(|(a, b)| a.ticket["id"].as_str() < b.ticket["id"].as_str());
        pairs.filter(|(a, b)| self.earlier.iter().any(|past| has(past, a) && has(past, b))).count()
            as f64
    }
}
