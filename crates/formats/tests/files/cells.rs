use evenmatch_formats::{DateStyle, DecimalMark};

use super::*;

fn dated(dates: &[&str]) -> String {
    dates.iter().fold("date;winner;loser\n".into(), |text, date| format!("{text}{date};a;b\n"))
}

fn times(matches: &[PlayedMatch]) -> Vec<String> {
    matches.iter().filter_map(|played| Some(played.time?.to_string())).collect()
}

fn scored(separator: char, scores: [&str; 2]) -> String {
    format!("winner|loser|winner_score|loser_score\na|b|\"{}\"|\"{}\"", scores[0], scores[1])
        .replace('|', &separator.to_string())
}

fn first_score(matches: &[PlayedMatch]) -> Option<f64> {
    matches[0].result.teams[0].score
}

#[test]
fn the_usual_spellings_of_a_date_agree() {
    let days = [
        "2026-03-14",
        "2026/3/14",
        "2026. 3. 14.",
        "20260314",
        "14/03/2026",
        "3/14/2026",
        "14.03.2026",
        "14 Mar 2026",
        "14-Mar-26",
        "March 14th, 2026",
        "Sat, 14 Mar 2026",
        "2026년 3월 14일 (토)",
        "26년 3월 14일",
        "２０２６-０３-１４",
        "46095",
    ];
    for day in days {
        assert_eq!(times(&read(dated(&[day]))), ["2026-03-14T00:00:00Z"], "{day}");
    }
    let moments = [
        "2026-03-14T18:30:00Z",
        "2026-03-14 18:30",
        "2026-03-15T03:30:00.000+09:00",
        "2026-03-14 13:30:00-05",
        "3/14/2026 6:30 PM",
        "2026-03-14 오후 6:30:00",
        "2026-03-15 03:30 KST",
        "20260314T183000Z",
        "1773513000",
        "1773513000000",
        "46095,77083",
    ];
    for moment in moments {
        assert_eq!(times(&read(dated(&[moment]))), ["2026-03-14T18:30:00Z"], "{moment}");
    }
    assert_eq!(
        times(&read("date,time,winner,loser\n2026-03-14,6:30 pm,a,b")),
        ["2026-03-14T18:30:00Z"]
    );
}

#[test]
fn a_later_date_settles_the_order_of_an_earlier_one() {
    assert_eq!(times(&read(dated(&["01/02/2026", "13/02/2026"])))[0], "2026-02-01T00:00:00Z");
    assert_eq!(times(&read(dated(&["01/02/2026", "02/13/2026"])))[0], "2026-01-02T00:00:00Z");
    assert!(
        refusal(dated(&["13/02/2026", "02/13/2026"]))
            .contains("line 3, column `date`: `02/13/2026` is not a date in the same order")
    );
}

#[test]
fn a_date_that_nothing_settles_is_refused_until_the_order_is_given() {
    let text = dated(&["01/02/2026"]);
    assert_eq!(
        refusal(text.clone()),
        "h.csv, line 2, column `date`: `01/02/2026` could be more than one date (say which with --dates dmy, mdy or ymd)"
    );
    let mut options = HistoryOptions::default();
    options.table.dates = Some(DateStyle::DayFirst);
    assert_eq!(times(&read_with(&source(text), &options).unwrap()), ["2026-02-01T00:00:00Z"]);
}

#[test]
fn what_is_no_date_is_refused() {
    for text in
        ["2026-02-30", "yesterday", "17", "2026-03-14 25:00", "2026-03-14 13:00 pm", "1e300"]
    {
        assert!(refusal(dated(&[text])).contains("is not a date"), "{text}");
    }
}

#[test]
fn the_usual_spellings_of_a_number_agree() {
    for separator in [',', ';', '\t'] {
        for number in [
            "1234.5",
            "1,234.5",
            "1234,5",
            "1.234,5",
            "1\u{A0}234,5",
            "1'234.5",
            "1.2345e3",
            "１２３４.５",
            "+1234.50",
        ] {
            assert_eq!(
                first_score(&read(scored(separator, [number, "0"]))),
                Some(1234.5),
                "{number}"
            );
        }
    }
    assert_eq!(first_score(&read(scored(',', ["n/a", ""]))), None);
    for text in ["NaN", "inf", "#DIV/0!", "about 3", "1,2,3", "1e10"] {
        assert!(
            refusal(scored(',', [text, "0"])).contains("line 2, column `winner_score`"),
            "{text}"
        );
    }
}

#[test]
fn another_number_settles_whether_a_mark_is_decimal() {
    assert_eq!(first_score(&read(scored(';', ["1.234", "0,5"]))), Some(1234.0));
    assert_eq!(first_score(&read(scored(';', ["1.234", "0.5"]))), Some(1.234));
    assert_eq!(first_score(&read(scored(',', ["1,234", "7"]))), Some(1234.0));
    let open = scored(';', ["1,234", "1"]);
    assert!(refusal(open.clone()).contains("`1,234` could be 1234 or 1.234"));
    let mut options = HistoryOptions::default();
    options.table.decimal = Some(DecimalMark::Comma);
    assert_eq!(first_score(&read_with(&source(open), &options).unwrap()), Some(1.234));
}
