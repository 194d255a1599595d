//! The histories that were reported as misread, each with its right result.

use super::*;

const DOUBLES: &str = "1:Ash+Birch 2:Cedar+Dale, 1:Ash+Cedar 2:Birch+Dale";
const VICTORY: &str = "1:가람+나래 2:다온+라온";

#[test]
fn each_reported_history_gives_its_right_result() {
    type Columns<'a> = &'a [(&'a str, &'a str)];
    let cases: [(&str, Columns, &str); 12] = [
        (
            "03-wide-players-a.csv",
            &[],
            "2:Ash 3:Birch 4:Cedar 1:Dale, 3:Birch 4:Ash 1:Dale 2:Cedar",
        ),
        ("04-doubles-columns-a.csv", &[], DOUBLES),
        ("04-doubles-columns-a.csv", &[("winner", "Winner 1"), ("winner", "Winner 2")], DOUBLES),
        (
            "05-result-contradicted-a.csv",
            &[("result", "who won")],
            "this result opposes its scores, as 3 of 3 do",
        ),
        ("05-result-contradicted-c.csv", &[], VICTORY),
        ("05-result-contradicted-c.csv", &[("rank", "victory")], VICTORY),
        ("06-not-a-player-a.csv", &[], "1:Ash+Birch 2:Cedar+Dale, 1:Birch+Ash 2:Cedar+Elm"),
        ("17-refused-a.pgn", &[], "1:Ash, Pat 2:Birch, Sam, 1:Birch, Sam 1:Ash, Pat"),
        ("17-refused-d.csv", &[], "1:Ash 2:Birch, 1:Ash 1:Cedar, 2:Birch 1:Ash"),
        ("17-refused-e.csv", &[], "1:Ash 2:Birch, 2:Ash 1:Birch"),
        ("17-refused-g.csv", &[], "1:Ash 2:Birch"),
        ("18-merge-a.csv", &[], "1:Ash 2:birch, 1:Ash 2:birch"),
    ];
    for (name, columns, expected) in cases {
        let mut options = HistoryOptions::default();
        options.columns = columns.iter().map(|own| (own.0.into(), own.1.into())).collect();
        options.merge_alike = name.contains("merge");
        let path = format!("{}/tests/files/reported/{name}", env!("CARGO_MANIFEST_DIR"));
        let found = match read_with(&Source::open(path).unwrap(), &options) {
            Ok(matches) => matches.iter().map(told).collect::<Vec<_>>().join(", "),
            Err(error) => error.fault().message.clone(),
        };
        assert_eq!(found, expected, "{name}");
    }
}
