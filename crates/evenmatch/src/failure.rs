//! How a command ends when it cannot do its job.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use miette::{Diagnostic, GraphicalReportHandler, GraphicalTheme};

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub(crate) enum Failure {
    /// The input is wrong or has no answer.
    Input(String),
    /// The command was called wrongly.
    Call(String),
    /// Standard output was closed early, as by `head`. The command then ends with status 0.
    ClosedPipe,
}

impl Failure {
    pub(crate) fn input(cause: impl Display) -> Self {
        Self::Input(format!("error: {cause}"))
    }

    pub(crate) fn call(cause: impl Display) -> Self {
        Self::Call(format!("error: {cause}"))
    }

    pub(crate) fn report(self) -> ExitCode {
        let (message, status) = match self {
            Self::Input(message) => (message, 1),
            Self::Call(message) => (message, 2),
            Self::ClosedPipe => return ExitCode::SUCCESS,
        };
        let _ = writeln!(io::stderr(), "{}", message.trim_end());
        ExitCode::from(status)
    }
}

impl<E: std::error::Error + 'static> From<E> for Failure {
    fn from(error: E) -> Self {
        let error: &dyn std::error::Error = &error;
        match error.downcast_ref::<io::Error>() {
            Some(error) if error.kind() == io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::input(error),
        }
    }
}

/// Names the file or other place that an error belongs to.
pub(crate) trait At<T> {
    fn at(self, place: impl Display) -> Outcome<T>;
}

impl<T, E: Display> At<T> for Result<T, E> {
    fn at(self, place: impl Display) -> Outcome<T> {
        self.map_err(|error| Failure::input(format!("{place}: {error}")))
    }
}

/// A diagnostic as text for standard error, in colour only where that is wanted.
pub(crate) fn render(diagnostic: &dyn Diagnostic) -> String {
    let no_color = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let theme = if io::stderr().is_terminal() && !no_color {
        GraphicalTheme::unicode()
    } else {
        GraphicalTheme::unicode_nocolor()
    };
    let mut text = String::new();
    let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false);
    match handler.render_report(&mut text, diagnostic) {
        Ok(()) => text,
        Err(_) => diagnostic.to_string(),
    }
}
