//! The stored ratings that a roster is split by: a private group's, or a ladder's.

pub mod groups;

use evenmatch_ladder::GroupRatings;
use evenmatch_rating::{Model, TeamSummary};
use evenmatch_terms::{Name, PlayerId, Points};

use crate::sql::Db;
use crate::{Error, Result, ladders};

/// What a group or a ladder knows of a roster's players.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Known {
    /// The rating of each player who has one.
    pub ratings: Vec<(PlayerId, Points)>,
    model: Model,
    /// The mean squared deviation over the roster, newcomers included.
    variance: f64,
}

impl Known {
    /// `estimates` has each player's rating and deviation, if they have one.
    fn new(model: Model, players: &[PlayerId], estimates: Vec<Option<(Points, Points)>>) -> Self {
        let (mut ratings, mut variance) = (Vec::new(), 0.0);
        for (id, estimate) in players.iter().zip(estimates) {
            let deviation = estimate.map_or(model.newcomer().deviation(), |known| known.1);
            variance += deviation * deviation / players.len() as f64;
            ratings.extend(estimate.map(|(rating, _)| (id.clone(), rating)));
        }
        Self { ratings, model, variance }
    }

    /// The model's chance that a team of the first ratings beats a team of the second.
    pub fn win_chance(&self, a: &[Points], b: &[Points]) -> f64 {
        let summary = |team: &[Points]| TeamSummary {
            mean: team.iter().sum::<f64>() / team.len() as f64,
            variance: self.variance * team.len() as f64,
            heads: team.len(),
        };
        self.model.win_chance(summary(a), summary(b))
    }
}

/// These players' ratings on a ladder. It is [`Error::NotFound`] if there is no such ladder.
pub fn on_ladder(db: &mut Db, ladder: &Name, players: &[PlayerId]) -> Result<Known> {
    let config = ladders::config(db, ladder)?;
    let estimate = |id| match ladders::view(db, ladder, id, None) {
        Err(Error::NotFound(_)) => Ok(None),
        view => Ok(view?.estimate.map(|known| (known.rating, known.deviation))),
    };
    let estimates = players.iter().map(estimate).collect::<Result<_>>()?;
    Ok(Known::new(Model::new(config.model, &config.rating), players, estimates))
}

/// These players' ratings in the group that this key opens. `None` until one of them has a rating.
pub fn in_group(db: &mut Db, key: &str, players: &[PlayerId]) -> Result<Option<Known>> {
    let GroupRatings { model, members, .. } = GroupRatings::after(&groups::load(db, key)?.records);
    let estimate = |id| members.get(id).map(|it| (it.skill.rating(), it.skill.deviation()));
    let known = Known::new(model, players, players.iter().map(estimate).collect());
    Ok((!known.ratings.is_empty()).then_some(known))
}
