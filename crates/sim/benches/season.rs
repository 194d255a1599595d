//! Times a season: `cargo bench -p evenmatch-sim -- [QUEUE [PLAYERS [DAYS [CONFIG]]]]`.
//!
//! By default, 100,000 players over eight weeks of the built-in `duel` queue.

use std::error::Error;
use std::time::Instant;

use evenmatch_config::Config;
use evenmatch_sim::{Figure, Population, Scenario};

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1).filter(|arg| !arg.starts_with("--"));
    let queue = args.next().unwrap_or_else(|| "duel".into());
    let mut population = Population::default();
    population.players = Some(args.next().map_or(Ok(100_000), |players| players.parse())?);
    population.days = Some(args.next().map_or(Ok(56), |days| days.parse())?);
    let config = match args.next() {
        Some(path) => Config::parse(&std::fs::read_to_string(&path)?, &path)?,
        None => Config::built_in(),
    };

    let started = Instant::now();
    let run = Scenario::new(&config, &queue, &population, 1)?.run(&|_| {});
    println!("{:.1} s, peak memory {}", started.elapsed().as_secs_f64(), peak_memory());
    for figure in Figure::ALL {
        println!(
            "{:>20} {}",
            figure.key,
            figure.unit.show_any(figure.of(&run), Default::default())
        );
    }
    run.report
        .alerts
        .iter()
        .for_each(|alert| println!("{}: {}", alert.severity.as_str(), alert.message));
    Ok(())
}

fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    line.unwrap_or("unknown").trim().into()
}
