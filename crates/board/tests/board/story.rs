//! A group on a clock that the test owns.

use evenmatch_board::{Action, Actor, Context, Group, GroupEvent, Profile, Refusal, Standing};
use evenmatch_terms::{Fault, Name, PlayerId, Span, Time};
use serde_json::{Value, from_value, json};

pub(crate) struct Story {
    pub(crate) group: Group,
    pub(crate) context: Context,
}

pub(crate) type Outcome = Result<Vec<GroupEvent>, Refusal>;

pub(crate) fn id(player: &str) -> PlayerId {
    player.parse().unwrap()
}

pub(crate) fn names(words: &[&str]) -> Vec<Name> {
    words.iter().map(|word| word.parse().unwrap()).collect()
}

pub(crate) fn kind(outcome: Outcome) -> Vec<&'static str> {
    outcome.unwrap().iter().map(GroupEvent::name).collect()
}

pub(crate) fn why(outcome: Outcome) -> String {
    outcome.unwrap_err().to_string()
}

/// Ana posts a raid, with these keys besides.
pub(crate) fn try_post(keys: Value) -> Result<Story, Fault> {
    let mut post = json!({"leader": {"id": "ana"}, "activity": "raid"});
    post.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    let mut context = Context::new(Time::ZERO, Span::from_days(7));
    context.tiers = names(&["Bronze", "Silver", "Gold", "Master"]);
    let (group, _) = Group::open("g1".parse().unwrap(), from_value(post).unwrap(), &context)?;
    Ok(Story { group, context })
}

pub(crate) fn post(keys: Value) -> Story {
    try_post(keys).unwrap()
}

impl Story {
    pub(crate) fn by(&mut self, player: &str, action: Action) -> Outcome {
        self.group.act(&Actor::Player(id(player)), action, &self.context)
    }

    pub(crate) fn apply(&mut self, profile: Value) -> Outcome {
        let profile: Profile = from_value(profile).unwrap();
        self.by(&profile.id.clone(), Action::Apply(profile))
    }

    pub(crate) fn accept(&mut self, player: &str) -> Outcome {
        self.by("ana", Action::Accept { player: id(player), role: None })
    }

    pub(crate) fn with_members(mut self, players: &[&str]) -> Self {
        for player in players {
            self.apply(json!({"id": player})).unwrap();
            self.accept(player).unwrap();
        }
        self
    }

    pub(crate) fn standing(&mut self, rating: f64, tier: Option<&str>) -> &mut Self {
        self.context.standing = Standing::new(rating, tier.map(|tier| tier.parse().unwrap()));
        self
    }

    pub(crate) fn after_minutes(&mut self, minutes: i64) -> &mut Self {
        self.context.now = Time::ZERO + Span::from_secs(60 * minutes);
        self
    }

    pub(crate) fn roles(&self) -> Vec<&str> {
        self.group.members.iter().map(|member| member.role.as_deref().unwrap_or("-")).collect()
    }
}
