//! Changing the config while the service runs: from the file, or from a text that an admin sends.

use axum::http::StatusCode;
use evenmatch_config::{Config, Finding, GAMES_PER_WEEK, Language, PatchNotes, patch_notes};
use evenmatch_store::audit::{self, ServiceAction};
use evenmatch_store::ladders::Signature;
use evenmatch_store::{Error, configs};
use evenmatch_terms::{Fault, Name};
use schemars::JsonSchema;
use serde::Serialize;
use similar::TextDiff;

use crate::app::App;
use crate::http::{Answer, Problem};

const NAME: &str = "the new config";
/// Past this, the difference is given more coarsely.
const TIME_TO_COMPARE: std::time::Duration = std::time::Duration::from_secs(1);

/// What a config would do, were it put in force.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "ConfigPreview")]
pub(crate) struct Preview {
    /// The version in force, which it is compared with.
    pub(crate) base_version: u64,
    /// Whether it can be put in force. If not, `findings` has the errors.
    pub(crate) is_valid: bool,
    /// What `evenmatch check` finds in it.
    pub(crate) findings: Vec<Finding>,
    /// The lines that change, as a unified diff.
    pub(crate) difference: String,
    /// What players should be told.
    pub(crate) notes: Option<PatchNotes>,
    /// How many waiting tickets no longer fit, and would end.
    pub(crate) ended_tickets: u64,
    /// What going back would not undo. If there is any, the change must be confirmed.
    #[serde(serialize_with = "as_sentences")]
    #[schemars(with = "Vec<String>")]
    pub(crate) irreversible: Vec<Fault>,
}

fn as_sentences<S: serde::Serializer>(faults: &[Fault], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(faults.iter().map(Fault::to_string))
}

/// Who asks for a change, and on what terms.
pub(crate) struct Approval {
    /// The key that asks, and why.
    pub(crate) signature: Signature,
    /// The version that the author was looking at, if they say.
    pub(crate) base_version: Option<u64>,
    /// Whether they accept what cannot be undone.
    pub(crate) is_confirmed: bool,
}

/// The lines that change, as a unified diff.
pub(crate) fn difference(old: &str, new: &str) -> String {
    TextDiff::configure().timeout(TIME_TO_COMPARE).diff_lines(old, new).unified_diff().to_string()
}

impl App {
    /// What this text would do in place of the config in force. It changes nothing.
    pub(crate) async fn preview_config(
        &self,
        source: String,
        language: Language,
    ) -> Answer<Preview> {
        let preview = self.store.read(move |db| {
            let newest = configs::newest(db)?;
            let old = newest.parse()?;
            let mut preview = Preview {
                base_version: newest.version,
                is_valid: false,
                findings: Vec::new(),
                difference: difference(old.text(), &source),
                notes: None,
                ended_tickets: 0,
                irreversible: Vec::new(),
            };
            let new = match Config::parse(&source, NAME) {
                Ok(new) => new,
                Err(error) => {
                    return Ok(Preview { findings: error.findings().to_vec(), ..preview });
                }
            };
            let refused =
                old.file_only_changes(&new).into_iter().chain(crate::jobs::check(&new).err());
            preview.findings = new.errors(refused.collect());
            preview.is_valid = preview.findings.is_empty();
            preview.findings.extend(new.review(GAMES_PER_WEEK));
            preview.notes = Some(patch_notes(&old, &new, language));
            preview.ended_tickets = configs::count_misfits(db, &old, &new)?;
            preview.irreversible = old.irreversible_changes(&new);
            Ok(preview)
        });
        Ok(preview.await?)
    }

    /// Puts this text in force on every node, and gives its version.
    pub(crate) async fn change_config(&self, source: String, approval: Approval) -> Answer<u64> {
        let parsed = tokio::task::spawn_blocking(move || Config::parse(&source, NAME)).await?;
        let new = parsed.map_err(|error| Fault::at("source", error.to_string()))?;
        let newest = self.store.read(configs::newest).await?;
        let old = newest.parse()?;
        if let Some(fault) = old.file_only_changes(&new).into_iter().next() {
            return Err(fault.into());
        }
        crate::jobs::check(&new)?;
        let irreversible: Vec<String> =
            old.irreversible_changes(&new).iter().map(Fault::to_string).collect();
        if !irreversible.is_empty() && !approval.is_confirmed {
            let detail = format!(
                "this cannot be undone, so it needs `confirm`: {}",
                irreversible.join("; ")
            );
            return Err(Problem::new(StatusCode::CONFLICT, detail).of_type("needs-confirmation"));
        }
        let base = approval.base_version.unwrap_or(newest.version);
        let author = Name::new(&approval.signature.by).map_err(Problem::internal)?;
        let write = self.store.write(move |tx| {
            let book = configs::change(tx, &new, base, &author)?;
            if book.version() != base {
                let action = ServiceAction::ChangeConfig { version: book.version() };
                audit::record(tx, None, &action, &approval.signature)?;
            }
            Ok(book)
        });
        let book = write.await?;
        let version = book.version();
        self.put_in_force(book);
        Ok(version)
    }

    /// The text of an earlier version, with the addresses, secrets and files that are in force now.
    pub(crate) async fn earlier_config(&self, version: u64) -> Answer<String> {
        let source = self.store.read(move |db| {
            let (earlier, newest) = (configs::get(db, version)?, configs::newest(db)?.parse()?);
            let name = format!("config version {version}");
            let restored =
                Config::parse(&earlier.source, &name).and_then(|it| it.with_file_keys_of(&newest));
            Ok(restored.map_err(|error| Fault::new(error.to_string()))?.text().to_owned())
        });
        Ok(source.await?)
    }

    /// Reads the config file again, and puts it in force on every node. A bad one changes nothing.
    pub(crate) async fn reload(&self) -> Result<u64, Error> {
        let Some(path) = self.config_file.clone() else {
            return Err(Error::Conflict("this node was started without a config file".into()));
        };
        let parse = move || {
            let text = evenmatch_formats::Source::open(&path).and_then(|source| source.text());
            let text = text.map_err(|error| error.to_string())?;
            Config::parse(&text, &path.display().to_string()).map_err(|error| error.to_string())
        };
        let parsed = tokio::task::spawn_blocking(parse).await;
        let config =
            parsed.map_err(|error| Error::Broken(error.to_string()))?.map_err(Fault::new)?;
        crate::jobs::check(&config)?;
        let book = self.write(move |tx, old| configs::replace(tx, old, &config)).await?;
        let version = book.version();
        self.put_in_force(book);
        Ok(version)
    }
}
