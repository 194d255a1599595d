use evenmatch_config::{Config, Language, PatchNotes, patch_notes};

fn notes(old: &str, new: &str, language: Language) -> PatchNotes {
    patch_notes(&Config::parse(old, "old").unwrap(), &Config::parse(new, "new").unwrap(), language)
}

#[test]
fn a_patch_reads_as_sentences() {
    let old = r#"
        [queues.ranked]
        team_size = 5
        limits = { spread = 400, team_gap = 25 }
        party_bonus = { 2 = 60 }
        costs = { wait = 3, latency = 1 }
        [queues.old]
        ladder = "ranked"
        [ladders.ranked]
        tiers = [{ name = "Low", share = 90 }, { name = "High", share = 10 }]
    "#;
    let new = r#"
        [queues.ranked]
        team_size = 5
        tick = "2s"
        limits = { spread = 300, team_gap = [{ after = "0s", max = 25 }, { after = "2m", max = 50 }] }
        party_bonus = { 2 = 80 }
        costs = { wait = 3 }
        bots = { after = "90s" }
        [queues.trios]
        team_size = 3
        ladder = "ranked"
        [ladders.ranked]
        tiers = [{ name = "Low", share = 89 }, { name = "High", share = 10 }, { name = "Top", share = 1 }]
        season.length = "8w"
    "#;
    let notes = notes(old, new, Language::English);
    assert_eq!(notes.to_string(), include_str!("patch.md").trim_end());
    assert_eq!(notes.unseen, ["queues.ranked.tick"]);
}

#[test]
fn a_patch_can_be_told_in_korean() {
    let notes = notes("[queues.q]", "queues.q.ready_check = '20s'", Language::Korean);
    assert_eq!(notes.sections[0].notes, ["경기 수락 시간: 20초 (이전: 없음)."]);
}

#[test]
fn a_new_queue_says_when_it_is_open() {
    let new = "[queues.q]\n[queues.night]\nschedule = { hours = ['18:00-02:00'], time_zone = 'Asia/Seoul' }";
    let text = notes("[queues.q]", new, Language::English).to_string();
    assert!(
        text.contains("Open during these hours: 18:00-02:00.") && text.contains("Asia/Seoul"),
        "{text}"
    );
}

#[test]
fn another_spelling_of_the_same_settings_is_no_change() {
    let new = "[queues.q]\ntimeout = '300s'\nladder = 'q'\n[ladders.q]\nplacement.games = 5";
    let notes = notes("queues.q.timeout = '5m'", new, Language::English);
    assert!(notes.sections.is_empty() && notes.unseen.is_empty(), "{notes:?}");
}

#[test]
fn the_operators_settings_are_kept_from_players() {
    let notes = notes(
        "[queues.q]",
        "[queues.q]\n[webhooks.a]\nurl = 'https://example.com'",
        Language::English,
    );
    assert_eq!(notes.to_string(), "Nothing changes for players.");
    assert!(notes.unseen.contains(&"webhooks.a.url".to_owned()));
}

#[test]
fn every_phrase_is_about_a_key_that_exists() {
    let schema = Config::schema().to_value().to_string();
    let quoted = include_str!("../../src/notes/settings.rs").split('"');
    let paths: Vec<_> =
        quoted.filter(|it| it.starts_with("queues.") || it.starts_with("ladders.")).collect();
    assert!(paths.len() > 100);
    for path in paths {
        let exists = |key| key == "*" || schema.contains(&format!("\"{key}\":"));
        assert!(path.split('.').all(exists), "there is no {path}");
    }
}
