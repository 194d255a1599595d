//! Which of a player's skill figures a ticket stated, and which came from the ladder.

use evenmatch_matcher::Player;

/// The skill figures that a request gave for one player, a bit for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stated(pub u8);

impl Stated {
    /// For a ticket of which it is not known: nothing in it follows the ladder.
    pub(crate) const ALL: Self = Self(u8::MAX);

    pub(crate) fn of(player: &Player) -> Self {
        let is_given = [
            player.rating.is_some(),
            player.deviation.is_some(),
            !player.role_ratings.is_empty(),
            player.games.is_some(),
            !player.role_games.is_empty(),
            player.extra_window.is_some(),
            player.suspected_smurf,
        ];
        Self(is_given.into_iter().rev().fold(0, |bits, is_given| bits << 1 | u8::from(is_given)))
    }

    /// Takes out of a player what a ladder filled in.
    pub(crate) fn restore(self, player: &mut Player) {
        self.keep(0, &mut player.rating);
        self.keep(1, &mut player.deviation);
        self.keep(2, &mut player.role_ratings);
        self.keep(3, &mut player.games);
        self.keep(4, &mut player.role_games);
        self.keep(5, &mut player.extra_window);
        self.keep(6, &mut player.suspected_smurf);
    }

    fn keep<T: Default>(self, bit: u8, figure: &mut T) {
        if self.0 >> bit & 1 == 0 {
            *figure = T::default();
        }
    }
}
