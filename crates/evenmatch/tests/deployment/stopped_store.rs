//! A SQLite store that nothing has open is one whole file, which only its owner can read.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use evenmatch_testkit::Folder;

use crate::service::{BINARY, duel, start};

/// The names and permissions of the store's files.
fn files(folder: &Path) -> Vec<(String, u32)> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let files = entries.map(|entry| {
        let mode = entry.metadata().unwrap().permissions().mode();
        (entry.file_name().into_string().unwrap(), mode & 0o777)
    });
    files.filter(|(name, _)| name.starts_with("evenmatch.db")).collect()
}

#[test]
fn after_sigterm_a_copy_of_the_file_holds_everything() {
    let mut node = start("", &[]);
    let played = duel(&node, ["ana", "bo"]);
    let _open_stream = node.lines("/v1/events").unwrap();
    assert!(files(node.folder()).iter().all(|(_, mode)| *mode == 0o600));
    assert!(node.stop().success());
    assert_eq!(files(node.folder()), [("evenmatch.db".into(), 0o600)]);

    let copy = node.folder().join("copy.db");
    fs::copy(node.folder().join("evenmatch.db"), &copy).unwrap();
    let reopened = start("", &[("EVENMATCH_DATABASE", copy.to_str().unwrap())]);
    assert_eq!(reopened.get("/v1/tickets/ana").expect(200)["match"]["id"], played["id"]);
}

#[test]
fn every_command_leaves_one_file_and_one_that_others_could_read_becomes_private() {
    let history = "match,team,player,rank\n1,a,ana,1\n1,b,bo,2\n";
    let folder = Folder::new(BINARY, &[("history.csv", history), ("evenmatch.db", "")]);
    let readable = PermissionsExt::from_mode(0o644);
    fs::set_permissions(folder.path().join("evenmatch.db"), readable).unwrap();
    for command in [
        "import history.csv --ladder duel",
        "leaderboard --ladder duel",
        "rebuild --ladder duel",
        "backup monday.db",
        "copy evenmatch.db moved.db",
    ] {
        folder.run(command).done();
        assert_eq!(files(folder.path()), [("evenmatch.db".into(), 0o600)], "after {command}");
    }
}
