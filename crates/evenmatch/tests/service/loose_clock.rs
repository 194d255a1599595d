//! A node whose time of day a test can move. It needs Linux's `LD_PRELOAD`.

use std::fs;
use std::process::Command;

use evenmatch_testkit::Node;

use crate::story::BINARY;

/// A node whose clock [`set_clock_error`] moves.
pub(crate) fn node_with_a_loose_clock(config: &str) -> Node {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap().keep();
    let (source, library) =
        (concat!(env!("CARGO_MANIFEST_DIR"), "/tests/service/clock.c"), folder.join("clock.so"));
    let built =
        Command::new("cc").args(["-shared", "-fPIC", source, "-ldl", "-o"]).arg(&library).status();
    assert!(built.unwrap().success());
    Node::start_with(BINARY, config, &[("LD_PRELOAD", library.to_str().unwrap())])
}

pub(crate) fn set_clock_error(node: &Node, seconds: i64) {
    fs::write(node.folder().join("next-error"), seconds.to_string()).unwrap();
    fs::rename(node.folder().join("next-error"), node.folder().join("clock-error")).unwrap();
}
