//! What each alert says, and where it sends the reader.

use evenmatch_terms::say;

use crate::translations::MESSAGES;
use crate::view::{Language, Unit};
use crate::{Alert, AlertKind, Severity};

impl Alert {
    /// What was seen.
    pub fn message_in(&self, language: Language) -> String {
        let place = self.queue.as_deref().or(self.ladder.as_deref()).unwrap_or_default();
        let subject = self.subject.as_deref().unwrap_or_default();
        let unit = if self.kind == AlertKind::Wait { Unit::Seconds } else { Unit::Share };
        let [value, threshold, expected] =
            [self.value, self.threshold, self.expected.unwrap_or(0.0)]
                .map(|figure| unit.show(figure, language));
        let message = match self.kind {
            AlertKind::BandWinRate => {
                say!(language, "alert-band-win-rate", place, subject, value, expected)
            }
            AlertKind::Wait => say!(language, "alert-wait", place, value, threshold),
            AlertKind::TopTiers => {
                say!(language, "alert-top-tiers", place, subject, value, expected)
            }
            AlertKind::Placement => say!(language, "alert-placement", place, value, expected),
        };
        match &self.waiting {
            Some(waiting) => format!("{message} {}", waiting.message_in(language)),
            None => message,
        }
    }

    /// The likely cause.
    pub(crate) fn cause_in(&self, language: Language) -> &'static str {
        match (self.kind, self.severity) {
            (AlertKind::BandWinRate, Severity::Notice) => say!(language, "cause-thin-band"),
            (AlertKind::BandWinRate, Severity::Warning) => say!(language, "cause-underrated-band"),
            (AlertKind::Wait, _) => say!(language, "cause-wait"),
            (AlertKind::TopTiers, _) => say!(language, "cause-top-tiers"),
            (AlertKind::Placement, _) => say!(language, "cause-placement"),
        }
    }

    pub(super) fn settings_to_check(&self) -> Vec<String> {
        let (of_queue, of_ladder): (&[&str], &[&str]) = match (self.kind, self.severity) {
            (AlertKind::BandWinRate, Severity::Notice) => (&["limits.spread", "costs.spread"], &[]),
            (AlertKind::BandWinRate, Severity::Warning) => (&[], &["model", "rating"]),
            (AlertKind::Wait, _) => (&["limits", "costs.wait", "bots"], &[]),
            (AlertKind::TopTiers, _) => (&[], &["cuts.every", "decay", "season.reset"]),
            (AlertKind::Placement, _) => (&[], &["placement", "rating"]),
        };
        let tables = [("queues", &self.queue, of_queue), ("ladders", &self.ladder, of_ladder)];
        let mut settings = Vec::new();
        for (table, name, keys) in tables {
            let name = name.as_deref().unwrap_or("*");
            settings.extend(keys.iter().map(|key| format!("{table}.{name}.{key}")));
        }
        settings
    }
}
