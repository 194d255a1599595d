//! What a new season, new cuts or new settings do to each standing.

use super::{AT_THE_RATING, RankRules};
use crate::state::LadderWideChange;
use crate::{Announcement, Cause, RankChange, Reset, Standing};

impl RankRules<'_> {
    /// What a player is told of the season that their standing is about to leave.
    pub(crate) fn season_summary(self, standing: &Standing) -> Option<Announcement> {
        let peak = standing.peak.filter(|_| standing.suspension.is_none())?;
        Some(Announcement::SeasonEnded {
            season: standing.season,
            rank: self.rules.rank(standing)?,
            peak: self.rules.scale.rank(peak.total, peak.seated),
            games: standing.record.games(),
            position: None,
        })
    }

    /// Takes a standing through the last ladder-wide change.
    pub(crate) fn turn(self, standing: &mut Standing, change: &mut RankChange) {
        standing.turn = self.state.turn;
        match self.state.last_turn {
            LadderWideChange::Rollover => self.reset(standing, change),
            LadderWideChange::Recut if standing.as_imported => self.place_afresh(standing),
            LadderWideChange::Recut if self.reads_rating() => self.rerank(standing, change),
            LadderWideChange::Recut => {}
            LadderWideChange::Refresh => self.refresh(standing),
            LadderWideChange::Relayout => self.place_afresh(standing),
        }
    }

    fn place_afresh(self, standing: &mut Standing) {
        (standing.total, standing.peak, standing.series) = (None, None, None);
        (standing.offset, standing.protected_losses) = (0, 0);
        self.refresh(standing);
        if standing.placed {
            self.place(standing, AT_THE_RATING, &mut RankChange::default());
        }
    }

    fn reset(self, standing: &mut Standing, change: &mut RankChange) {
        let (season, model) = (&self.rules.config.season, &self.rules.model);
        let mut skill = std::mem::take(&mut standing.skill);
        match season.reset {
            _ if !standing.rated => {}
            Reset::Soft => {
                skill.shift(season.carry(skill.rating()) - skill.rating());
                skill.unsettle(season.deviation);
            }
            Reset::Hard => {
                let unknown = model.newcomer().deviation();
                skill = model.imported(season.anchor, Some(unknown), skill.games());
            }
            Reset::None => {}
        }
        *standing = Standing {
            skill,
            number: standing.number,
            season: self.state.season,
            turn: standing.turn,
            rated: standing.rated,
            veteran: standing.veteran || standing.placed,
            last_active: standing.last_active,
            suspension: standing.suspension,
            unproven: standing.unproven * season.kept() as f32,
            opponents: std::mem::take(&mut standing.opponents),
            extra_games: standing.extra_games,
            ..Standing::default()
        };
        if standing.veteran && season.placement_games == Some(0) {
            self.place(
                standing,
                (self.rules.config.placement.below, self.rules.placement_cap),
                change,
            );
        }
    }

    fn rerank(self, standing: &mut Standing, change: &mut RankChange) {
        let Some(before) = standing.total else { return };
        let wanted = self.worth(standing) + standing.offset;
        change.add(Cause::Rating, wanted - before);
        self.move_to(standing, wanted, change);
        standing.series = None;
    }

    /// Drops what the new settings have no place for.
    fn refresh(self, standing: &mut Standing) {
        let promotion = &self.rules.config.promotion;
        standing.decays_at = None;
        standing.seated &= self.rules.seats().is_some();
        if promotion.style != crate::Style::Series {
            standing.series = None;
        }
        if standing.placed && !self.reads_rating() {
            standing.offset = 0;
        }
    }
}
