//! Why a roster has no teams, in the language of its options.

use evenmatch_balance::{Clash, NoSplit, Player, Request, RuleKind};
use evenmatch_terms::{Fault, Name};

use super::wording::{self, Wording};
use super::{Language, Problem, Roster};

/// Why a roster has no teams. It reads in the language of the options, where there is a translation.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SplitError {
    /// Some lines could not be read.
    #[error("{}", wording::problems(.0, *.1))]
    Unreadable(Vec<Problem>, Language),
    /// It is not clear what some columns hold.
    #[error("{}", .0.join("\n  "))]
    Unclear(Vec<String>),
    /// An option or a player is not sound.
    #[error(transparent)]
    Invalid(#[from] Fault),
    /// The rules cannot all hold. The text says so.
    #[error("{1}")]
    Impossible(Clash, String),
}

impl Roster {
    pub(super) fn explain(&self, refusal: NoSplit, request: &Request) -> SplitError {
        let (language, role_labels) = (self.options.language, &self.dialect.game.korean_roles);
        let korean = (language == Language::Korean).then_some(Wording { language, role_labels });
        match refusal {
            NoSplit::Invalid(fault) => {
                korean.and_then(|korean| slip(korean, request)).map_or(fault, Fault::new).into()
            }
            NoSplit::Impossible(clash) => {
                let text = korean
                    .map_or_else(|| clash.to_string(), |korean| clashing(korean, &clash, request));
                SplitError::Impossible(clash, text)
            }
            other => Fault::new(other.to_string()).into(),
        }
    }
}

/// The usual slips in a request that the balancer refused, which speaks only English.
fn slip(korean: Wording<'_>, request: &Request) -> Option<String> {
    let Request { players, teams, roles, .. } = request;
    let too_few = (players.len() < *teams)
        .then(|| format!("{teams}팀을 만들려면 {teams}명 이상이 필요합니다"));
    let mut named = request.together.iter().chain(&request.apart).flatten();
    let stranger = named.find(|name| players.iter().all(|player| player.name != **name));
    let misplaced = |player: &Player| {
        let wanted = if player.role.is_some() { player.role.as_slice() } else { &player.roles };
        if let Some(team) = player.team.filter(|team| team > teams) {
            return Some(format!("{}: {team}팀에 고정했지만 팀은 {teams}개입니다", player.name));
        }
        let is_seatless = !roles.is_empty()
            && !wanted.is_empty()
            && !wanted.iter().any(|role| roles.contains(role));
        is_seatless.then(|| format!("{}: {} 자리가 없습니다", player.name, korean.roles(wanted)))
    };
    too_few
        .or_else(|| stranger.map(|name| format!("`{name}`: 명단에 없는 이름입니다")))
        .or_else(|| players.iter().find_map(misplaced))
}

fn clashing(korean: Wording<'_>, Clash { rules, .. }: &Clash, request: &Request) -> String {
    let reason = if rules.iter().all(|rule| rule.kind == RuleKind::Roles) {
        let is_wanted = |role: &&Name| rules.iter().any(|rule| rule.roles.contains(role));
        let mut wanted: Vec<Name> = request.roles.iter().filter(is_wanted).cloned().collect();
        let seats = wanted.len() * request.teams;
        wanted.dedup();
        format!(
            "{}만 가능한 사람이 {}명인데, 자리는 {seats}개입니다",
            korean.roles(&wanted),
            rules.len()
        )
    } else {
        format!("다음 조건을 모두 지키면서 {}팀을 채울 수 없습니다", request.teams)
    };
    let rules: String =
        rules.iter().flat_map(|rule| ["\n  - ".into(), korean.korean_rule(rule)]).collect();
    format!("팀을 나눌 수 없습니다. {reason}:{rules}")
}
