use evenmatch_config::{Config, Genre, Language};

fn faults(text: &str) -> Vec<String> {
    let error = Config::parse(text, "f").expect_err("the config has a fault");
    error.to_string().lines().map(|line| line.trim_start_matches("f, ").to_owned()).collect()
}

#[test]
fn the_built_in_config_and_every_genre_parse() {
    let queues: Vec<_> = Config::built_in().queues.into_keys().collect();
    assert_eq!(queues, ["duel", "moba", "squads"]);
    for genre in Genre::ALL {
        assert_eq!(Config::parse(genre.text, genre.name).unwrap().text(), genre.text);
    }
}

#[test]
fn a_queue_rates_on_the_ladder_it_names_or_on_its_own() {
    let text = "[queues.a]\n[queues.b]\nladder = 'ranked'\n[ladders.ranked]\nmodel = 'elo'";
    let config = Config::parse(text, "f").unwrap();
    assert_eq!(*config.ladder_of("a").unwrap(), "a");
    assert_eq!(config.ladder(config.ladder_of("b").unwrap()).model.name(), "elo");
    assert_eq!(config.ladders.into_keys().collect::<Vec<_>>(), ["a", "ranked"]);
}

#[test]
fn every_fault_is_reported_at_once_with_its_fix() {
    let text = r#"
        [queues.a]
        team_sise = 5
        roles = { tank = 1, healer = 1 }
        [queues.b]
        teams = "2"
        timeout = 300
        policy = "eagre"
        spread = 400
        limits = { spread = { start = 1, per_secnd = 2 }, team_gap = [{ after = "0s" }] }
        party_bonus = { two = 60 }
        [ladders.a]
        model = 3
        [ladders.c]
        borrow_from = "bb"
    "#;
    assert_eq!(
        faults(text),
        [
            "line 3: queues.a.team_sise: unknown key (did you mean `team_size`?)",
            "line 4: queues.a.roles: the roles make 2 seats, but a team has 5 (set `team_size = 2`, or change the roles)",
            "line 6: queues.b.teams: expected a whole number, 0 or more (write 2 without quotes)",
            "line 7: queues.b.timeout: a length of time needs a unit (write \"300s\")",
            "line 8: queues.b.policy: `eagre` is not a choice here (did you mean `eager`?)",
            "line 9: queues.b.spread: unknown key (`spread` belongs in [queues.NAME.limits] or [queues.NAME.costs])",
            "line 10: queues.b.limits.spread.per_secnd: unknown key (did you mean `per_second`?)",
            "line 10: queues.b.limits.team_gap.0: `max` is missing (add `max`)",
            "line 11: queues.b.party_bonus.two: this key must be a whole number, 0 or more",
            "line 13: ladders.a.model: expected text in quotes (for example, `model = \"even\"`)",
            "line 15: ladders.c.borrow_from: there is no other ladder `bb` (did you mean `b`?)",
        ]
    );
}

#[test]
fn an_error_can_be_read_in_korean() {
    let error = Config::parse("[queues.a]\nteam_sise = 5\ntimeout = 'soon'", "f").unwrap_err();
    let korean = error
        .findings()
        .iter()
        .map(|finding| finding.in_language(Language::Korean).unwrap().in_full());
    assert_eq!(
        korean.collect::<Vec<_>>(),
        [
            "f, line 2: queues.a.team_sise: 알 수 없는 키입니다 (혹시 `team_size`인가요?)",
            "f, line 3: queues.a.timeout: \"30s\" 같은 기간이 필요합니다. 단위는 ms, s, m, h, d, w입니다",
        ]
    );
}

#[test]
fn slips_of_syntax_get_their_fix() {
    assert_eq!(
        faults("[queues.a]\ntimeout = 30s\npolicy = eager\nteams = 2\nteams = 3"),
        [
            "line 2: a length of time needs quotes (write \"30s\")",
            "line 3: text needs quotes (write \"eager\")",
            "line 5: this key or table is given twice (keep one of the two)",
        ]
    );
}

#[test]
fn what_a_web_page_leaves_in_a_paste_is_named() {
    assert_eq!(
        faults("```toml\n[queues.a]"),
        ["line 1: this is Markdown, not TOML (remove the line)"]
    );
    assert_eq!(
        faults("[queues.a]\nteams =\u{A0}2"),
        ["line 2: a space in this line is not a plain one (type the line's spaces again)"]
    );
}

#[test]
fn a_value_of_the_wrong_type_is_not_also_called_missing() {
    assert_eq!(faults("[queues.a.limits]\nspread = [{ after = '0s', max = 'wide' }]").len(), 1);
}

#[test]
fn a_queue_whose_ladder_would_count_nothing_is_refused() {
    assert_eq!(
        faults("[queues.a]\nteam_size = 3\n[ladders.a]\nshapes = ['5v5']"),
        [
            "line 1: queues.a.ladder: ladder `a` would count none of its full matches (add \"3v3\" to the ladder's `shapes`)"
        ]
    );
}

#[test]
fn a_date_needs_no_quotes() {
    let config = Config::parse("\u{FEFF}ladders.a.season.ends = [2026-03-01]", "f").unwrap();
    assert_eq!(config.ladder("a").season.ends[0].to_string(), "2026-03-01T00:00:00Z");
}

#[test]
fn an_empty_or_huge_text_is_refused() {
    assert_eq!(faults("# nothing"), ["f: the config is empty (`evenmatch init` writes one)"]);
    assert_eq!(faults(&"#".repeat(2 << 20)), ["f: a config has at most 1048576 bytes"]);
}
