//! Commands that run the service.

mod database;
mod demo;
mod serve;

use clap::Subcommand;

pub(crate) use self::database::DatabaseArgs;
use crate::failure::Outcome;
use crate::output;

#[derive(Subcommand)]
pub(crate) enum ServiceCommand {
    /// Watch bots queue, play and climb on a throwaway server
    Demo(demo::Demo),
    /// Run the service
    Serve(serve::Serve),
    /// Print the HTTP API's OpenAPI document
    #[command(after_help = "Example:\n  evenmatch openapi > openapi.json")]
    Openapi,
}

impl ServiceCommand {
    pub(crate) fn run(self) -> Outcome {
        match self {
            Self::Demo(command) => command.run(),
            Self::Serve(command) => command.run(),
            Self::Openapi => {
                output::print(serde_json::to_string_pretty(&evenmatch_server::openapi())?)
            }
        }
    }
}
