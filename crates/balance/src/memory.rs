//! Who has been with whom lately.

use evenmatch_terms::PlayerId;

use crate::post::Post;
use crate::{Request, Round};

/// The last round's teammates count this much, those of the round before one less, and so on down to 1.
pub(crate) const FRESH: u32 = 8;

pub(crate) struct PastTeams {
    /// A hash of each player's name.
    keys: Vec<u64>,
    /// The fingerprints of the splits that have been shown.
    shown: Vec<u64>,
    /// For each pair of players, how much they have been together. Empty before the first round.
    pairs: Vec<u32>,
}

impl PastTeams {
    pub(crate) fn of(request: &Request) -> Self {
        let keys: Vec<u64> = request.players.iter().map(|player| key(&player.name)).collect();
        let mut memory = Self { keys, shown: Vec::new(), pairs: Vec::new() };
        for (age, round) in (0..).zip(request.history.iter().rev()) {
            memory.add(request, round, FRESH.saturating_sub(age).max(1));
        }
        request.rejected.iter().for_each(|round| memory.add(request, round, FRESH));
        memory
    }

    pub(crate) fn add(&mut self, request: &Request, round: &Round, weight: u32) {
        let (places, count) = (request.places_by_name(), self.keys.len());
        self.shown.push(fingerprint(round.teams.iter().map(|team| team.iter().map(key))));
        self.pairs.resize(count * count, 0);
        for team in &round.teams {
            let mates: Vec<usize> =
                team.iter().filter_map(|name| places.get(name).copied()).collect();
            for a in &mates {
                mates.iter().for_each(|b| self.pairs[a * count + b] += weight);
            }
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.shown.is_empty()
    }

    /// A hash of the names, so that one seed does not favour the same place in every roster.
    pub(crate) fn roster_key(&self) -> u64 {
        fingerprint([self.keys.iter().copied()].into_iter())
    }

    /// The same for the same teammates, whatever their sides and roles.
    pub(crate) fn fingerprint(&self, teams: &[Vec<Post>]) -> u64 {
        fingerprint(teams.iter().map(|team| team.iter().map(|post| self.keys[post.player])))
    }

    pub(crate) fn has_shown(&self, fingerprint: u64) -> bool {
        self.shown.contains(&fingerprint)
    }

    /// How much a team's players have been together already.
    pub(crate) fn familiarity(&self, team: &[Post]) -> f64 {
        if self.is_empty() {
            return 0.0;
        }
        let with_earlier = |(place, a): (usize, &Post)| {
            let row = &self.pairs[a.player * self.keys.len()..];
            team[..place].iter().map(|b| f64::from(row[b.player])).sum::<f64>()
        };
        team.iter().enumerate().map(with_earlier).sum()
    }
}

fn fingerprint(teams: impl Iterator<Item = impl Iterator<Item = u64>>) -> u64 {
    teams.map(|keys| scramble(keys.fold(0, u64::wrapping_add))).fold(0, u64::wrapping_add)
}

/// Our own hash, because a seed must give the same draw in every release.
fn key(name: &PlayerId) -> u64 {
    name.bytes().fold(1, |hash, byte| scramble(hash ^ u64::from(byte)))
}

/// The finaliser of SplitMix64.
pub(crate) fn scramble(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
