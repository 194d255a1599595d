//! How fast each model finds a player's skill, and how well the flags tell who is honest.
//!
//!     cargo bench -p evenmatch-rating --bench convergence [-- SEED]

#[path = "../tests/rating/pool.rs"]
mod pool;

use evenmatch_rating::{FlagKind, ModelKind};
use pool::{Account, Pool, Rules, Stats};

const MOST_GAMES: usize = 1000;
const LADDERS: u64 = 5;
const GAMES: [(&str, Rules); 6] = [
    ("5v5, stats", Rules { team_size: 5, stats: Stats::Independent, matchmade: true }),
    (
        "5v5, stats, random teams",
        Rules { team_size: 5, stats: Stats::Independent, matchmade: false },
    ),
    ("5v5, ranks only", Rules { team_size: 5, stats: Stats::None, matchmade: true }),
    ("1v1, ranks only", Rules { team_size: 1, stats: Stats::None, matchmade: true }),
    ("1v1, the demo's stats", Rules { team_size: 1, stats: Stats::Deciding, matchmade: true }),
    ("5v5, the demo's stats", Rules { team_size: 5, stats: Stats::Deciding, matchmade: true }),
];

fn main() {
    let seed = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1);
    smurfs(seed);
    jumps(seed);
    false_flags(seed);
    padders(seed);
    gaps(seed);
    errors(seed);
}

fn shown(games: usize) -> String {
    if games == usize::MAX { format!("over {MOST_GAMES}") } else { games.to_string() }
}

fn smurfs(seed: u64) {
    println!(
        "| game | games to within 150 | flagged in 10 games | in 30 | honest flagged in 10 | in 30 |"
    );
    for (name, rules) in GAMES {
        // Ladders differ in what they have learned, so the shares are means over several.
        let (mut shares, mut games) = ([0.0; 4], Vec::new());
        for ladder in 0..LADDERS {
            let mut pool = Pool::new(ModelKind::Even, rules, seed * LADDERS + ladder);
            let smurfs =
                pool.arrivals(200, Some(2300.0), if rules.stats == Stats::None { 300 } else { 30 });
            let honest = pool.arrivals(2000, None, 30);
            let own = [
                smurfs.flagged_in_10,
                smurfs.flagged_ever,
                honest.flagged_in_10,
                honest.flagged_ever,
            ];
            shares.iter_mut().zip(own).for_each(|(mean, own)| *mean += own / LADDERS as f64);
            games.push(smurfs.games_to_arrive);
        }
        games.sort_unstable();
        let shares = shares.map(|share| format!("{:.1}%", 100.0 * share));
        println!("| {name} | {} | {} |", shown(games[games.len() / 2]), shares.join(" | "));
    }
}

fn jumps(seed: u64) {
    const ACCOUNTS: usize = 500;
    const GAMES_EACH: usize = 60;
    println!(
        "\n| game | +500 flagged in 60 games | −500 flagged | false flags in 10,000 honest games |"
    );
    for (name, rules) in GAMES {
        let mut pool = Pool::new(ModelKind::Even, rules, seed);
        let mut caught = |jump: f64, kind| {
            let is_caught = |_: &usize| {
                let mut account = pool.regular();
                account.truth += jump;
                pool.games_to_flag(&mut account, kind, GAMES_EACH).is_some()
            };
            100.0 * (0..ACCOUNTS).filter(is_caught).count() as f64 / ACCOUNTS as f64
        };
        let (boosted, thrown) =
            (caught(500.0, FlagKind::Boosting), caught(-500.0, FlagKind::Throwing));
        let false_flags = (0..ACCOUNTS).map(|_| {
            let mut account = pool.regular();
            (0..200).filter(|_| pool.visit(&mut account).flag.is_some()).count()
        });
        let rate = false_flags.sum::<usize>() as f64 / (200 * ACCOUNTS) as f64;
        println!("| {name} | {boosted:.0}% | {thrown:.0}% | {:.1} |", 10_000.0 * rate);
    }
}

fn false_flags(seed: u64) {
    println!("\n| honest players flagged in 100 games | on a new ladder | on an imported one |");
    for (name, rules) in GAMES {
        let [new, imported] = [|pool| pool, Pool::imported].map(|open: fn(Pool) -> Pool| {
            let pool =
                |ladder| open(Pool::unplayed(ModelKind::Even, rules, seed * LADDERS + ladder));
            let shares = (0..LADDERS).map(|ladder| pool(ladder).after(100).share_flagged());
            100.0 * shares.sum::<f64>() / LADDERS as f64
        });
        println!("| {name} | {new:.1}% | {imported:.1}% |");
    }
}

fn padders(seed: u64) {
    println!("\n| overrated, with stats padded by 500, after | 20 games | 100 | 300 |");
    for (name, team_size) in [("1v1", 1), ("5v5", 5)] {
        let mut pool = Pool::new(ModelKind::Even, Rules { team_size, ..GAMES[0].1 }, seed);
        let cells = [20, 100, 300].map(|games| format!("{:.0}", pool.overrating(500.0, games)));
        println!("| {name} | {} |", cells.join(" | "));
    }
}

/// How far all ratings are from the truth, on a ladder where everyone began as a newcomer.
fn errors(seed: u64) {
    let games = [GAMES[3], GAMES[2], GAMES[0]];
    println!(
        "\n| error after 20 / 100 / 300 games | {} |",
        games.map(|(name, _)| name).join(" | ")
    );
    for kind in ModelKind::ALL {
        let cells = games.map(|(_, rules)| {
            let (mut pool, mut errors) = (Pool::unplayed(*kind, rules, seed), Vec::new());
            for more_games in [20, 80, 200] {
                pool = pool.after(more_games);
                errors.push(format!("{:.0}", pool.error()));
            }
            errors.join(" / ")
        });
        println!("| `{kind}` | {} |", cells.join(" | "));
    }
}

/// The games until newcomers so far above the start are rated, on average, within 100 of the truth.
fn gaps(seed: u64) {
    let games = [GAMES[3], GAMES[2], GAMES[0]];
    println!("\n| gap of 200 / 400 / 600 | {} |", games.map(|(name, _)| name).join(" | "));
    for kind in ModelKind::ALL {
        let cells = games.map(|(_, rules)| {
            let mut pool = Pool::new(*kind, rules, seed);
            pool.reveal();
            [200.0, 400.0, 600.0]
                .map(|gap| shown(games_to_close(&mut pool, 1500.0 + gap)))
                .join(" / ")
        });
        println!("| `{kind}` | {} |", cells.join(" | "));
    }
}

fn games_to_close(pool: &mut Pool, truth: f64) -> usize {
    let mut accounts: Vec<Account> = (0..200).map(|_| pool.newcomer(Some(truth))).collect();
    let is_close = |_: &usize| {
        let total: f64 = accounts.iter_mut().map(|account| pool.visit(account).after).sum();
        truth - total / accounts.len() as f64 <= 100.0
    };
    (1..=MOST_GAMES).find(is_close).unwrap_or(usize::MAX)
}
