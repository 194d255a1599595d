//! Teams and constraints into a queue's config.

use evenmatch_matcher::{
    AttributeRule, AttributeTest, Limit, LimitStep, Minimum, MinimumStep, Policy, QueueConfig,
    Scope, Side,
};
use evenmatch_terms::{Name, Span};

use super::constraint::{Constraint, Measure};
use super::remarks::Remarks;
use super::rule_set::{RuleSet, TeamDefinition};

/// What a rule demands from each wait on, beginning at none. Each phase is looser than the last.
pub(super) type Phases = Vec<(Span, Vec<Constraint>)>;

/// A queue to which rules are added one at a time.
#[derive(Clone)]
pub(super) struct QueueBuilder {
    pub(super) queue: QueueConfig,
    /// The teams of each side. One side is no sides at all.
    sides: Vec<Vec<usize>>,
}

impl QueueBuilder {
    /// The teams, with a side for each set of them that differs or that a rule singles out.
    pub(super) fn new<'a>(
        set: &RuleSet,
        rules: impl Iterator<Item = &'a Phases>,
        remarks: &mut Remarks,
    ) -> Self {
        let constraints = rules.flatten().flat_map(|(_, constraints)| constraints);
        let singled: Vec<&Vec<usize>> = constraints
            .filter_map(|constraint| {
                if let Constraint::Attribute(_, teams) = constraint { Some(teams) } else { None }
            })
            .collect();
        let traits = |place: usize| {
            let team = &set.teams[place];
            (
                team.max,
                &team.min,
                singled.iter().map(|teams| teams.contains(&place)).collect::<Vec<_>>(),
            )
        };
        let mut sides: Vec<Vec<usize>> = Vec::new();
        for place in 0..set.teams.len() {
            match sides.iter_mut().find(|side| traits(side[0]) == traits(place)) {
                Some(side) => side.push(place),
                None => sides.push(vec![place]),
            }
        }
        let mut queue = QueueConfig::default();
        // FlexMatch takes the first match that fits, and knows nothing of players' earlier matches.
        queue.policy = Policy::Eager;
        queue.bad_runs.matches = 0;
        queue.sides = sides.iter().map(|places| side(set, places, remarks)).collect();
        if sides.len() == 1 {
            let Side { teams, team_size, min_teams, min_team_size, .. } = queue.sides.remove(0);
            (queue.teams, queue.team_size, queue.min_teams, queue.min_team_size) =
                (teams, team_size, min_teams, min_team_size);
        }
        Self { queue, sides }
    }

    /// Adds a rule, or leaves all as it was and says why not.
    pub(super) fn add(&mut self, phases: &Phases) -> Result<(), String> {
        let mut next = self.clone();
        for (at, (from, constraints)) in phases.iter().enumerate() {
            let earlier = at.checked_sub(1).map_or(&[][..], |earlier| &phases[earlier].1);
            for constraint in constraints.iter().filter(|constraint| !earlier.contains(constraint))
            {
                let until = phases[at..]
                    .iter()
                    .find(|(_, later)| !later.contains(constraint))
                    .map(|(after, _)| *after);
                match constraint {
                    Constraint::Limit(measure, _) if *from == Span::ZERO => {
                        next.limit(*measure, phases)
                    }
                    Constraint::Limit(..) => {}
                    Constraint::Attribute(rule, teams) => next.attribute(rule, teams, until)?,
                }
            }
        }
        if let Some(fault) = next.queue.check().first() {
            return Err(format!("the queue would be impossible: {fault}"));
        }
        *self = next;
        Ok(())
    }

    /// Where two rules limit one measure, the tighter holds at each wait.
    fn limit(&mut self, measure: Measure, phases: &Phases) {
        let limit = measure.of(&mut self.queue.limits);
        let own = |wait: Span| {
            let constraints = phases
                .iter()
                .rfind(|(from, _)| *from <= wait)
                .into_iter()
                .flat_map(|(_, constraints)| constraints);
            let bounds = constraints.filter_map(|constraint| match constraint {
                Constraint::Limit(other, most) if *other == measure => Some(*most),
                _ => None,
            });
            bounds.fold(evenmatch_terms::MAX_MAGNITUDE, f64::min)
        };
        let mut waits: Vec<Span> = phases.iter().map(|(from, _)| *from).collect();
        if let Some(Limit::Steps(steps)) = limit {
            waits.extend(steps.iter().map(|step| step.after));
        }
        waits.sort_unstable();
        let step = |after| LimitStep {
            after,
            max: limit.as_ref().map_or(f64::INFINITY, |known| known.at(after)).min(own(after)),
        };
        let mut steps: Vec<_> = waits.into_iter().map(step).collect();
        steps.dedup_by(|a, b| a.max == b.max);
        *limit = Some(if let [only] = &steps[..] {
            Limit::Constant(only.max)
        } else {
            Limit::Steps(steps)
        });
    }

    fn attribute(
        &mut self,
        rule: &AttributeRule,
        teams: &[usize],
        until: Option<Span>,
    ) -> Result<(), String> {
        let sides = self
            .sides
            .iter()
            .zip(&self.queue.sides)
            .filter(|(places, _)| teams.contains(&places[0]));
        let mut sides: Vec<Option<Name>> = sides.map(|(_, side)| Some(side.name.clone())).collect();
        if teams.len() == self.sides.iter().map(Vec::len).sum::<usize>() {
            sides = vec![None];
        }
        if sides.len() > 1 && rule.per == Scope::Match && rule.rule != AttributeTest::Range {
            return Err("a rule cannot span some sides and leave out others".into());
        }
        for side in sides {
            let mut rule = rule.clone();
            (rule.side, rule.until) = (side, until);
            if !self.widen_last(&rule) && !self.queue.attributes.contains(&rule) {
                self.queue.attributes.push(rule);
            }
        }
        Ok(())
    }

    /// Makes `rule` a further step of the last one, if only their distances differ.
    fn widen_last(&mut self, rule: &AttributeRule) -> bool {
        let Some(last) = self.queue.attributes.last_mut() else { return false };
        let mut widened = last.clone();
        (widened.distance, widened.until) = (rule.distance.clone(), rule.until);
        let (Some(after), Some(Limit::Constant(max)), true) =
            (last.until, &rule.distance, widened == *rule)
        else {
            return false;
        };
        let mut steps = match &last.distance {
            Some(Limit::Steps(steps)) => steps.clone(),
            Some(Limit::Constant(max)) => vec![LimitStep { after: Span::ZERO, max: *max }],
            _ => return false,
        };
        steps.push(LimitStep { after, max: *max });
        (last.distance, last.until) = (Some(Limit::Steps(steps)), rule.until);
        true
    }
}

fn side(set: &RuleSet, places: &[usize], remarks: &mut Remarks) -> Side {
    let first = &set.teams[places[0]];
    let of_its_kind = set.teams.iter().filter(|team| team.kind == first.kind).count();
    let is_whole_kind =
        places.iter().filter(|place| set.teams[**place].kind == first.kind).count() == of_its_kind;
    let mut side =
        Side::new(if is_whole_kind { &first.kind } else { &first.name }.clone(), first.max);
    side.teams = places.len() as u32;
    if places.iter().any(|place| set.teams[*place].kind != first.kind) {
        remarks.note("teams", "teams that the rules treat alike are told apart by their order in a match, not by name");
    }
    let minimums = falling_minimums(first, remarks);
    side.min_team_size =
        steps(minimums.iter().map(|(after, min)| (*after, *min.max(&1))), first.max);
    if let Some((after, _)) = minimums.iter().find(|(_, min)| *min == 0) {
        side.min_teams = steps([(*after, 1)].into_iter(), side.teams);
        remarks.changed(
            format!("teams[{}].minPlayers", first.kind),
            "at least one such team must have a player",
        );
    }
    side
}

fn falling_minimums(team: &TeamDefinition, remarks: &mut Remarks) -> Vec<(Span, u32)> {
    let mut minimums = team.min.clone();
    minimums.dedup_by(|later, earlier| {
        if later.1 > earlier.1 {
            remarks.dropped(
                format!("teams[{}].minPlayers", team.kind),
                format!("a minimum cannot rise, as it does after {}", later.0),
            );
        }
        later.1 >= earlier.1
    });
    minimums
}

fn steps(minimums: impl Iterator<Item = (Span, u32)>, full: u32) -> Option<Minimum> {
    let mut steps: Vec<_> = minimums
        .filter(|(_, min)| *min < full)
        .map(|(after, min)| MinimumStep { after, min })
        .collect();
    steps.dedup_by_key(|step| step.min);
    (!steps.is_empty()).then_some(Minimum::Steps(steps))
}
