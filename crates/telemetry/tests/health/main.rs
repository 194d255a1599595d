//! The report and the alerts, on facts whose right answer is known.

mod alerts;
mod figures;
mod pages;
mod play;
