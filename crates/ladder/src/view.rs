//! A standing as it is shown.

use std::collections::BTreeMap;

use evenmatch_terms::{Name, PlayerId, Points, Span, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Ladder, Order, Placement, Rank, Record, Rules, Series, Standing, Style, Suspension};

/// A player's standing as it is shown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PlayerStanding")]
#[non_exhaustive]
pub struct View {
    /// The player.
    pub id: PlayerId,
    /// The hidden rating. Players see it only on a ladder that shows it.
    #[serde(flatten)]
    pub estimate: Option<RatingView>,
    /// Rated games in all seasons, less those that are void.
    pub games: u32,
    /// The tier. Null before placement ends, and on a casual ladder.
    pub tier: Option<Name>,
    /// The division, of which 1 is the highest. Null in a tier of one division.
    pub division: Option<u32>,
    /// Points within the division.
    pub points: Option<i32>,
    /// Points from the very bottom of the ladder.
    pub total: Option<i32>,
    /// The place from the top by visible rank, whatever a leaderboard's order. Players with equal
    /// points share one. On a casual ladder it goes by rating. Null before placement ends.
    pub position: Option<u64>,
    /// The percentage of ranked players at this position or better, as in "top 12%".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub top_percent: Option<f64>,
    /// The next tier up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next_tier: Option<NextTier>,
    /// How far placement has come, while it lasts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub placement: Option<Placement>,
    /// How the promotion series stands, while it lasts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub series: Option<Series>,
    /// How many more losses demotion protection will absorb.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub protection: Option<u32>,
    /// The season.
    pub season: u32,
    /// The games of this season.
    #[serde(flatten)]
    pub record: Record,
    /// The highest rank of this season.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub peak: Option<Rank>,
    /// When the next step of decay falls, unless the player plays first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decays_at: Option<Time>,
    /// The player's suspension, while it lasts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suspension: Option<Suspension>,
}

/// What the rating model makes of a player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Estimate")]
#[non_exhaustive]
pub struct RatingView {
    /// The best estimate of the player's strength.
    pub rating: Points,
    /// Its standard deviation. It grows with each whole day away.
    pub deviation: Points,
    /// The rating less three deviations, as of the player's last game.
    pub conservative: Points,
    /// The highest rating of this season since placement.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub peak_rating: Option<Points>,
    /// The rating in each role played.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub roles: BTreeMap<Name, RoleRating>,
    /// The rating with each character or deck played.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub characters: BTreeMap<Name, RoleRating>,
}

/// A player's rating in one role, or with one character.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "RoleStanding")]
#[non_exhaustive]
pub struct RoleRating {
    /// The rating.
    pub rating: Points,
    /// The games played so.
    pub games: u32,
}

/// The distance to the next tier.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct NextTier {
    /// Its name.
    pub tier: Name,
    /// The points still needed. At 0, only a free seat is missing.
    pub points: i32,
}

impl Rules {
    /// A standing as it is shown at `now`, without a position.
    pub fn view(&self, id: &PlayerId, standing: &Standing, now: Time) -> View {
        let (rank, skill) = (self.rank(standing), &standing.skill);
        let promotion = &self.config.promotion;
        let named =
            |(name, games, rating): (&Name, _, _)| (name.clone(), RoleRating { rating, games });
        View {
            id: id.clone(),
            estimate: Some(RatingView {
                rating: skill.rating(),
                deviation: self
                    .model
                    .as_of(skill, by_whole_days(skill.last_played(), now))
                    .deviation(),
                conservative: skill.conservative(),
                peak_rating: standing.peak_rating,
                roles: skill.roles().map(named).collect(),
                characters: skill.characters().map(named).collect(),
            }),
            games: standing.games(),
            division: rank.as_ref().and_then(|rank| rank.division),
            points: rank.as_ref().map(|rank| rank.points),
            total: standing.total,
            position: None,
            top_percent: None,
            next_tier: rank.as_ref().and_then(|rank| self.next_tier(rank)),
            placement: self.placement(standing),
            series: standing.series.filter(|_| promotion.style == Style::Series),
            protection: standing
                .total
                .map(|_| promotion.protection.saturating_sub(standing.protected_losses)),
            season: standing.season,
            record: standing.record,
            peak: standing.peak.map(|peak| self.scale.rank(peak.total, peak.seated)),
            decays_at: standing.decays_at,
            suspension: standing.suspension.filter(|_| standing.is_suspended(now)),
            tier: rank.map(|rank| rank.tier),
        }
    }

    fn next_tier(&self, rank: &Rank) -> Option<NextTier> {
        let tier = self.config.tiers.get(rank.tier_index + 1)?.name.clone();
        Some(NextTier {
            tier,
            points: (self.scale.floor_of(rank.tier_index + 1) - rank.total).max(0),
        })
    }
}

/// `now`, less any part of a day since the last game, so that a standing reads the same twice running.
fn by_whole_days(last_played: Option<Time>, now: Time) -> Time {
    last_played.map_or(now, |last| last + Span::from_days((now - last).days_f64() as i64))
}

impl View {
    /// The headings of [`View::cells`].
    pub const COLUMNS: [&str; 14] = [
        "position",
        "player",
        "tier",
        "division",
        "points",
        "rating",
        "deviation",
        "conservative",
        "games",
        "wins",
        "losses",
        "draws",
        "streak",
        "peak",
    ];

    /// The standing as one row of a spreadsheet, with the rating and games of a role if one is given.
    pub fn cells(&self, role: Option<&str>) -> [String; 14] {
        fn cell(value: Option<impl ToString>) -> String {
            value.map(|value| value.to_string()).unwrap_or_default()
        }
        let points = |points: Option<Points>| cell(points.map(|points| format!("{points:.1}")));
        let (estimate, in_role) = (self.estimate.as_ref(), self.in_role(role));
        let Record { wins, losses, draws, streak } = self.record;
        [
            cell(self.position),
            self.id.to_string(),
            cell(self.tier.as_ref()),
            cell(self.division),
            cell(self.points),
            points(in_role.map(|own| own.rating)),
            points(estimate.map(|own| own.deviation)),
            points(estimate.map(|own| own.conservative)),
            in_role.map_or(self.games, |own| own.games).to_string(),
            wins.to_string(),
            losses.to_string(),
            draws.to_string(),
            streak.to_string(),
            cell(self.peak.as_ref()),
        ]
    }

    /// The rating and games in a role, or with no role overall. `None` if the rating is hidden.
    pub fn in_role(&self, role: Option<&str>) -> Option<RoleRating> {
        let estimate = self.estimate.as_ref()?;
        let overall = RoleRating { rating: estimate.rating, games: self.games };
        Some(role.and_then(|role| estimate.roles.get(role)).copied().unwrap_or(overall))
    }

    /// Sets the position, from how many of all ranked players have more points.
    pub fn locate(&mut self, ahead: u64, ranked: u64) {
        let position = ahead + 1;
        self.position = Some(position);
        // Rounded up to a hundredth, so that the best of a million is not "top 0%".
        let hundredths = (position * 10_000).div_ceil(ranked.max(position));
        self.top_percent = Some(hundredths as f64 / 100.0);
    }

    /// Drops the rating, and on a casual ladder the position that would give it away.
    pub fn hide_rating(&mut self) {
        self.estimate = None;
        if self.total.is_none() {
            (self.position, self.top_percent) = (None, None);
        }
    }

    /// The rank in words: `Gold 2`, `placement 3 of 5`, or nothing on a casual ladder.
    pub fn rank_label(&self) -> String {
        match (&self.tier, self.division, self.placement) {
            (Some(tier), Some(division), _) => format!("{tier} {division}"),
            (Some(tier), None, _) => tier.to_string(),
            (None, _, Some(placement)) => format!("placement {placement}"),
            (None, _, None) => String::new(),
        }
    }
}

impl Ladder {
    /// A player's standing as it is shown at `now`. Finding the position looks at every player.
    pub fn view(&self, id: &PlayerId, now: Time) -> Option<View> {
        let standing = self.standing(id)?;
        let mut view = self.rules.view(id, standing, now);
        if let Some(own) = standing.level() {
            let levels = || self.standings.iter().filter_map(Standing::level);
            view.locate(
                levels().filter(|level| *level > own).count() as u64,
                levels().count() as u64,
            );
        }
        Some(view)
    }

    /// Every listed player, best first, and ties by id. With a role, those who have played it, by
    /// their rating in it.
    pub fn leaderboard(&self, order: Order, role: Option<&str>, now: Time) -> Vec<View> {
        let score = |row: &Standing| match role {
            Some(role) => row.role_scores().find(|(own, _)| *own == &role).map(|(_, score)| score),
            None => row.score(order),
        };
        self.list(|row| Some((0, score(row)?)), now)
    }

    /// Those whom `key` lists, by their groups and then their scores, highest first.
    pub(crate) fn list(
        &self,
        key: impl Fn(&Standing) -> Option<(u8, f64)>,
        now: Time,
    ) -> Vec<View> {
        let mut rows: Vec<_> =
            self.standings().filter_map(|(id, row)| Some((key(row)?, id, row))).collect();
        rows.sort_unstable_by(|(a, first, _), (b, second, _)| {
            b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)).then_with(|| first.cmp(second))
        });
        let levels = self.levels();
        let show = |(_, id, row): (_, &PlayerId, &Standing)| {
            let mut view = self.rules.view(id, row, now);
            if let Some(own) = row.level() {
                view.locate(
                    levels.partition_point(|level| *level > own) as u64,
                    levels.len() as u64,
                );
            }
            view
        };
        rows.into_iter().map(show).collect()
    }

    /// The level of everyone who has a position, highest first.
    pub(crate) fn levels(&self) -> Vec<i32> {
        let mut levels: Vec<i32> = self.standings.iter().filter_map(Standing::level).collect();
        levels.sort_unstable_by(|a, b| b.cmp(a));
        levels
    }
}
