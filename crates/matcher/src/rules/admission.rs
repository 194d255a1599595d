//! Refuses a ticket that is malformed, or that no match of the queue could ever hold.

use evenmatch_terms::{Fault, MAX_MAGNITUDE, Name, START_RATING, Time, is_sane};
use smallvec::SmallVec;

use super::{Rules, assign_roles};
use crate::config::{can_total, ceiling};
use crate::entry::PoolEntry;
use crate::region::{Route, routes_of};
use crate::{AttributeTest, ByName, MAX_ROLES, Player, Scope, Ticket, Value};

/// The most regions, attributes or role ratings of one player.
const MAX_NAMED: usize = 64;

impl Rules {
    /// Refuses a ticket that is malformed or can never be matched in this queue, with the reason.
    pub fn check(&self, ticket: &Ticket) -> Result<(), Fault> {
        self.check_form(ticket)?;
        self.check_party_gap(ticket)?;
        let routes = routes_of(&ticket.players, self.max_latency(self.config.timeout));
        self.check_regions(routes.as_deref())?;
        // The engine checks every ticket, and most queues need no entry to be built for that.
        if self.attributes.is_empty() && !self.restricts_seats() {
            return Ok(());
        }
        self.check_matchable(&PoolEntry::new(self, ticket.clone(), Time::ZERO))
    }

    pub(crate) fn admit(&self, ticket: Ticket, since: Time) -> Result<PoolEntry, Fault> {
        self.check_form(&ticket)?;
        self.check_party_gap(&ticket)?;
        let entry = PoolEntry::new(self, ticket, since);
        self.check_regions(entry.located.then_some(&entry.routes[..]))?;
        self.check_matchable(&entry).map(|()| entry)
    }

    /// The part of [`Rules::check`] that finds a caller's mistakes, such as an unknown role or too
    /// large a party. It lets through a ticket that is merely unlucky, say in its latencies.
    pub fn check_form(&self, ticket: &Ticket) -> Result<(), Fault> {
        self.check_party_size(ticket.players.len()).map_err(|fault| fault.within("players"))?;
        self.check_players(ticket)
    }

    pub(crate) fn check_players(&self, ticket: &Ticket) -> Result<(), Fault> {
        if !(1..=self.shape.largest_team).contains(&ticket.players.len()) {
            return self.check_party_size(ticket.players.len());
        }
        check_values(&ticket.attributes).map_err(|fault| fault.within("attributes"))?;
        for (place, player) in ticket.players.iter().enumerate() {
            if ticket.players[..place].iter().any(|earlier| earlier.id == player.id) {
                let cause = format!("player `{}` is on the ticket twice", player.id);
                return Err(Fault::at("players", cause));
            }
            check_numbers(player)
                .and_then(|()| self.check_preferences(player, ticket))
                .and_then(|()| self.check_attributes(player, ticket))
                .map_err(|fault| fault.within(place).within("players"))?;
        }
        Ok(())
    }

    fn check_party_size(&self, size: usize) -> Result<(), Fault> {
        let (allowed, largest) = (&self.config.party_sizes, self.shape.largest_team);
        if size == 0 {
            Err(Fault::new("a ticket needs at least one player"))
        } else if size > largest {
            Err(Fault::new(format!("a party of {size} is too large for a team of {largest}")))
        } else if !allowed.is_empty() && !allowed.contains(&(size as u32)) {
            let fault = Fault::new(format!("this queue takes no party of {size}"));
            Err(fault.help(format!("the sizes allowed are {allowed:?}")))
        } else {
            Ok(())
        }
    }

    fn check_preferences(&self, player: &Player, ticket: &Ticket) -> Result<(), Fault> {
        if player.roles.len() > MAX_ROLES {
            return Err(Fault::at("roles", format!("a player lists at most {MAX_ROLES} roles")));
        }
        let unknown = |role: &&Name| **role != "any" && self.shape.role(role).is_none();
        if let Some(role) = player.roles.iter().find(unknown) {
            let fault = Fault::at("roles", format!("this queue has no role `{role}`"));
            return Err(fault.suggest(role, self.shape.roles.iter().map(Name::as_str)));
        }
        let mut avoided = player.avoid.iter().chain(&player.avoid_as_teammate);
        let (listed, most) = (avoided.clone().count(), self.config.max_avoid as usize);
        if listed > most {
            let cause = format!("{listed} players are avoided, but the most allowed is {most}");
            return Err(Fault::at("avoid", cause));
        }
        if let Some(mate) = avoided.find(|id| ticket.players.iter().any(|mate| mate.id == **id)) {
            return Err(Fault::at("avoid", format!("`{mate}` is avoided, but is on this ticket")));
        }
        if !player.crossplay && player.platform.is_none() {
            return Err(Fault::at("platform", "is needed when `crossplay` is false"));
        }
        if self.config.require_latency && player.latency.is_empty() && player.region.is_none() {
            return Err(Fault::at("latency", "this queue needs each player's latencies or region"));
        }
        Ok(())
    }

    fn check_attributes(&self, player: &Player, ticket: &Ticket) -> Result<(), Fault> {
        for rule in &self.config.attributes {
            let under = |name: &Name, fault: Fault| fault.within(name).within("attributes");
            match rule.own_value(ticket, player) {
                Some(value) => rule.check_value(value).map_err(|fault| under(&rule.name, fault))?,
                None if rule.rule == AttributeTest::Count => {}
                None => {
                    let cause = format!("this queue needs the attribute `{}`", rule.name);
                    return Err(Fault::at("attributes", cause));
                }
            }
            if let Some(name) = &rule.asked_in
                && let Some(asked) = ticket.attribute(player, name)
            {
                asked.check(rule.rule.needs_numbers()).map_err(|fault| under(name, fault))?;
            }
        }
        Ok(())
    }

    fn check_party_gap(&self, ticket: &Ticket) -> Result<(), Fault> {
        let Some(most) = self.config.max_party_gap else { return Ok(()) };
        let rating = |p: &Player| p.rating.or(self.config.default_rating).unwrap_or(START_RATING);
        let ratings = ticket.players.iter().map(rating);
        if ratings.clone().fold(f64::MIN, f64::max) - ratings.fold(f64::MAX, f64::min) <= most {
            return Ok(());
        }
        // The gap itself is not told, since a player may read this and ratings are hidden.
        Err(Fault::at("players", format!("the party's ratings are more than {most} apart")))
    }

    /// `routes` is `None` for a ticket that can play anywhere.
    fn check_regions(&self, routes: Option<&[Route]>) -> Result<(), Fault> {
        if routes.is_none_or(|routes| !routes.is_empty()) {
            return Ok(());
        }
        let limit = self.config.limits.latency.as_ref().map(|limit| limit.at(self.config.timeout));
        let cause = match limit {
            Some(ms) => {
                format!("no region is within the latency limit of {ms} ms for every player")
            }
            None => "the players have no region in common".into(),
        };
        Err(Fault::at("players", cause))
    }

    /// Whether a party that is small enough might still fit no team.
    fn restricts_seats(&self) -> bool {
        !self.shape.roles.is_empty() || !self.config.party_sizes.is_empty()
    }

    fn check_matchable(&self, entry: &PoolEntry) -> Result<(), Fault> {
        let never = |cause: String| Err(Fault::at("players", cause));
        let config = &self.config;
        let missing = self.shape.size - entry.size();
        let broken = self.broken_rule(entry.rule_inputs(), config.timeout, missing).or_else(|| {
            let mut rules = self.attributes.iter();
            let (players, room) = (entry.rule_inputs(), self.shape.largest_team - entry.size());
            rules.find(|rule| {
                (rule.per, &rule.side) == (Scope::Team, &None)
                    && !rule.holds(players.clone(), players.clone(), config.timeout, room)
            })
        });
        match broken {
            Some(rule) => {
                never(format!("no match with this ticket can meet the rule on `{}`", rule.name))
            }
            None => self.check_seats(entry).or_else(|cause| never(cause.into())),
        }
    }

    fn check_seats(&self, entry: &PoolEntry) -> Result<(), &'static str> {
        let config = &self.config;
        if !self.restricts_seats() {
            return Ok(());
        }
        let players: SmallVec<[_; 8]> =
            entry.members.iter().map(|m| (m.preferences, m.widest)).collect();
        let mut cause = "no team has a seat for each player in a role that they accept";
        for side in &self.shape.sides {
            let Some(roles) = assign_roles(&players, side.seats, 1000.0) else { continue };
            let off_role =
                players.iter().zip(roles).filter(|(p, role)| !p.0.is_first(*role as usize));
            let fewest = self.minimum(side, config.timeout).1;
            let rest = fewest.saturating_sub(entry.size())..=side.size - entry.size();
            if off_role.count() as f64 > ceiling(&config.limits.off_role, config.timeout) {
                cause = "too many of the players would be off their first role";
            } else if config.bots.is_none() && !can_total(&config.party_sizes, rest) {
                cause = "no parties of the allowed sizes can complete this party's team";
            } else {
                return Ok(());
            }
        }
        Err(cause)
    }
}

fn check_numbers(player: &Player) -> Result<(), Fault> {
    let range = player.rating_range.unwrap_or_default();
    let amounts = [
        ("deviation", player.deviation),
        ("extra_window", player.extra_window),
        ("rating_range", range.below),
        ("rating_range", range.above),
    ];
    let under = |key: &'static str| move |fault: Fault| fault.within(key);
    player.rating.iter().try_for_each(check_rating).map_err(under("rating"))?;
    for (key, amount) in amounts {
        amount.iter().try_for_each(check_amount).map_err(under(key))?;
    }
    check_named(&player.role_ratings, check_rating).map_err(under("role_ratings"))?;
    check_named(&player.role_games, |_| Ok(())).map_err(under("role_games"))?;
    check_named(&player.latency, check_amount).map_err(under("latency"))?;
    check_values(&player.attributes).map_err(under("attributes"))
}

fn check_rating(rating: &f64) -> Result<(), Fault> {
    if is_sane(*rating) { Ok(()) } else { Value::Number(*rating).check(true) }
}

fn check_amount(amount: &f64) -> Result<(), Fault> {
    if (0.0..=MAX_MAGNITUDE).contains(amount) {
        return Ok(());
    }
    Err(Fault::new(format!("must be a number from 0 to {MAX_MAGNITUDE}")))
}

fn check_values(values: &ByName<Value>) -> Result<(), Fault> {
    check_named(values, |value| value.check(false))
}

fn check_named<T>(named: &ByName<T>, check: impl Fn(&T) -> Result<(), Fault>) -> Result<(), Fault> {
    if named.len() > MAX_NAMED {
        return Err(Fault::new(format!("holds at most {MAX_NAMED} names")));
    }
    named.iter().try_for_each(|(name, value)| check(value).map_err(|fault| fault.within(name)))
}
