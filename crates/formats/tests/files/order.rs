use super::*;

const HEADER: &str = "match,time,team,player,rank";

/// Forty duels, four on each day.
fn rows(id: fn(u32) -> String) -> Vec<String> {
    let row = |number: u32, team: u32| {
        format!(
            "{},2026-03-{:02},{team},p{},{team}",
            id(number),
            1 + number / 4,
            (number + team) % 7
        )
    };
    (0..40).flat_map(|number| [row(number, 1), row(number, 2)]).collect()
}

fn file(rows: &[String]) -> String {
    format!("{HEADER}\n{}", rows.join("\n"))
}

fn counted(number: u32) -> String {
    format!("m{number}")
}

fn hashed(number: u32) -> String {
    format!("{:x}", (number + 1).wrapping_mul(0x9E37_79B9))
}

/// How many times reading began.
fn passes(text: String) -> u32 {
    let mut starts = 0;
    let start = || {
        starts += 1;
        Ok::<_, ReadError>(())
    };
    History::open(&source(text), &Default::default())
        .and_then(|mut all| all.fold(start, |(), _| Ok(())))
        .expect("it is sound");
    starts
}

#[test]
fn a_history_in_time_order_is_read_once() {
    assert_eq!(passes(file(&rows(counted))), 1);
}

#[test]
fn shuffled_rows_give_the_clean_result() {
    let clean = rows(counted);
    for stride in [3, 7, 11, 39, 79] {
        let shuffled: Vec<String> = (0..80).map(|at| clean[at * stride % 80].clone()).collect();
        assert_eq!(read(file(&shuffled)), read(file(&clean)), "stride {stride}");
    }
}

#[test]
fn newest_first_gives_the_clean_result_whatever_the_ids() {
    for id in [counted, hashed] {
        let reversed: Vec<String> = rows(id).chunks(2).rev().flatten().cloned().collect();
        assert_eq!(read(file(&reversed)), read(file(&rows(id))));
    }
}

#[test]
fn a_row_that_strays_to_the_end_joins_its_match() {
    for (first, second) in [("1", "2"), ("z", "a")] {
        let text = format!(
            "match,team,player,rank\n{first},x,a,1\n{first},y,b,2\n{second},x,a,1\n{second},y,b,2\n{first},y,c,2"
        );
        assert_eq!(read(text).iter().map(told).collect::<Vec<_>>(), ["1:a 2:b+c", "1:a 2:b"]);
    }
}

#[test]
fn the_real_histories_are_read_whole() {
    for (name, count) in [("f1", 1160), ("halo2_teams", 972), ("riichi", 540)] {
        let Some(path) = evenmatch_testkit::shared(&format!("histories/{name}.csv.gz")) else {
            return;
        };
        assert_eq!(
            read_with(&Source::open(path).unwrap(), &Default::default()).unwrap().len(),
            count
        );
    }
}
