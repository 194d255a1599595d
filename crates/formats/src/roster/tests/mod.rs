//! Rosters as people type them.

mod answers;
mod chats;
mod generated;
mod pastes;
mod tables;

use super::{Roster, SplitOptions};

fn roster(text: &str) -> Roster {
    roster_with(text, "{}")
}

fn roster_with(text: &str, options: &str) -> Roster {
    Roster::paste(text, serde_json::from_str::<SplitOptions>(options).unwrap()).unwrap()
}

/// Each player as `name=rating`, then their roles and ratings in roles. `~` marks a default rating.
fn players(roster: &Roster) -> Vec<String> {
    assert_eq!((&roster.problems[..], &roster.doubts[..]), (&[][..], &[][..]));
    good_players(roster)
}

fn good_players(roster: &Roster) -> Vec<String> {
    let describe = |player: &evenmatch_balance::Player| {
        let mut text =
            format!("{}={}{}", player.name, if player.unranked { "~" } else { "" }, player.rating);
        player.roles.iter().for_each(|role| text += &format!(" {role}"));
        player.role_ratings.iter().for_each(|(role, rating)| text += &format!(" {role}:{rating}"));
        text + if player.reserve { " (reserve)" } else { "" }
    };
    roster.request(&mut Vec::new()).unwrap().players.iter().map(describe).collect()
}

fn problems(roster: &Roster) -> Vec<String> {
    roster.problems.iter().map(|problem| format!("{}: {}", problem.line, problem.message)).collect()
}
