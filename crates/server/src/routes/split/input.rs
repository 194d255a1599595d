//! The three ways in which a request can bring a roster.

use base64::prelude::{BASE64_STANDARD, Engine};
use evenmatch_formats::roster::{Placement, Roster, RosterEntry, SplitOptions};
use evenmatch_formats::{Source, TableOptions};
use evenmatch_terms::{Fault, MatchId, Span};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::workers::run_on_worker;
use crate::http::Answer;

const LONGEST_SEARCH: Span = Span::from_secs(10);
const OTHER_FORMS: &str = "save it as xlsx or as UTF-8 CSV, or paste its text";
const EXAMPLE: &str = "Ana, Plat IV\nBo 1550\n민수 골드2\nDi, Silver 1";

/// Declares a request that brings a roster. serde cannot both flatten and refuse unknown fields.
macro_rules! with_roster {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $kind:ty,)* }) => {
        #[derive(Deserialize, JsonSchema)]
        $(#[$doc])*
        #[serde(deny_unknown_fields)]
        pub(super) struct $name {
            /// The roster as text: pasted lines, a sign-up list, lobby chat, CSV or TSV.
            roster: Option<String>,
            /// Or the roster as a file in base64, such as xlsx, or text in any encoding.
            file: Option<String>,
            /// Or the players, already in fields.
            players: Option<Vec<RosterEntry>>,
            /// How to read and split it. `time` is at most 10s here.
            #[serde(default)]
            pub(super) options: SplitOptions,
            $($(#[$field_doc])* pub(super) $field: $kind,)*
        }
    };
}

with_roster! {
    /// A roster, in exactly one of `roster`, `file` and `players`.
    #[schemars(example = json!({ "roster": EXAMPLE, "options": { "apart": [["Ana", "Di"]] } }))]
    RosterRequest {}
}

with_roster! {
    /// A roster, and teams made of its players.
    #[schemars(example = json!({ "roster": EXAMPLE, "teams": example_teams() }))]
    TeamsRequest {
        /// Each team's players. Whoever is left out sits.
        teams: Vec<Vec<Placement>>,
    }
}

with_roster! {
    /// A roster, the teams that played, and how they finished. `options.group` is the group's key.
    #[schemars(example = json!({
        "roster": EXAMPLE, "teams": example_teams(), "ranks": [1, 2], "options": { "group": "KEY" }
    }))]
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
        Ok(run_on_worker(|| self.parse()).await??)
    }

    fn parse(self) -> Result<Roster, Fault> {
        check(&self.options)?;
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
        Roster::read(&source, &TableOptions::default(), self.options).map_err(|error| {
            // The readers' own advice is for the command, and names its flags.
            let has_flags = error.fault().help.as_ref().is_some_and(|help| help.contains("--"));
            let error = if has_flags { error.help(OTHER_FORMS) } else { error };
            Fault::new(error.to_string())
        })
    }
}

impl TeamsRequest {
    pub(super) fn into_parts(self) -> Result<(RosterRequest, Vec<Vec<Placement>>), Fault> {
        let Self { roster, file, players, mut options, teams } = self;
        check(&options)?;
        options.teams = teams.len();
        Ok((RosterRequest { roster, file, players, options }, teams))
    }
}

impl CustomResultRequest {
    pub(super) fn into_parts(self) -> Result<(RosterRequest, Vec<Vec<Placement>>), Fault> {
        let Self { roster, file, players, options, teams, .. } = self;
        TeamsRequest { roster, file, players, options, teams }.into_parts()
    }
}

fn check(options: &SplitOptions) -> Result<(), Fault> {
    if options.time > LONGEST_SEARCH {
        return Err(Fault::at("time", format!("is at most {LONGEST_SEARCH}")).within("options"));
    }
    options.check().map_err(|fault| fault.within("options"))
}

fn example_teams() -> Value {
    json!([[{ "name": "Ana" }, { "name": "Di" }], [{ "name": "Bo" }, { "name": "민수" }]])
}
