//! How well tiers and visible ranks fit true skill after a simulated season.
//!
//! `cargo bench -p evenmatch-ladder --bench season -- [SEED] [MODEL] [1v1|5v5] [fixed|shares]`

mod simulation;

use evenmatch_ladder::LadderConfig;
use simulation::Season;

fn main() {
    let seed = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(1);
    let mut config = LadderConfig::default();
    config.model = std::env::args().find_map(|word| word.parse().ok()).unwrap_or_default();
    // Of a set of choices, those that were named, or else all.
    let is_named = |choice: &str| std::env::args().any(|word| word == choice);
    let is_wanted =
        |choice: &str, all: [&str; 2]| is_named(choice) || !all.into_iter().any(is_named);
    let tiers: String = config.tiers.iter().map(|tier| format!("{:>9.8}", &*tier.name)).collect();
    println!("shape  games  cuts  {tiers}  worst miss  correlation");
    for (shape, team_size, games) in [("1v1", 1, 50), ("5v5", 5, 50), ("5v5", 5, 200)] {
        for (cuts, fixed) in [("fixed", true), ("shares", false)] {
            if !is_wanted(shape, ["1v1", "5v5"]) || !is_wanted(cuts, ["fixed", "shares"]) {
                continue;
            }
            config.cuts.fixed = fixed;
            let outcome = Season { players: 20_000, team_size, games, seed }.play(&config);
            let percent = |(share, _): &(f64, f64)| format!("{:>8.2}%", 100.0 * share);
            let shares: String = outcome.shares.iter().map(percent).collect();
            let (miss, correlation) = (100.0 * outcome.worst_miss(), outcome.correlation);
            println!("{shape}    {games:>5}  {cuts:6}{shares}  {miss:>9.0}%  {correlation:>11.3}");
        }
    }
}
