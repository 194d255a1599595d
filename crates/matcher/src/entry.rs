//! A ticket as the matcher sees it: ratings adjusted, and names turned into numbers.

use evenmatch_terms::{Points, START_RATING, Span, TicketId, Time};
use smallvec::SmallVec;

use crate::noise::Noise;
use crate::region::{Route, routes_of};
use crate::rules::{Item, PlayerInputs, RolePreferences, RoleSet, RuleInput, Rules, each_role};
use crate::{AttributeTest, Player, Ticket};

/// An entry's place in its queue's storage.
pub(crate) type Slot = u32;

#[derive(Clone, Debug)]
pub(crate) struct PoolEntry {
    pub(crate) ticket: Ticket,
    pub(crate) since: Time,
    /// Counts the queue's entries, which tells this one from a later one in the same slot.
    pub(crate) number: u64,
    /// Its place in the pool: the mean of the members' estimates in their first-choice roles.
    pub(crate) rating: Points,
    /// How far other roles could move that mean.
    pub(crate) swing: Points,
    pub(crate) extra_window: Points,
    /// What `uncertainty_window` adds to the limit on spread.
    pub(crate) uncertainty_window: Points,
    /// How much further from another it may stand in the pool than the limit on spread allows.
    pub(crate) leeway: Points,
    /// Its share in the noise of a match's spread.
    pub(crate) noise: Noise,
    /// The players that it could meet, as far as they were counted when it or they arrived.
    pub(crate) compatible_players: usize,
    pub(crate) partition: u64,
    pub(crate) members: SmallVec<[Member; 1]>,
    /// What each member brings to each attribute rule.
    input: Box<[RuleInput]>,
    /// What was chosen for the members' last matches, such as the map.
    pub(crate) just_played: Box<[Item]>,
    /// The regions that could ever serve every member, nearest first.
    pub(crate) routes: SmallVec<[Route; 3]>,
    /// Each member's recent matches. Empty if none has any.
    pub(crate) meetings: Vec<Meetings>,
    /// False if no member gave a latency or a region, so that they play anywhere.
    pub(crate) located: bool,
    /// False if nothing about this ticket can keep it from meeting another.
    pub(crate) is_selective: bool,
    pub(crate) newcomer: bool,
    pub(crate) smurf: bool,
    pub(crate) bad_run: bool,
    pub(crate) stored: bool,
    /// A search for a ticket just like it has failed, so its own next turn would too.
    pub(crate) skips_turn: bool,
    pub(crate) appraisal: Appraisal,
}

/// What the lookahead policy expects for a ticket, in points for each player.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Appraisal {
    /// The cost of spread that is usual for tickets like it.
    pub(crate) scale: f64,
    /// What a point of such a spread costs, as a share of what it would without noise.
    pub(crate) sharpness: f64,
    /// The scale when it joined, against which its wait is compared.
    pub(crate) first_scale: f64,
    /// The cost that it can expect from waiting on, by the arrivals alone.
    pub(crate) expected_cost: f64,
    /// What the other waiting tickets add to that.
    pub(crate) pool_adjustment: f64,
    /// Lowest for those who should be served first: scarce roles, large parties and bad runs.
    pub(crate) priority: i32,
    /// Which estimate of the arrivals these figures come from.
    pub(crate) revision: u64,
}

/// One player's part in one match.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meeting {
    pub(crate) number: u64,
    pub(crate) team: usize,
    pub(crate) at: Time,
}

pub(crate) type Meetings = Vec<Meeting>;

#[derive(Clone, Debug)]
pub(crate) struct Member {
    rating: Points,
    /// Empty unless they have a rating of their own in some role.
    by_role: Box<[Points]>,
    pub(crate) variance: f64,
    /// How far the queue's `estimate` lies below their rating.
    pub(crate) discount: Points,
    pub(crate) preferences: RolePreferences,
    /// The roles open to them at once.
    open: RoleSet,
    /// The roles open to them once autofill applies.
    pub(crate) widest: RoleSet,
}

impl PoolEntry {
    pub(crate) fn new(rules: &Rules, mut ticket: Ticket, since: Time) -> Self {
        for player in &mut ticket.players {
            player.rating = player.rating.or(rules.config.default_rating);
        }
        let input = rules.inputs_of(&ticket);
        let inputs = |place: usize| &input[place * rules.attributes.len()..];
        let (config, players) = (&rules.config, &ticket.players);
        let members: SmallVec<[Member; 1]> = (0..players.len())
            .map(|place| Member::new(rules, &ticket, place, inputs(place)))
            .collect();
        let mean =
            |of: fn(&Member) -> f64| members.iter().map(of).sum::<f64>() / members.len() as f64;
        let most =
            |of: fn(&Player) -> Option<f64>| players.iter().filter_map(of).fold(0.0, f64::max);
        let uncertainty_window = config.uncertainty_window * most(|player| player.deviation);
        let (swing, discount) = (mean(Member::swing), mean(|member| member.discount));
        let deviation = (mean(|member| member.variance) / members.len() as f64).sqrt();
        let is_new = |p: &Player| p.games.is_some_and(|games| games < config.pools.newcomer_games);
        let newcomer = config.pools.newcomers_until.is_some() && players.iter().all(is_new);
        let smurf =
            config.pools.smurfs_until.is_some() && players.iter().any(|p| p.suspected_smurf);
        let is_restricted = |p: &Player| {
            let avoids = !p.avoid.is_empty() || !p.avoid_as_teammate.is_empty();
            avoids || !p.crossplay || p.rating_range.is_some()
        };
        let routes = routes_of(players, rules.max_latency(config.timeout));
        Self {
            since,
            rating: mean(Member::usual_rating) - discount,
            swing,
            extra_window: most(|player| player.extra_window),
            uncertainty_window,
            leeway: swing + discount + uncertainty_window,
            noise: Noise::new(deviation, rules.shape.size),
            partition: rules.partition(inputs(0)),
            input,
            members,
            located: routes.is_some(),
            routes: routes.unwrap_or_default(),
            is_selective: newcomer || smurf || players.iter().any(is_restricted),
            newcomer,
            smurf,
            ticket,
            ..Self::default()
        }
    }

    pub(crate) fn size(&self) -> usize {
        self.members.len()
    }

    /// A stored opponent does not wait.
    pub(crate) fn waited(&self, now: Time) -> Span {
        if self.stored { Span::ZERO } else { (now - self.since).max(Span::ZERO) }
    }

    /// Every role that some member could ever take.
    pub(crate) fn roles(&self) -> RoleSet {
        self.members.iter().fold(0, |roles, member| roles | member.widest)
    }

    /// Each member's preferences, and the roles open to them now.
    pub(crate) fn choices(
        &self,
        rules: &Rules,
        now: Time,
    ) -> impl Iterator<Item = (RolePreferences, RoleSet)> {
        let autofill = rules.config.autofill.as_ref().is_some_and(|a| self.waited(now) >= a.after);
        self.members.iter().map(move |m| (m.preferences, if autofill { m.widest } else { m.open }))
    }

    pub(crate) fn rule_inputs(&self) -> impl Iterator<Item = PlayerInputs<'_>> + Clone {
        (0..self.size()).map(|member| self.inputs(member))
    }

    pub(crate) fn inputs(&self, member: usize) -> PlayerInputs<'_> {
        &self.input[member * self.input.len() / self.size()..]
    }

    /// The steps that it takes to hold its attributes against the rules once.
    pub(crate) fn attribute_steps(&self) -> u64 {
        self.input.iter().map(|input| 1 + input.len() as u64 / 8).sum()
    }
}

/// What is left in a slot that nobody uses.
impl Default for PoolEntry {
    fn default() -> Self {
        Self {
            ticket: Ticket::new(TicketId::literal("vacant"), Vec::new()),
            since: Time::ZERO,
            number: 0,
            rating: 0.0,
            swing: 0.0,
            extra_window: 0.0,
            uncertainty_window: 0.0,
            leeway: 0.0,
            noise: Noise::default(),
            compatible_players: 0,
            partition: 0,
            members: SmallVec::new(),
            input: Box::default(),
            just_played: Box::default(),
            routes: SmallVec::new(),
            meetings: Vec::new(),
            located: false,
            is_selective: false,
            newcomer: false,
            smurf: false,
            bad_run: false,
            stored: false,
            skips_turn: false,
            appraisal: Appraisal::default(),
        }
    }
}

impl Member {
    fn new(rules: &Rules, ticket: &Ticket, place: usize, inputs: PlayerInputs<'_>) -> Self {
        let (config, shape, player) = (&rules.config, &rules.shape, &ticket.players[place]);
        let deviation = player.deviation.unwrap_or(0.0);
        let skill = |player: &Player| player.rating.unwrap_or(START_RATING);
        let mates =
            ticket.players.iter().filter(|mate| config.party_pull > 0.0 && mate.id != player.id);
        let best_mate = mates.map(skill).fold(f64::MIN, f64::max);
        let bonus = config.bonus(ticket.players.len());
        let adjusted = |own: f64| own + config.party_pull * (best_mate - own).max(0.0) + bonus;
        let rating = adjusted(skill(player));
        let in_role = |role| player.role_ratings.get(role).map(|own| adjusted(*own));
        let roles = shape.roles.iter().filter(|_| !player.role_ratings.is_empty());
        let preferences = RolePreferences::of(player, shape);
        let eligible = eligible_roles(rules, inputs);
        Self {
            rating,
            by_role: roles.map(|role| in_role(role).unwrap_or(rating)).collect(),
            variance: deviation * deviation,
            discount: if rules.is_conservative() { 2.0 * deviation } else { 0.0 },
            preferences,
            open: preferences.accepted & eligible,
            widest: if config.autofill.is_some() {
                eligible
            } else {
                preferences.accepted & eligible
            },
        }
    }

    pub(crate) fn rating_in(&self, role: usize) -> Points {
        self.by_role.get(role).copied().unwrap_or(self.rating)
    }

    pub(crate) fn shield_from_autofill(&mut self) {
        if self.open != 0 {
            self.widest = self.open;
        }
    }

    fn usual_rating(&self) -> Points {
        if self.by_role.is_empty() {
            return self.rating;
        }
        let first = each_role(self.preferences.first).map(|role| self.rating_in(role));
        first.sum::<f64>() / f64::from(self.preferences.first.count_ones())
    }

    fn swing(&self) -> Points {
        let usual = self.usual_rating();
        each_role(self.widest).map(|role| (self.rating_in(role) - usual).abs()).fold(0.0, f64::max)
    }
}

/// The roles of the sides whose requirements the player meets.
fn eligible_roles(rules: &Rules, player: PlayerInputs<'_>) -> RoleSet {
    let config = &rules.config;
    let admitting = rules.shape.sides.iter().filter(|side| {
        let of_side = rules.attributes.iter().filter(|r| r.side.is_some() && r.side == side.name);
        let mut requirements = of_side.filter(|rule| rule.rule == AttributeTest::Range);
        requirements.all(|rule| rule.holds([player].into_iter(), [].into_iter(), config.timeout, 0))
    });
    admitting.fold(0, |roles, side| roles | side.roles)
}
