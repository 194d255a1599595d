//! How fast a history streams: `cargo bench -p evenmatch-formats --bench history -- FILE...`

use std::error::Error;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use evenmatch_formats::{History, HistoryOptions, ReadError, Source};

const RUNS: usize = 15;

fn main() -> Result<(), Box<dyn Error>> {
    for path in std::env::args().skip(1).filter(|arg| !arg.starts_with("--")) {
        let (mut best, mut rows) = (Duration::MAX, 0);
        for _ in 0..RUNS {
            let start = Instant::now();
            rows = count_seats(&path)?;
            best = best.min(start.elapsed());
        }
        writeln!(io::stdout(), "{path}: {rows} seats in {best:.1?}, the best of {RUNS} runs")?;
    }
    Ok(())
}

fn count_seats(path: &str) -> Result<usize, ReadError> {
    History::open(&Source::open(path)?, &HistoryOptions::default())?.fold(
        || Ok(0),
        |seats, played| {
            *seats += played.result.players().count();
            Ok(())
        },
    )
}
