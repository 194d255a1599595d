//! Any FlexMatch rule set is refused, or becomes a valid config with the queues that were meant.

#![no_main]

use evenmatch_config::Config;
use evenmatch_formats::{Source, flexmatch};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let source = Source::bytes("rules", text);
    let Ok(conversion) = flexmatch::convert(&source, &Default::default()) else { return };
    match Config::parse(&conversion.config, "converted") {
        Ok(config) => assert_eq!(config.queues, conversion.queues),
        Err(faults) => panic!("{faults}\n{}", conversion.config),
    }
});
