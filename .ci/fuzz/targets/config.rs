//! Any text is refused with a cause, or is a config that can be reviewed and told to players.

#![no_main]

use std::sync::LazyLock;

use evenmatch_config::{Config, GAMES_PER_WEEK, Language, patch_notes};

static BEFORE: LazyLock<Config> = LazyLock::new(|| {
    Config::parse("[queues.ranked]\nteam_size = 5", "before").expect("it is a sound config")
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    match Config::parse(text, "config") {
        Ok(config) => {
            config.review(GAMES_PER_WEEK);
            patch_notes(&BEFORE, &config, Language::English);
            patch_notes(&config, &BEFORE, Language::Korean);
        }
        Err(faults) => assert!(!faults.findings().is_empty()),
    }
});
