//! Adds up the facts of one queue.

use std::borrow::Cow;

use evenmatch_terms::{Name, Points, Span, Time};

use super::players::PlayerSample;
use super::slicing::{BANDS, ByName, HOURS, band_name, band_of, hour_name, hour_of_day, hours_at};
use super::tally::{LOPSIDED, Serial, Tally, WinTally, clamp_chance};
use super::timeline::Timeline;
use super::waiting::OpenWait;
use crate::{
    Figures, Finisher, Formed, PartyWins, QueueReport, Rated, Settings, Slice, StillWaiting,
    Unmatched, Waiters,
};

const CALIBRATION_STEPS: f64 = 20.0;
/// Larger parties are counted with this size.
const LARGEST_PARTY: usize = 64;

#[derive(Clone, Debug, Default)]
pub(super) struct QueueTotals {
    ladder: Option<Name>,
    slices: Slices,
    parties: Vec<PartyTally>,
    calibration: [WinTally; CALIBRATION_STEPS as usize + 1],
    sample: PlayerSample,
}

#[derive(Clone, Copy, Debug, Default)]
struct PartyTally {
    all: WinTally,
    against_solos: WinTally,
}

#[derive(Clone, Debug, Default)]
struct Slices {
    overall: Tally,
    bands: [Tally; BANDS],
    regions: ByName<Tally>,
    roles: ByName<Tally>,
    hours: [Tally; HOURS],
    periods: Timeline<Tally>,
}

impl QueueTotals {
    pub(super) fn queued(&mut self, ticket: &Waiters) {
        for player in &ticket.players {
            self.sample.add(ticket.at, ticket.region.as_ref(), player, None);
        }
    }

    pub(super) fn backfilled(&mut self, joined: &Waiters) {
        let players = joined.players.iter();
        self.slices.count(
            (joined.at, joined.region.as_ref()),
            players.map(|player| (player.rating, player.role.as_ref(), player.waited)),
            Tally::add_wait,
        );
    }

    pub(super) fn formed(&mut self, serial: Serial, formed: &Formed) {
        self.slices.count(
            (formed.at, formed.region.as_ref()),
            formed
                .players
                .iter()
                .map(|player| (player.rating, player.role.as_ref(), player.waited)),
            |tally, waited| tally.add_matched(serial, formed, waited),
        );
        let lopsided = formed.favourite.is_some_and(|favourite| favourite > LOPSIDED);
        for player in &formed.players {
            self.sample.add(formed.at, formed.region.as_ref(), player, Some(lopsided));
        }
    }

    pub(super) fn unmatched(&mut self, serial: Serial, ticket: &Unmatched) {
        self.slices.count(
            (ticket.at, ticket.region.as_ref()),
            ticket
                .players
                .iter()
                .map(|player| (player.rating, player.role.as_ref(), player.waited)),
            |tally, waited| tally.add_unmatched(serial, ticket, waited),
        );
        for player in &ticket.players {
            self.sample.add(ticket.at, ticket.region.as_ref(), player, None);
        }
    }

    /// `just_placed` says of each player whether this was one of their first games after placement.
    pub(super) fn rated(&mut self, serial: Serial, rated: &Rated, just_placed: &[bool]) {
        if self.ladder.as_ref() != Some(&rated.ladder) {
            self.ladder = Some(rated.ladder.clone());
        }
        if rated.teams < 2 {
            return;
        }
        let players = rated.players.iter().zip(just_placed);
        self.slices.count(
            (rated.at, rated.region.as_ref()),
            players.map(|(player, new)| (player.rating, player.role.as_ref(), (player, *new))),
            |tally, (player, new)| tally.add_result(serial, player, new),
        );
        let mut party_teams = rated.players.iter().filter(|p| p.party_size > 1).map(|p| p.team);
        let party_team = party_teams.next();
        let parties_on_both_sides = party_teams.any(|team| Some(team) != party_team);
        for player in &rated.players {
            let step = (clamp_chance(player.predicted) * CALIBRATION_STEPS + 0.5) as usize;
            self.calibration[step].add(serial, player);
            let party = self.party_of(player);
            party.all.add(serial, player);
            if !parties_on_both_sides && party_team.is_none_or(|team| team == player.team) {
                party.against_solos.add(serial, player);
            }
        }
    }

    /// `open` are the queue's waits that still last `now`, with their lengths so far.
    pub(super) fn report(
        &self,
        queue: &Name,
        settings: &Settings,
        open: &[(&OpenWait, Span)],
        now: Time,
    ) -> QueueReport {
        let mut all = Cow::Borrowed(&self.slices);
        for (wait, waited) in open {
            let player = std::iter::once((wait.rating, wait.role.as_ref(), *waited));
            all.to_mut().count((now, wait.region.as_ref()), player, Tally::add_wait);
        }
        let Slices { overall, bands, regions, roles, hours, periods } = &*all;
        let ratings = &self.sample.ratings;
        let party_wins = |(size, party): (usize, &PartyTally)| {
            Some(PartyWins {
                size,
                wins: party.all.rate()?,
                against_solos: party.against_solos.rate(),
            })
        };
        QueueReport {
            queue: queue.clone(),
            ladder: self.ladder.clone(),
            players: self.sample.players(),
            overall: overall.figures(),
            by_band: slices((0..).map(band_name).zip(bands)),
            by_region: slices(regions.sorted()),
            by_role: slices(roles.sorted()),
            by_hour: slices((0..).map(hour_name).zip(hours)),
            by_period: slices(periods.iter().map(|(start, tally)| (start.to_string(), tally))),
            period: periods.step(),
            long_wait_share: overall.share_waiting_over(settings.alerts.wait.p90),
            waiting: still_waiting(open),
            rating_spread: ratings.spread(),
            limit_fit: settings.spread_limits.get(queue).and_then(|limit| ratings.fit(limit)),
            parties: self.parties.iter().enumerate().filter_map(party_wins).collect(),
            calibration: self.calibration.iter().filter_map(WinTally::rate).collect(),
            lopsided_run_players: self.sample.lopsided_run_players(),
            pool: self.sample.pool_depth(),
        }
    }

    fn party_of(&mut self, player: &Finisher) -> &mut PartyTally {
        let size = player.party_size.clamp(1, LARGEST_PARTY);
        if size >= self.parties.len() {
            self.parties.resize(size + 1, PartyTally::default());
        }
        &mut self.parties[size]
    }
}

impl Slices {
    /// Counts each player, given by rating and role, in every slice that they belong to.
    fn count<'a, P: Copy>(
        &mut self,
        (at, region): (Time, Option<&Name>),
        players: impl Iterator<Item = (Points, Option<&'a Name>, P)>,
        count: impl Fn(&mut Tally, P),
    ) {
        let hour = &mut self.hours[hour_of_day(hours_at(at))];
        let period = self.periods.at(at);
        let mut region = region.map(|region| self.regions.get(region));
        for (rating, role, player) in players {
            count(&mut self.overall, player);
            count(&mut self.bands[band_of(rating)], player);
            count(hour, player);
            count(period, player);
            if let Some(region) = &mut region {
                count(region, player);
            }
            if let Some(role) = role {
                count(self.roles.get(role), player);
            }
        }
    }
}

fn still_waiting(open: &[(&OpenWait, Span)]) -> Option<StillWaiting> {
    let mut tally = Tally::default();
    open.iter().for_each(|(_, waited)| tally.add_wait(*waited));
    let waits = tally.waits()?;
    let tickets = open.iter().filter(|(wait, _)| wait.is_first_of_ticket).count() as u64;
    let (players, p50, p90, longest) = (waits.count, waits.p50, waits.p90, waits.longest);
    Some(StillWaiting { tickets, players, p50, p90, longest })
}

fn slices<'a>(tallies: impl Iterator<Item = (String, &'a Tally)>) -> Vec<Slice> {
    let all = tallies.map(|(name, tally)| Slice { name, figures: tally.figures() });
    all.filter(|slice| slice.figures != Figures::default()).collect()
}
