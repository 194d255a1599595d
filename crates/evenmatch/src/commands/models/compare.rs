//! `evenmatch compare`

use std::path::PathBuf;

use clap::Args;
use comfy_table::Table;
use evenmatch_rating::{Band, Comparison, compare};
use evenmatch_telemetry::view::{self, Chart, Language, Series, Unit};

use super::input::{ModelInput, with_progress};
use crate::failure::{At, Outcome};
use crate::output;

const EXAMPLES: &str = "\
Examples:
  evenmatch compare history.csv
  evenmatch compare history.csv --plot calibration.svg

Each model is fitted to the first half and scored on the second, predicting
every match before learning from it. Lower log loss is better; a coin gets 0.6931.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Compare {
    /// Also draw every model's calibration, as an SVG image
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Print JSON instead of tables
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: ModelInput,
}

impl Compare {
    pub(super) fn run(self) -> Outcome {
        let (_, ladder) = self.input.ladder()?;
        let history = self.input.matches()?;
        let comparison = with_progress("comparing", |done| compare(&ladder.rating, &history, done))
            .at(self.input.history.display())?;
        if self.json {
            output::print_json(&comparison)
        } else {
            output::print(report(&comparison))
        }?;
        match &self.plot {
            Some(path) => std::fs::write(path, plot(&comparison)).at(path.display()),
            None => Ok(()),
        }
    }
}

fn report(comparison: &Comparison) -> String {
    let Comparison { matches, scored, recommended, reason, models, .. } = comparison;
    let chosen = models.iter().filter(|entry| entry.model == *recommended);
    format!(
        "Fitted to the first {} matches, scored on {scored} later ones. A coin's log loss is 0.6931.\n\n{}\n\n\
         How often the favourite won under {recommended} (| predicted, o observed, @ both):\n\n{}\n\n\
         Recommended: {recommended}. {reason}\n\
         For its parameters, run `evenmatch fit --model {recommended}` on this history.",
        matches / 2,
        scores(comparison).trim_fmt(),
        calibration(chosen.flat_map(|entry| &entry.fitted.calibration)).trim_fmt(),
    )
}

/// One calibration chart for each fitted model, as an SVG file.
fn plot(comparison: &Comparison) -> String {
    let charts = comparison.models.iter().map(|entry| {
        let bands = || entry.fitted.calibration.iter();
        let title = format!("{}: log loss {:.4}", entry.model, entry.fitted.log_loss);
        let margin =
            |band: &Band| 1.96 * (band.predicted * (1.0 - band.predicted) / band.matches).sqrt();
        let observed = Series::dots("observed", bands().map(|band| Some(band.observed)));
        Chart::new(
            &title,
            Unit::Share,
            bands().map(|band| percent(band.predicted)),
            Language::English,
        )
        .across(Unit::Share, bands().map(|band| band.predicted))
        .with(Series::line("predicted", bands().map(|band| Some(band.predicted))))
        .with(observed.margins(bands().map(margin)))
        .showing([0.4, 1.0])
    });
    let title = "How often the favourite won (up), against its predicted chance (across)";
    let note = format!(
        "A calibrated model's dots lie on the line, within their 95% whiskers. {} matches were scored.",
        comparison.scored
    );
    view::image(title, &note, &charts.collect::<Vec<_>>())
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn scores(comparison: &Comparison) -> Table {
    let mut table = output::table(&[
        "model",
        ">log loss",
        ">unfitted",
        ">accuracy",
        ">calibration error",
        ">behind the best",
    ]);
    for (place, entry) in comparison.models.iter().enumerate() {
        let behind =
            format!("{:.4} ± {:.4}", entry.behind.value, entry.behind.high - entry.behind.value);
        table.add_row([
            entry.model.to_string(),
            format!("{:.4}", entry.fitted.log_loss),
            format!("{:.4}", entry.unfitted.log_loss),
            percent(entry.fitted.accuracy),
            percent(entry.fitted.calibration_error),
            if place == 0 { String::new() } else { behind },
        ]);
    }
    table
}

fn calibration<'a>(bands: impl Iterator<Item = &'a Band>) -> Table {
    const AXIS: &str = "40%      55%       70%       85%     100%";
    let column =
        |chance: f64| ((chance - 0.4).max(0.0) / 0.6 * (AXIS.len() - 1) as f64).round() as usize;
    let mut table = output::table(&[">matches", ">predicted", ">observed", AXIS]);
    for band in bands {
        let marks = (0..AXIS.len()).map(|at| {
            match (at == column(band.predicted), at == column(band.observed)) {
                (true, true) => '@',
                (true, false) => '|',
                (false, true) => 'o',
                (false, false) => '.',
            }
        });
        table.add_row([
            format!("{:.0}", band.matches),
            percent(band.predicted),
            percent(band.observed),
            marks.collect(),
        ]);
    }
    table
}
