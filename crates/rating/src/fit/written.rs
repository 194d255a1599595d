//! A fit as config text.

use std::fmt::Write;

use toml::{Table, Value};

use super::{Estimate, Fit};
use crate::{ModelKind, RatingConfig};

impl Fit {
    /// The fit as the config of a ladder with this name, with the intervals in comments. It holds
    /// only what differs from the defaults.
    pub fn to_toml(&self, ladder: &str) -> String {
        let mut rating = as_table(&self.config);
        drop_equal(&mut rating, &as_table(&RatingConfig::default()));
        let own = [("model", Value::from(self.model.name())), ("rating", rating.into())];
        let own: Table = own.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
        let ladders = Table::from_iter([(ladder.to_owned(), own.into())]);
        format!(
            "{}\n{}",
            self.comments(),
            Table::from_iter([("ladders".to_owned(), ladders.into())])
        )
    }

    fn comments(&self) -> String {
        let mut text = format!("# Fitted to {} matches.", self.matches);
        if let (Some(before), Some(after)) = (self.log_loss_before, self.log_loss_after) {
            let _ = write!(text, " Log loss on them: {before:.4} before, {after:.4} after.");
        }
        text.push('\n');
        if !self.party_bonus.is_empty() {
            text.push_str("# Party bonus, in points for each member, with 95% intervals:\n");
        }
        for (size, Estimate { value, low, high }) in &self.party_bonus {
            let _ = writeln!(text, "#   party of {size}: {value:.0} ({low:.0} to {high:.0})");
        }
        if !self.role_weights.is_empty() {
            text.push_str("# Role weights, with 95% intervals:\n");
        }
        for (role, Estimate { value, low, high }) in &self.role_weights {
            let _ = writeln!(text, "#   {role}: {value:.2} ({low:.2} to {high:.2})");
        }
        text
    }
}

/// Cuts the fitted numbers to four figures, so that the config as printed is the config as fitted.
pub(super) fn round(kind: ModelKind, config: &mut RatingConfig) {
    let mut table = as_table(config);
    for key in [&kind.name().replace('-', "_"), "party_bonus", "role_weights"] {
        table.get_mut(key).map(round_numbers);
    }
    if let Ok(rounded) = table.try_into() {
        *config = rounded;
    }
}

fn round_numbers(value: &mut Value) {
    match value {
        Value::Float(number) => *number = format!("{number:.3e}").parse().unwrap_or(*number),
        Value::Array(values) => values.iter_mut().for_each(round_numbers),
        Value::Table(table) => table.iter_mut().for_each(|(_, value)| round_numbers(value)),
        _ => {}
    }
}

fn as_table(config: &RatingConfig) -> Table {
    Table::try_from(config).unwrap_or_default()
}

fn drop_equal(table: &mut Table, defaults: &Table) {
    table.retain(|key, value| {
        let differs = defaults.get(key) != Some(value);
        if let (Value::Table(own), Some(Value::Table(defaults))) = (value, defaults.get(key)) {
            drop_equal(own, defaults);
        }
        differs
    });
}
