//! The three ways in which a request can bring a roster.

use base64::prelude::{BASE64_STANDARD, Engine};
use evenmatch_formats::roster::{Entry, Placement, Roster, SplitOptions};
use evenmatch_formats::{Source, TableOptions};
use evenmatch_terms::{Fault, MatchId, Span};
use schemars::JsonSchema;
use serde::Deserialize;

use super::in_turn;
use crate::http::Answer;

const LONGEST_SEARCH: Span = Span::from_secs(10);

/// Declares a request that brings a roster. serde cannot both flatten and refuse unknown fields.
macro_rules! with_roster {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $kind:ty,)* }) => {
        $(#[$doc])*
        #[derive(Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub(super) struct $name {
            /// The roster as text: pasted lines, a sign-up list, lobby chat, CSV or TSV.
            roster: Option<String>,
            /// Or the roster as a file in base64, such as xlsx, or text in any encoding.
            file: Option<String>,
            /// Or the players, already in fields.
            players: Option<Vec<Entry>>,
            /// How to read and split it. `time` is at most 10s here.
            #[serde(default)]
            pub(super) options: SplitOptions,
            $($(#[$field_doc])* pub(super) $field: $kind,)*
        }
    };
}

with_roster! {
    /// A roster, in exactly one of `roster`, `file` and `players`.
    RosterRequest {}
}

with_roster! {
    /// A roster, and teams made of its players.
    TeamsRequest {
        /// Each team's players. Whoever is left out sits.
        teams: Vec<Vec<Placement>>,
    }
}

with_roster! {
    /// A roster, the teams that played, and how they finished. `options.ladder` names the group.
    CustomResultRequest {
        /// Each team's players.
        teams: Vec<Vec<Placement>>,
        /// Each team's place. 1 is best, and equal ranks are a draw.
        ranks: Vec<u32>,
        /// The match's id. With one, sending the result again changes nothing.
        id: Option<MatchId>,
    }
}

impl RosterRequest {
    pub(super) async fn read(self) -> Answer<Roster> {
        Ok(in_turn(|| self.parse()).await??)
    }

    fn parse(self) -> Result<Roster, Fault> {
        if self.options.time > LONGEST_SEARCH {
            return Err(Fault::at("time", format!("is at most {LONGEST_SEARCH}")).within("options"));
        }
        let source = match (self.roster, self.file, self.players) {
            (None, None, Some(players)) => return Roster::of(players, self.options),
            (Some(text), None, None) => Source::bytes("roster", text),
            (None, Some(file), None) => {
                let bytes =
                    BASE64_STANDARD.decode(file).map_err(|_| Fault::at("file", "is not base64"))?;
                Source::bytes("file", bytes)
            }
            _ => return Err(Fault::new("give exactly one of `roster`, `file` and `players`")),
        };
        Roster::read(&source, &TableOptions::default(), self.options)
            .map_err(|error| Fault::new(error.to_string()))
    }
}

impl TeamsRequest {
    pub(super) fn into_parts(self) -> (RosterRequest, Vec<Vec<Placement>>) {
        let Self { roster, file, players, mut options, teams } = self;
        options.teams = teams.len();
        (RosterRequest { roster, file, players, options }, teams)
    }
}

impl CustomResultRequest {
    pub(super) fn into_parts(self) -> (RosterRequest, Vec<Vec<Placement>>) {
        let Self { roster, file, players, options, teams, .. } = self;
        TeamsRequest { roster, file, players, options, teams }.into_parts()
    }
}
