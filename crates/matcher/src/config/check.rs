//! Finds what makes a queue's config impossible.

use std::ops::RangeInclusive;

use evenmatch_terms::{Fault, MAX_MAGNITUDE, Name, Span, is_sane};

use super::{AttributeRule, AttributeTest, Limit, Minimum, QueueConfig, Side};
use crate::{MAX_MATCH_SIZE, MAX_ROLES};

const MAX_RULES: usize = 32;
const MAX_WILDCARDS: usize = 8;
const MAX_STEPS: usize = 32;
const MAX_AVOID: u32 = 1000;
const MAX_STORED: u32 = 1_000_000;
const MAX_TICKETS: usize = 10_000_000;
/// A replay runs every tick of a ticket's wait.
const MAX_TICKS_WAITED: i64 = 1_000_000;

impl QueueConfig {
    /// Everything that makes this queue impossible, with paths relative to its table.
    pub fn check(&self) -> Vec<Fault> {
        let mut faults = Faults::default();
        self.check_shape(&mut faults);
        self.check_times(&mut faults);
        self.check_measures(&mut faults);
        self.check_parties(&mut faults);
        self.check_options(&mut faults);
        let of_schedule = self.schedule.iter().flat_map(super::Schedule::check);
        faults.0.extend(of_schedule.map(|fault| fault.within("schedule")));
        faults.count("attributes", self.attributes.len(), 0, MAX_RULES);
        for (place, rule) in self.attributes.iter().enumerate() {
            faults.within("attributes", |f| f.within(place, |f| rule.check(&self.sides, f)));
        }
        faults.0
    }

    fn check_shape(&self, faults: &mut Faults) {
        if self.sides.is_empty() {
            self.shape().iter().for_each(|side| side.check(faults));
        } else {
            self.check_sides(faults);
        }
        let key = if self.sides.is_empty() { "teams" } else { "sides" };
        if faults.0.is_empty() && self.match_size() > MAX_MATCH_SIZE {
            let cause = format!("a match would hold {} players", self.match_size());
            faults.add(key, cause, format!("use at most {MAX_MATCH_SIZE} players in all"));
        }
        let roles = self.role_names();
        if roles.len() > MAX_ROLES {
            let cause = format!("{} different roles", roles.len());
            faults.add("roles", cause, format!("use at most {MAX_ROLES}"));
        }
        faults.within("role_weights", |faults| {
            for (role, weight) in &self.role_weights {
                faults.known(role, "role", role, roles.iter());
                faults.number(role, *weight, 0.01, 100.0);
            }
        });
    }

    fn check_sides(&self, faults: &mut Faults) {
        let plain = Self::default();
        let replaced = [
            ("teams", self.teams != plain.teams && self.teams as usize != self.team_count()),
            ("team_size", self.team_size != plain.team_size),
            ("min_teams", self.min_teams.is_some()),
            ("min_team_size", self.min_team_size.is_some()),
            ("roles", !self.roles.is_empty()),
        ];
        for (key, _) in replaced.into_iter().filter(|(_, given)| *given) {
            faults.add(key, "has no effect beside `sides`", "state it in each side instead");
        }
        faults.within("sides", |faults| {
            for (place, side) in self.sides.iter().enumerate().take(MAX_MATCH_SIZE) {
                faults.within(place, |faults| {
                    side.check(faults);
                    if self.sides[..place].iter().any(|earlier| earlier.name == side.name) {
                        let help = "name each side differently, or give one `teams = 2`";
                        faults.add("name", format!("two sides are named `{}`", side.name), help);
                    }
                });
            }
        });
    }

    fn check_times(&self, faults: &mut Faults) {
        let lengths = [
            ("tick", Some(self.tick)),
            ("ready_check", self.ready_check),
            ("lapse_after", self.lapse_after),
            ("result_timeout", Some(self.result_timeout)),
            ("contest_within", Some(self.contest_within)),
        ];
        for (key, _) in lengths.iter().filter(|(_, span)| span.is_some_and(|s| s <= Span::ZERO)) {
            faults.add(key, "must be longer than 0s", "give a length of time such as \"10s\"");
        }
        if self.timeout < self.tick {
            let cause = "is shorter than a tick, so tickets would expire unseen";
            faults.add("timeout", cause, format!("use at least \"{}\"", self.tick));
        } else if self.tick > Span::ZERO && self.timeout > self.tick * MAX_TICKS_WAITED {
            let cause = format!("is more than {MAX_TICKS_WAITED} ticks");
            faults.add("timeout", cause, "shorten it, or lengthen `tick`");
        }
        faults.count("cooldowns", self.cooldowns.len(), 0, MAX_STEPS);
        if !self.cooldowns.is_sorted() {
            faults.add("cooldowns", "must not shrink", "list them from shortest to longest");
        }
        faults.in_time("start_short_after", self.start_short_after, self.timeout);
        let waits = [
            ("autofill", self.autofill.as_ref().map(|autofill| autofill.after)),
            ("bots", self.bots.as_ref().map(|bots| bots.after)),
            ("asynchronous", self.asynchronous.as_ref().map(|stored| stored.after)),
        ];
        for (table, after) in waits {
            faults.within(table, |faults| faults.in_time("after", after, self.timeout));
        }
    }

    fn check_measures(&self, faults: &mut Faults) {
        faults.within("limits", |faults| {
            for (key, limit) in self.limits.named() {
                let (low, high) =
                    if key == "win_chance" { (0.5, 1.0) } else { (0.0, MAX_MAGNITUDE) };
                limit.iter().for_each(|limit| faults.limit(key, limit, low, high));
            }
        });
        faults.within("costs", |faults| {
            self.costs.named().for_each(|(key, cost)| faults.number(key, cost, 0.0, MAX_MAGNITUDE));
        });
        faults.number("quality_scale", self.quality_scale, 1.0, MAX_MAGNITUDE);
        faults.number("min_quality", self.min_quality.unwrap_or(0.0), 0.0, 1.0);
        let default_rating = self.default_rating.unwrap_or(0.0);
        faults.number("default_rating", default_rating, -MAX_MAGNITUDE, MAX_MAGNITUDE);
        faults.number("uncertainty_window", self.uncertainty_window, 0.0, 10.0);
    }

    fn check_parties(&self, faults: &mut Faults) {
        faults.within("party_bonus", |faults| {
            for (size, bonus) in &self.party_bonus {
                faults.count(size, *size as usize, 1, MAX_MATCH_SIZE);
                faults.number(size, *bonus, -MAX_MAGNITUDE, MAX_MAGNITUDE);
            }
        });
        faults.within("party_sizes", |faults| {
            for (place, size) in self.party_sizes.iter().enumerate() {
                faults.count(place, *size as usize, 1, self.largest_team().max(1));
            }
        });
        if faults.0.is_empty() && self.bots.is_none() {
            let unfillable = |side: &Side| !side.can_be_made_of(&self.party_sizes, self.timeout);
            if let Some(side) = self.shape().into_iter().find(unfillable) {
                let cause = format!("no parties of these sizes make a team of {}", side.team_size);
                faults.add("party_sizes", cause, "allow more sizes, such as 1");
            }
        }
        faults.number("max_party_gap", self.max_party_gap.unwrap_or(0.0), 0.0, MAX_MAGNITUDE);
        faults.number("party_pull", self.party_pull, 0.0, 1.0);
    }

    fn check_options(&self, faults: &mut Faults) {
        faults.count("max_avoid", self.max_avoid as usize, 0, MAX_AVOID as usize);
        faults.count("max_tickets", self.max_tickets, 1, MAX_TICKETS);
        faults.within("bad_runs", |f| f.number("lopsided", self.bad_runs.lopsided, 0.5, 1.0));
        if self.autofill.is_some() && self.role_names().is_empty() {
            faults.add("autofill", "the queue has no roles", "add `roles`, or remove `autofill`");
        }
        if let Some(bots) = &self.bots {
            faults.within("bots", |faults| {
                faults.bounds(("min_rating", bots.min_rating), ("max_rating", bots.max_rating));
            });
        }
        if let Some(stored) = &self.asynchronous {
            let keep = stored.keep as usize;
            faults.within("asynchronous", |f| f.count("keep", keep, 1, MAX_STORED as usize));
        }
    }
}

impl Side {
    fn check(&self, faults: &mut Faults) {
        faults.count("teams", self.teams as usize, 1, MAX_MATCH_SIZE);
        faults.count("team_size", self.team_size as usize, 1, MAX_MATCH_SIZE);
        faults.minimum("min_teams", self.min_teams.as_ref(), self.teams);
        faults.minimum("min_team_size", self.min_team_size.as_ref(), self.team_size);
        faults.within("roles", |faults| {
            for (role, seats) in &self.roles {
                faults.count(role, *seats as usize, 1, MAX_MATCH_SIZE);
                if *role == "any" {
                    faults.add(role, "`any` is how a player asks for any role", "rename the role");
                }
            }
        });
        let seats: u64 = self.roles.values().map(|seats| u64::from(*seats)).sum();
        if !self.roles.is_empty() && seats != u64::from(self.team_size) {
            let cause = format!("the roles make {seats} seats, but a team has {}", self.team_size);
            faults.add("roles", cause, format!("set `team_size = {seats}`, or change the roles"));
        }
    }

    fn can_be_made_of(&self, party_sizes: &[u32], timeout: Span) -> bool {
        let fewest = self.min_team_size.as_ref().and_then(|min| min.at(timeout, Span::ZERO));
        can_total(party_sizes, fewest.unwrap_or(self.team_size) as usize..=self.team_size as usize)
    }
}

/// Whether parties of these sizes, or of any if none is given, add up to one of `totals`.
pub(crate) fn can_total(party_sizes: &[u32], totals: RangeInclusive<usize>) -> bool {
    let mut reachable = vec![true];
    for total in 1..=*totals.end() {
        let before = |size: &u32| total.checked_sub(*size as usize);
        reachable.push(party_sizes.iter().filter_map(before).any(|total| reachable[total]));
    }
    party_sizes.is_empty() || reachable[totals].contains(&true)
}

impl AttributeRule {
    fn check(&self, sides: &[Side], faults: &mut Faults) {
        use AttributeTest::{Accepted, AtLeast, Count, Overlap, Range, Within};
        let keys: [(&str, bool, &[AttributeTest], bool); 6] = [
            ("wildcards", self.wildcards.is_some(), &[Overlap, Accepted], false),
            ("distance", self.distance.is_some(), &[Within], true),
            ("value", self.value.is_some(), &[Count], true),
            ("asked_in", self.asked_in.is_some(), &[Accepted, AtLeast], true),
            ("min", self.min.is_some(), &[Count, Range, Overlap], false),
            ("max", self.max.is_some(), &[Count, Range], false),
        ];
        for (key, given, users, needed) in keys {
            let used = users.contains(&self.rule);
            if given && !used {
                faults.add(key, "has no meaning for this rule", "remove it, or change `rule`");
            } else if used && needed && !given {
                faults.add("rule", format!("this rule needs `{key}`"), format!("add `{key}`"));
            }
        }
        if matches!(self.rule, Count | Range) && self.min.or(self.max).is_none() {
            faults.add("rule", "this rule needs a bound", "add `min`, `max` or both");
        }
        if self.rule.needs_numbers() && self.party.is_some_and(|party| !party.needs_numbers()) {
            faults.add("party", "this rule is about numbers", "use `avg`, `min` or `max`");
        }
        faults.count("wildcards", self.wildcards.as_ref().map_or(0, Vec::len), 0, MAX_WILDCARDS);
        faults.bounds(("min", self.min), ("max", self.max));
        self.distance.iter().for_each(|limit| faults.limit("distance", limit, 0.0, MAX_MAGNITUDE));
        if let Some(side) = &self.side {
            faults.known("side", "side", side, sides.iter().map(|side| &side.name));
        }
        for (key, value) in [("default", &self.default), ("value", &self.value)] {
            let checked = value.as_ref().map(|value| self.check_value(value));
            faults.0.extend(checked.and_then(Result::err).map(|fault| fault.within(key)));
        }
    }
}

#[derive(Default)]
struct Faults(Vec<Fault>);

impl Faults {
    fn add(&mut self, key: impl ToString, cause: impl Into<String>, help: impl Into<String>) {
        self.0.push(Fault::at(key, cause).help(help));
    }

    fn within(&mut self, key: impl ToString, check: impl FnOnce(&mut Self)) {
        let mut inner = Self::default();
        check(&mut inner);
        self.0.extend(inner.0.into_iter().map(|fault| fault.within(key.to_string())));
    }

    fn number(&mut self, key: impl ToString, number: f64, low: f64, high: f64) {
        if !(low..=high).contains(&number) {
            let help = format!("use a number from {low} to {high}");
            self.add(key, format!("{number} is out of range"), help);
        }
    }

    fn count(&mut self, key: impl ToString, count: usize, low: usize, high: usize) {
        self.number(key, count as f64, low as f64, high as f64);
    }

    fn bounds(&mut self, low: (&str, Option<f64>), high: (&str, Option<f64>)) {
        for (key, bound) in [low, high] {
            if !bound.is_none_or(is_sane) {
                self.add(key, "is not a finite number", format!("stay within ±{MAX_MAGNITUDE}"));
            }
        }
        if low.1.zip(high.1).is_some_and(|(low, high)| low > high) {
            self.add(low.0, format!("is above `{}`", high.0), "swap the two");
        }
    }

    fn known<'a>(
        &mut self,
        key: &str,
        kind: &str,
        given: &Name,
        known: impl Iterator<Item = &'a Name> + Clone,
    ) {
        if !known.clone().any(|name| name == given) {
            let fault = Fault::at(key, format!("the queue has no {kind} `{given}`"));
            self.0.push(fault.suggest(given, known.map(Name::as_str)));
        }
    }

    fn in_time(&mut self, key: &str, after: Option<Span>, timeout: Span) {
        if after.is_some_and(|after| after > timeout) {
            let help = format!("use less than \"{timeout}\", or lengthen `timeout`");
            self.add(key, "tickets expire before this", help);
        }
    }

    fn limit(&mut self, key: &str, limit: &Limit, low: f64, high: f64) {
        match limit {
            Limit::Constant(max) => self.number(key, *max, low, high),
            Limit::Linear(line) => self.within(key, |faults| {
                faults.number("start", line.start, low, high);
                faults.number("per_second", line.per_second, 0.0, high);
                line.max.iter().for_each(|max| faults.number("max", *max, line.start, high));
            }),
            Limit::Steps(steps) => {
                if steps.first().is_none_or(|first| first.after != Span::ZERO) {
                    let help = "begin with `{ after = \"0s\", max = … }`";
                    self.add(key, "the steps do not say what holds at first", help);
                }
                self.steps(key, steps.iter().map(|step| step.after));
                let mut floor = low;
                for (place, step) in steps.iter().enumerate() {
                    self.within(key, |f| {
                        f.within(place, |f| f.number("max", step.max, floor, high))
                    });
                    floor = floor.max(step.max).min(high);
                }
            }
        }
    }

    fn minimum(&mut self, key: &str, minimum: Option<&Minimum>, full: u32) {
        match minimum {
            None => {}
            Some(Minimum::Constant(min)) => self.count(key, *min as usize, 1, full as usize),
            Some(Minimum::Steps(steps)) => {
                self.steps(key, steps.iter().map(|step| step.after));
                let mut ceiling = full as usize;
                for (place, step) in steps.iter().enumerate() {
                    let min = step.min as usize;
                    self.within(key, |f| f.within(place, |f| f.count("min", min, 1, ceiling)));
                    ceiling = ceiling.min(min).max(1);
                }
            }
        }
    }

    fn steps(&mut self, key: &str, waits: impl ExactSizeIterator<Item = Span>) {
        if waits.len() > MAX_STEPS {
            self.add(key, format!("{} steps", waits.len()), format!("use at most {MAX_STEPS}"));
        }
        if !waits.is_sorted_by(|earlier, later| earlier < later) {
            self.add(key, "the steps are out of order", "give each step a later `after`");
        }
    }
}
