//! One team's seats, where the user did not give them.

use evenmatch_balance::Player;
use evenmatch_terms::Name;

/// Seats that share out each role as evenly as its players allow, as a club does with its
/// goalkeepers and defenders. There may be more seats than a team has players.
pub(super) fn shared(players: &[Player], roles: &[Name], teams: usize) -> Vec<Name> {
    let mut counts = vec![0_usize; roles.len()];
    let mut by_choice: Vec<&Player> = players.iter().filter(|player| !player.reserve).collect();
    by_choice.sort_by_key(
        |player| if player.roles.is_empty() { usize::MAX } else { player.roles.len() },
    );
    for player in by_choice {
        let accepts = |at: &usize| match &player.role {
            Some(pinned) => *pinned == roles[*at],
            None => player.roles.is_empty() || player.roles.contains(&roles[*at]),
        };
        // A seat that some team has open comes first, and then their own choice.
        let need = |at: &usize| {
            (
                !counts[*at].is_multiple_of(teams),
                player.preferred.contains(&roles[*at]),
                counts[*at],
            )
        };
        if let Some(at) = (0..roles.len()).filter(accepts).max_by_key(need) {
            counts[at] += 1;
        }
    }
    let is_only_choice = |role: &Name| {
        players.iter().any(|player| player.reserve && player.roles.first() == Some(role))
    };
    let seats = |(role, count): (&Name, usize)| {
        vec![role.clone(); count.div_ceil(teams).max(usize::from(is_only_choice(role)))]
    };
    roles.iter().zip(counts).flat_map(seats).collect()
}
