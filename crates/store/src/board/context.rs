//! What a group's conditions are judged by: the time, the ladder's tiers and a player's standing.

use evenmatch_board::{Conditions, Context, Standing};
use evenmatch_engine::Rulebook;
use evenmatch_terms::{Name, PlayerId};

use crate::sql::Db;
use crate::{Error, Result, ladders, players};

pub(super) fn context(
    db: &mut Db,
    book: &Rulebook,
    conditions: &Conditions,
    player: Option<&PlayerId>,
) -> Result<Context> {
    let mut context = Context::new(db.now(), book.config().server.post_lifetime);
    let Some(ladder) = &conditions.ladder else { return Ok(context) };
    let settings = book.config().ladders.get(ladder).cloned().unwrap_or_default();
    context.tiers = settings.tiers.into_iter().map(|tier| tier.name).collect();
    if let Some(player) = player {
        context.standing = standing(db, ladder, player)?;
    }
    Ok(context)
}

/// The rating is the one that the player would be matched by, which may be borrowed.
fn standing(db: &mut Db, ladder: &Name, player: &PlayerId) -> Result<Standing> {
    let tier = match ladders::view(db, ladder, player, None) {
        Err(Error::NotFound(_)) => None,
        view => view?.tier,
    };
    let key = players::key(db, player)?;
    let known = ladders::matchable(db, ladder, &[key])?.pop();
    Ok(known.map_or_else(Standing::default, |known| Standing::new(known.skill.rating(), tier)))
}
