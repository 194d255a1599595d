//! Why a roster has no teams, in the language of its options.

use evenmatch_balance::{Clash, NoSplit, Player, Request, RuleKind};
use evenmatch_terms::{Fault, Name, say};

use super::translations::MESSAGES;
use super::wording::{self, Wording};
use super::{BadLine, Language, Roster};

/// Why a roster has no teams. It reads in the language of the options, where there is a translation.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SplitError {
    /// Some lines could not be read.
    #[error("{}", wording::problems(.0, *.1))]
    Unreadable(Vec<BadLine>, Language),
    /// It is not clear what some columns hold.
    #[error("{}", .0.join("\n  "))]
    Unclear(Vec<String>),
    /// An option or a player is not valid.
    #[error(transparent)]
    Invalid(#[from] Fault),
    /// The rules cannot all hold. The text says so.
    #[error("{1}")]
    Impossible(Clash, String),
}

impl Roster {
    pub(super) fn explain(&self, refusal: NoSplit, request: &Request) -> SplitError {
        let (language, role_labels) = (self.options.language, &self.vocabulary.game.korean_roles);
        let korean = (language == Language::Korean).then_some(Wording { language, role_labels });
        match refusal {
            NoSplit::Invalid(fault) => korean
                .and_then(|korean| translated_fault(korean, request))
                .map_or(fault, Fault::new)
                .into(),
            NoSplit::Impossible(clash) => {
                let text = korean
                    .map_or_else(|| clash.to_string(), |korean| clashing(korean, &clash, request));
                SplitError::Impossible(clash, text)
            }
            other => Fault::new(other.to_string()).into(),
        }
    }
}

/// The usual mistakes in a request that the balancer refused, which speaks only English.
fn translated_fault(wording: Wording<'_>, request: &Request) -> Option<String> {
    let (Request { players, teams, roles, .. }, language) = (request, wording.language);
    let too_few = (players.len() < *teams).then(|| say!(language, "too-few-players", teams));
    let mut named = request.together.iter().chain(&request.apart).flatten();
    let stranger = named.find(|name| players.iter().all(|player| player.name != **name));
    let misplaced = |player: &Player| {
        let wanted = if player.role.is_some() { player.role.as_slice() } else { &player.roles };
        if let Some(team) = player.team.filter(|team| team > teams) {
            return Some(say!(language, "pinned-to-no-team", team, teams, name = player.name));
        }
        let is_seatless = !roles.is_empty()
            && !wanted.is_empty()
            && !wanted.iter().any(|role| roles.contains(role));
        is_seatless.then(|| {
            say!(language, "no-seat-for-roles", name = player.name, roles = wording.roles(wanted))
        })
    };
    too_few
        .or_else(|| stranger.map(|name| say!(language, "not-in-roster", name)))
        .or_else(|| players.iter().find_map(misplaced))
}

fn clashing(wording: Wording<'_>, Clash { rules, .. }: &Clash, request: &Request) -> String {
    let language = wording.language;
    let reason = if rules.iter().all(|rule| rule.kind == RuleKind::Roles) {
        let is_wanted = |role: &&Name| rules.iter().any(|rule| rule.roles.contains(role));
        let mut wanted: Vec<Name> = request.roles.iter().filter(is_wanted).cloned().collect();
        let seats = wanted.len() * request.teams;
        wanted.dedup();
        say!(
            language,
            "clash-too-few-seats",
            seats,
            roles = wording.roles(&wanted),
            players = rules.len()
        )
    } else {
        say!(language, "clash-rules", teams = request.teams)
    };
    let rules: String =
        rules.iter().flat_map(|rule| ["\n  - ".into(), wording.rule(rule)]).collect();
    say!(language, "no-split", reason, rules)
}
