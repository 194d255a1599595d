use evenmatch_formats::CsvWriter;

use super::*;

#[test]
fn every_usual_layout_gives_the_clean_result() {
    let each_line =
        |change: fn(&str) -> String| CLEAN.lines().map(change).collect::<Vec<_>>().join("\n");
    let header = CLEAN.lines().next().unwrap();
    let saved = [
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN.replace(',', " , "),
        CLEAN.replace('\n', "\n\n , ,\n"),
        CLEAN.replace(header, "Match ID,DATE,Team,Player Name,Place,Points"),
        CLEAN.replace(header, "경기 번호,날짜,팀,닉네임,순위,점수"),
        CLEAN.replace("\n2,2026-03-14,1", &format!("\n{header}\n2,2026-03-14,1")),
        format!("[March] \"Friday club, results\n\nDate,2026-04-01\n{CLEAN}"),
        format!("sep=;\n{}", CLEAN.replace(',', ";")),
        format!("```csv\n{CLEAN}```"),
        each_line(|line| format!("{line},")),
        each_line(|line| format!("\"{}\"", line.replace(',', "\", \""))),
        each_line(|line| line.split(',').rev().collect::<Vec<_>>().join(",")),
    ];
    for text in saved {
        assert_eq!(read(text.clone()), read(CLEAN), "{text}");
    }
}

#[test]
fn json_and_rows_in_memory_are_tables_too() {
    let objects = [
        r#"{"match": 1, "player": "a", "team": 1, "rank": 1}"#,
        r#"{"rank": 2, "team": 2, "player": "b", "match": 1, "role": null, "stats": {"kills": 1.125}}"#,
    ];
    let csv = "match,team,player,rank,stat_kills\n1,1,a,1,\n1,2,b,2,1.125";
    assert_eq!(read(objects.join("\n")), read(csv));
    assert_eq!(read(format!("[\n{}\n]", objects.join(",\n"))), read(csv));
    let rows =
        Source::rows("rows", csv.lines().map(|line| line.split(',').map(String::from).collect()));
    assert_eq!(read_with(&rows, &Default::default()).unwrap(), read(csv));
    assert!(
        refusal(format!("{}\n\n{{", objects[0]))
            .starts_with("h.csv, line 3: this is not one JSON object")
    );
}

#[test]
fn what_is_passed_over_is_noted() {
    let text = "Results\nmatch,player,rank,comment\n1,a,1,gg\n1,b,2,";
    assert_eq!(
        notes(&source(text), &Default::default()),
        [
            "the header is on line 2; what is above it is not read",
            "there is no `team` column, so each player stands alone",
            "columns not read: `comment`",
        ]
    );
    assert_eq!(notes(&source(CLEAN), &Default::default()), [""; 0]);
}

#[test]
fn a_broken_table_is_refused_with_its_place_and_cause() {
    let cases = [
        ("", "h.csv: the file is empty"),
        ("winner,loser\n", "h.csv: there are no matches below the header"),
        ("winner,loser\r\n\r\na,\"b\r\nc,d", "h.csv, line 3: a quote opens here and never closes"),
        ("winner,loser\nKim, J,bo", "h.csv, line 2: the cell `bo` has no heading above it"),
        ("winner,loser,Winner\na,b,c", "h.csv: two columns are named `winner`"),
        (
            "winner,loser\na,\"b\nc\"",
            "h.csv, line 2, column `loser`: an id or name cannot hold control",
        ),
        (
            "match,who,rank\n1,a,1",
            "h.csv: there is no `player` column among `match`, `who`, `rank` (name it with --column player=HEADING)",
        ),
    ];
    for (text, expected) in cases {
        assert!(refusal(text).starts_with(expected), "{}", refusal(text));
    }
}

#[test]
fn a_name_that_looks_like_a_formula_is_written_safely_and_reads_back() {
    for name in ["=1+1", "@SUM(A1)", "-2+3", "'=quoted", "a\"b,c", "-5"] {
        let mut csv = CsvWriter::new(Vec::new());
        csv.row(["winner", "loser"]).and_then(|()| csv.row([name, "bo"])).unwrap();
        let written = csv.finish().unwrap();
        assert!(name == "-5" || !b"=@-".contains(&written["winner,loser\n".len()]));
        assert_eq!(told(&read(written)[0]), format!("1:{name} 2:bo"));
    }
}

#[test]
fn json_lines_may_have_comments() {
    let commented = "// exported on Friday\n{\"winner\": \"a\", \"loser\": \"b\"}\n# the end";
    assert_eq!(read(commented), read("winner,loser\na,b"));
}

#[test]
fn quotes_may_follow_a_space() {
    let text = "winner, loser\n \"Kim, J\", \"O\"\"Neil\" \n";
    assert_eq!(told(&read(text)[0]), "1:Kim, J 2:O\"Neil");
}

#[test]
fn lines_are_counted_across_empty_ones_and_quoted_breaks() {
    for end in ["\n", "\r\n"] {
        let text = "winner,loser,note\n\n\na,b,\"x\ny\"\n\nc,d,\"x\ny\",z".replace('\n', end);
        assert!(refusal(text).starts_with("h.csv, line 7: the cell `z`"));
    }
}

#[test]
fn json_may_wrap_its_list() {
    let games = r#"[{"winner": "a", "loser": "b"}, {"winner": "b", "loser": "c"}]"#;
    for text in [
        format!(r#"{{"games": {games}}}"#),
        format!("{{\n\"players\": [{{\"name\": \"a\"}}],\n\"data\": {{\"games\": {games}}}\n}}"),
        r#"{"k1": {"winner": "a", "loser": "b"}, "k2": {"winner": "b", "loser": "c"}}"#.into(),
        r#"{"rounds": [{"games": [{"winner": "a", "loser": "b"}]}, {"games": [{"winner": "b", "loser": "c"}]}]}"#.into(),
    ] {
        assert_eq!(read(text.clone()), read(games), "{text}");
    }
}

#[test]
fn a_table_may_have_no_header() {
    let table =
        evenmatch_formats::Table::open(&source("a;1\nb;2;x"), &Default::default(), |_| false);
    let mut table = table.unwrap().without_header().unwrap();
    assert_eq!(table.headings(), ["1", "2", "3"]);
    assert_eq!(table.next_row().unwrap().unwrap().text(0), "a");
}
