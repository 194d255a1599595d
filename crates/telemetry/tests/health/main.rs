//! The report and the alerts, on facts whose right answer is known.

mod alerts;
mod figures;
mod limits;
mod pages;
mod play;
mod waiting;
