//! Private groups, on both databases.

use std::path::Path;

use evenmatch_testkit::{Client, Folder, Node, gunzip, postgres_url};
use serde_json::{Value, json};

use crate::http::{CONFIG, FOUR, teams};
use crate::{BINARY, items, split, teammates};

struct Group<'a> {
    node: &'a Client,
    key: String,
}

impl<'a> Group<'a> {
    fn new(node: &'a Client, name: Option<&str>) -> Self {
        let made = node.post("/v1/split/groups", json!({ "name": name })).expect(201);
        Self { node, key: made["key"].as_str().unwrap().into() }
    }

    fn path(&self) -> String {
        format!("/v1/split/groups/{}", self.key)
    }

    /// Ana and Di beat Bo and Cy.
    fn game(&self, id: &str, roster: &str) -> Value {
        json!({
            "id": id, "roster": roster, "teams": teams(["Ana", "Di"], ["Bo", "Cy"]), "ranks": [1, 2],
            "options": { "group": self.key },
        })
    }

    fn record(&self, id: &str, roster: &str) -> Value {
        self.node.post("/v1/split/results", self.game(id, roster)).expect(200)
    }

    fn undo(&self, id: &str) {
        assert_eq!(self.node.delete(&format!("{}/records/{id}", self.path())).status, 204);
    }

    fn view(&self) -> Value {
        self.node.get(&self.path()).expect(200)
    }

    fn rating(&self, name: &str) -> Option<f64> {
        items(&self.view()["players"]).find(|player| player["id"] == name)?["rating"].as_f64()
    }
}

fn on_both_databases(test: impl Fn(&Node)) {
    test(&Node::start(BINARY, CONFIG));
    if let Some(url) = postgres_url() {
        test(&Node::start_with(BINARY, CONFIG, &[("EVENMATCH_DATABASE", &url)]));
    }
}

#[test]
fn a_groups_results_change_its_next_teams() {
    let node = Node::start(BINARY, CONFIG);
    let group = Group::new(&node, Some("friday"));
    let request = json!({ "roster": FOUR, "options": { "group": group.key } });
    let first = node.post("/v1/split", request.clone()).expect(200);
    assert_eq!(teammates(&first), [["Ana", "Di"], ["Bo", "Cy"]]);

    let repeats =
        ["g1", "g1", "g2", "g3", "g4"].map(|id| group.record(id, FOUR)["repeated"] == true);
    assert_eq!(repeats, [false, true, false, false, false]);
    let ana = &group.view()["players"][0];
    assert!(
        ana["id"] == "Ana" && ana["wins"] == 4 && ana["rating"].as_f64() > Some(1600.0),
        "{ana}"
    );
    let next = node.post("/v1/split", request).expect(200);
    assert_eq!(teammates(&next), [["Ana", "Cy"], ["Bo", "Di"]]);

    let database = node.folder().join("evenmatch.db");
    let stored = format!("- --json --database {} --group", database.display());
    let link = format!("{stored} http://localhost/split/group#{}", group.key);
    assert_eq!(split(&link, "Ana\nBo\nCy\nDi").json()["gap"], next["gap"]);
    split(&format!("{stored} friday"), FOUR).fails(1, "no group has this key");
}

#[test]
fn groups_of_one_name_share_nothing_with_each_other_or_with_a_ladder() {
    on_both_databases(|node| {
        for name in [None, Some("ranked")] {
            let (ours, theirs) = (Group::new(node, name), Group::new(node, name));
            ours.record("g1", FOUR);
            assert_eq!((ours.rating("Ana").is_some(), theirs.rating("Ana")), (true, None));
        }
        let mut on_a_ladder = Group::new(node, None).game("g1", FOUR);
        on_a_ladder["options"] = json!({ "ladder": "ranked" });
        assert_eq!(
            node.post("/v1/split/results", on_a_ladder).expect(422)["field"],
            "options.group"
        );
        node.get("/v1/ladders/ranked/players/Ana").expect(404);
        node.get("/v1/split/groups/ranked").expect(404);
    });
}

#[test]
fn any_record_can_be_undone_and_leaves_nothing_behind() {
    on_both_databases(|node| {
        let (group, clean) = (Group::new(node, None), Group::new(node, None));
        group.record("typo", &FOUR.replace("1600", "2600"));
        group.record("g2", FOUR);
        assert!(group.rating("Ana") > Some(2500.0));
        group.undo("typo");
        clean.record("g2", FOUR);
        assert_eq!(group.view()["players"], clean.view()["players"]);

        group.undo("g2");
        group.undo("g2");
        let view = group.view();
        assert_eq!([&view["players"], &view["records"]], [&json!([]); 2]);
        assert_eq!(node.delete(&group.path()).status, 204);
        node.get(&group.path()).expect(404);
        assert!(clean.rating("Ana").is_some());
    });
}

#[test]
fn a_player_who_is_reset_starts_from_the_next_typed_skill() {
    let node = Node::start(BINARY, CONFIG);
    let group = Group::new(&node, None);
    group.record("g1", FOUR);
    let (before, resets) = (group.rating("Ana"), format!("{}/resets", group.path()));
    node.post(&resets, json!({ "player": "Zed" })).expect(404);
    let reset = node.post(&resets, json!({ "player": "Ana" })).expect(201);
    assert_eq!(group.rating("Ana"), None);
    let next = group.record("g2", &FOUR.replace("1600", "1200"));
    assert_eq!(next["changes"][0]["rating"]["before"], 1200.0);
    group.undo("g2");
    group.undo(reset["id"].as_str().unwrap());
    assert_eq!(group.rating("Ana"), before);
}

#[test]
fn marks_out_of_ten_are_recorded_and_stay_marks() {
    let node = Node::start(BINARY, CONFIG);
    let (group, marks) = (Group::new(&node, None), "Ana 8\nBo 7\nCy 5\nDi 4");
    assert_eq!(group.record("g1", marks)["changes"][0]["rating"]["before"], 8.0);
    let ana = group.rating("Ana").unwrap();
    assert!(ana > 8.0 && ana < 9.0, "{ana}");
    let next =
        node.post("/v1/split", json!({ "roster": marks, "options": { "group": group.key } }));
    assert!(next.text.contains(&format!("\"rating\":{ana}")), "{}", next.text);
}

#[test]
fn a_result_that_does_not_fit_leaves_no_trace() {
    let node = Node::start(BINARY, CONFIG);
    let group = Group::new(&node, None);
    group.record("g1", FOUR);
    let wrong = [
        ("g2", "teams", teams(["Ana", "Di"], ["Bo", "Zed"]), 422),
        ("g2", "ranks", json!([1]), 422),
        ("g2", "options", json!({ "group": "another" }), 404),
        ("g1", "ranks", json!([2, 1]), 409),
    ];
    for (id, field, value, status) in wrong {
        let mut game = group.game(id, FOUR);
        game[field] = value;
        node.post("/v1/split/results", game).expect(status);
    }
    assert_eq!(group.view()["record_count"], 1);
}

/// A store of format 1, with the ratings that its ladders gave beside it. Its group `friday` has three games,
/// and a void one that Typo was in. `custom-games` has one, and so has the game's ladder `ranked`.
#[test]
fn the_groups_of_format_1_carry_over() {
    let files = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/split/format_1");
    let ratings: Value =
        serde_json::from_slice(&std::fs::read(files.join("ratings.json")).unwrap()).unwrap();
    let folder = Folder::new(BINARY, &[]);
    folder.write("old.db", gunzip(&files.join("store.db.gz")));
    let postgres = postgres_url().inspect(|url| {
        folder.run(&format!("restore old.db --database {url}")).done();
    });
    for database in postgres.into_iter().chain([folder.path().join("old.db").display().to_string()])
    {
        let node = Node::start_with(BINARY, CONFIG, &[("EVENMATCH_DATABASE", &database)]);
        let has_old_ratings = |group: &Group, name: &str| {
            let mut old = ratings[name].as_object().unwrap().iter();
            old.all(|(player, old)| {
                group.rating(player).is_some_and(|new| (new - old.as_f64().unwrap()).abs() < 1e-6)
            })
        };
        let friday = Group::new(&node, Some("friday"));
        assert!(has_old_ratings(&friday, "friday"), "{}", friday.view());
        assert_eq!((&friday.view()["record_count"], friday.rating("Typo")), (&json!(3), None));
        assert_eq!(Group::new(&node, Some("friday")).view()["record_count"], 0);
        node.get("/v1/ladders/friday").expect(404);

        let before = friday.rating("Ana");
        friday.undo("g1");
        assert!(friday.rating("Ana") < before);
        friday.record("g5", FOUR);

        // Each host who shared the unnamed group gets a copy of their own.
        let copies = [(); 2].map(|()| Group::new(&node, Some("custom-games")));
        copies[0].record("g9", FOUR);
        assert!(has_old_ratings(&copies[1], "custom-games"));

        assert_eq!(node.get("/v1/ladders/ranked/players/Ana").expect(200)["games"], 1);
        assert_eq!(Group::new(&node, Some("ranked")).view()["record_count"], 0);
    }
}
