use evenmatch_config::{Config, Genre};
use serde_json::json;

use super::folder;

const NO_PARTY_BONUS: &str =
    "[queues.q]\nteam_size = 2\nmax_party_gap = 500\nlimits = { spread = 400, team_gap = 25 }";

#[test]
fn every_genre_that_init_writes_passes_a_strict_check() {
    let folder = folder(&[]);
    for genre in Genre::ALL {
        folder.run(&format!("init {} --force", genre.name)).done();
        assert!(folder.run("check --strict").done().out.contains("evenmatch.toml is valid"));
    }
}

#[test]
fn init_keeps_a_config_that_exists() {
    let folder = folder(&[("evenmatch.toml", "[queues.mine]")]);
    folder.run("init moba").fails(1, "pass --force");
    assert!(folder.run("check").out.contains("queues.mine"));
    folder.run("init chess").fails(2, "battle-royale");
}

#[test]
fn an_error_shows_its_line_and_its_fix() {
    let folder = folder(&[("a.toml", "[queues.q]\nteam_sise = 5")]);
    let run = folder.run("check --config a.toml");
    assert!(
        run.out.is_empty() && run.err.contains("2 │ team_sise = 5") && !run.err.contains('\x1b')
    );
    run.fails(1, "did you mean `team_size`?");

    let finding = json!({ "level": "error", "path": "queues.q.team_sise", "line": 2, "message": "unknown key", "help": "did you mean `team_size`?" });
    let run = folder.run("check a.toml --json");
    assert_eq!((run.status, run.json()), (1, json!({ "valid": false, "findings": [finding] })));
    folder.run("check b.toml").fails(1, "b.toml");
}

#[test]
fn tier_shares_must_add_up() {
    let tiers = "ladders.l.tiers = [{ name = 'Low', share = 80 }, { name = 'High', share = 10 }]";
    folder(&[("a.toml", tiers)]).run("check a.toml").fails(1, "add up to 90, not 100");
}

#[test]
fn a_warning_fails_only_a_strict_check() {
    let folder = folder(&[("a.toml", NO_PARTY_BONUS)]);
    let review = folder.run("check a.toml").done().out;
    assert!(review.starts_with("warning: a.toml, line 1: queues.q.party_bonus"), "{review}");
    folder.run("check a.toml --strict").fails(1, "Warnings: 1");
}

#[test]
fn a_config_saved_by_notepad_is_the_same_config() {
    let folder = folder(&[("a.toml", NO_PARTY_BONUS)]);
    let expected = folder.run("check a.toml --json").json();
    let text = format!("\u{FEFF}{}", NO_PARTY_BONUS.replace('\n', "\r\n"));
    folder.write("a.toml", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(folder.run("check a.toml --json").json(), expected);
}

#[test]
fn the_schema_is_printed() {
    assert_eq!(folder(&[]).run("schema").json(), Config::schema().to_value());
}
