//! Any file is refused, or gives valid matches in time order, the same streamed as loaded.

#![no_main]

use evenmatch_formats::{History, HistoryOptions, ReadError, Source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = Source::bytes("history", bytes).with_limit(1 << 20);
    let open = || History::open(&source, &HistoryOptions::default());
    let Ok(mut history) = open() else { return };
    let streamed = history.fold(
        || Ok::<_, ReadError>(Vec::new()),
        |all, played| {
            all.push(played.clone());
            Ok(())
        },
    );
    let loaded = open().and_then(|mut history| history.load()).ok();
    assert_eq!(streamed.ok(), loaded);

    let matches = loaded.unwrap_or_default();
    assert!(matches.is_sorted_by_key(|played| played.time));
    assert!(matches.iter().all(|played| played.result.check().is_ok()));
});
