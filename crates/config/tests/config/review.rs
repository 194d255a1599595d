use evenmatch_config::{Config, GAMES_PER_WEEK, Genre, Language, Level};

const SOUND: &str = r#"
    [queues.q]
    team_size = 2
    party_bonus = { 2 = 60 }
    max_party_gap = 500
    limits = { spread = 400, team_gap = 25 }
    [ladders.q]
    season = { length = "12w" }
"#;

fn remarks(text: &str) -> Vec<String> {
    let findings = Config::parse(text, "f").unwrap().review(GAMES_PER_WEEK);
    findings
        .iter()
        .inspect(|finding| {
            let korean = finding.in_language(Language::Korean).expect("a review is translated");
            let is_korean = |text: &str| text.contains(|letter| ('가'..='힣').contains(&letter));
            assert!(
                is_korean(&korean.to_string()) && korean.fix().is_some_and(is_korean),
                "{korean:?}"
            );
        })
        .map(|finding| format!("{} {}", finding.level().name(), finding.path()))
        .collect()
}

fn remarks_with(old: &str, new: &str) -> Vec<String> {
    assert!(SOUND.contains(old));
    remarks(&SOUND.replace(old, new))
}

#[test]
fn a_sound_config_and_every_genre_pass_without_a_warning() {
    assert_eq!(remarks(SOUND), [""; 0]);
    for text in Genre::ALL.iter().map(|genre| genre.text).chain([evenmatch_config::BUILT_IN]) {
        let findings = Config::parse(text, "f").unwrap().review(GAMES_PER_WEEK);
        let warnings: Vec<_> = findings.iter().filter(|f| f.level() < Level::Advice).collect();
        assert!(warnings.is_empty(), "{warnings:?}");
    }
}

#[test]
fn each_unwise_choice_is_named_alone() {
    let cases = [
        ("[ladders.q]", "[ladders.q]\nmodel = 'glicko2'", "warning queues.q.ladder"),
        ("400", "{ start = 100, per_second = 10 }", "warning queues.q.limits.spread"),
        (
            "25",
            "[{ after = '0s', max = 25 }, { after = '1h', max = 50 }]",
            "advice queues.q.limits.team_gap.1",
        ),
        (", team_gap = 25", "", "warning queues.q.limits.team_gap"),
        ("spread = 400,", "", "warning queues.q.limits.spread"),
        ("party_bonus = { 2 = 60 }", "", "warning queues.q.party_bonus"),
        ("team_size = 2", "team_size = 3", "warning queues.q.party_bonus"),
        ("team_size = 2", "team_size = 2\ncosts.wait = 0", "warning queues.q.costs.wait"),
        ("max_party_gap = 500", "", "warning queues.q.max_party_gap"),
        (
            "team_size = 2\n    party_bonus = { 2 = 60 }",
            "team_size = 5\nparty_sizes = [1, 5]\nparty_bonus = { 5 = 175 }",
            "warning queues.q.limits.party_mismatch",
        ),
        ("= 500", "= 500\nuncertainty_window = 1", "warning queues.q.uncertainty_window"),
        (
            "= 500",
            "= 500\nmin_team_size = 1\ncosts.empty_seats = 0",
            "warning queues.q.costs.empty_seats",
        ),
        ("= 500", "= 500\nmin_team_size = 1\npolicy = 'eager'", "advice queues.q.policy"),
        (
            "= 500",
            "= 500\nattributes = [{ name = 'maps', rule = 'overlap', default = ['random'] }]",
            "warning queues.q.attributes.0.default",
        ),
        ("season = { length = \"12w\" }", "", "advice ladders.q.season"),
        ("\"12w\"", "'12w', reset = 'hard'", "warning ladders.q.season.reset"),
        ("\"12w\"", "'1w'", "warning ladders.q.placement.games"),
        ("[ladders.q]", "[alerts]\nenabled = false\n[ladders.q]", "warning alerts.enabled"),
    ];
    for (old, new, expected) in cases {
        assert_eq!(remarks_with(old, new), [expected], "with {new}");
    }
}

#[test]
fn k_is_judged_against_the_season() {
    let duel = |k: u32, season: &str| {
        remarks(&format!(
            "queues.q.limits.spread = 400\n[ladders.q]\nmodel = 'elo'\nrating.elo.k = {k}\nseason.length = '{season}'"
        ))
    };
    assert_eq!(duel(16, "12w"), [""; 0]);
    assert_eq!(duel(16, "3w"), ["warning ladders.q.rating.elo.k"]);
    assert_eq!(duel(100, "12w"), ["warning ladders.q.rating.elo.k"]);
}

#[test]
fn a_misspelt_ladder_is_not_taken_for_a_new_one() {
    let text = "[queues.q]\nladder = 'rankd'\n[ladders.ranked]";
    let findings = Config::parse(text, "f").unwrap().review(GAMES_PER_WEEK);
    let finding = findings.iter().find(|finding| finding.path() == "queues.q.ladder").unwrap();
    assert!(
        finding.in_full().starts_with("f, line 2:") && finding.in_full().ends_with("`ranked`?)")
    );
}
