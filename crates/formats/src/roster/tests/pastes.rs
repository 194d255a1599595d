use super::{good_players, players, problems, roster, roster_with};

fn line(text: &str) -> String {
    players(&roster(text)).concat()
}

#[test]
fn a_tier_is_the_same_however_it_is_typed() {
    let spellings = [
        ("골드2|골드 2|골2|G2|g2|Gold II|GOLD_II|gold-2|골드２|Gold Ⅱ", 1600),
        ("Plat IV|플래티넘4|플레티넘 4|플래4|플레4|플4|P4", 1680),
        ("PLATINUM_I", 1800),
        ("아이언|I", 1100),
        ("브론즈|브론|브|B", 1260),
        ("실버|실|S", 1420),
        ("에메랄드|에메|에매|E", 1900),
        ("다이아몬드|다이아|다|dia|D", 2060),
        ("다이아2 30점|D2 30LP|Diamond II 30 LP|Diamond 2 (30 LP)|다2 30", 2092),
        ("마스터|마|M|MASTER_I", 2160),
        ("마스터 120점|마스터120|Master 120 LP", 2208),
        ("그랜드마스터|그마|GM|grandmaster|Grand Master", 2360),
        ("그마 600점", 2400),
        ("Chall 1,200 LP", 2640),
        ("Immortal 2|불멸2|imm2", 2150),
        ("Radiant 450RR|레디언트 450점|Radiant 450", 2525),
        ("챌린저|챌|chall|C", 2560),
        ("초월자|초월|asc", 2000),
        ("불멸|imm", 2150),
        ("레디언트|rad", 2300),
        ("챔피언|챔|champ", 2700),
        ("1520|1520점|1,520|1520.0", 1520),
    ];
    for (typed, rating) in spellings {
        for tier in typed.split('|') {
            for text in [
                format!("Blue Fox {tier}"),
                format!("Blue Fox, {tier}"),
                format!("Blue Fox/{tier}"),
            ] {
                assert_eq!(line(&text), format!("Blue Fox={rating}"), "{text}");
            }
        }
    }
    for word in ["언랭", "언랭크", "무랭", "미배치", "-", "U", "Unranked"] {
        assert_eq!(players(&roster(&format!("Bo 1300\nBlue Fox {word}")))[1], "Blue Fox=~1300");
    }
}

#[test]
fn a_role_is_the_same_however_it_is_typed() {
    let spellings = [
        ("탑|TOP", " top"),
        ("정글|ㅈㄱ|jg|jgl|jng", " jungle"),
        ("미드|ㅁㄷ|middle|MD|M", " mid"),
        ("원딜|바텀|봇|ㅇㄷ|AD|bot|carry", " adc"),
        ("서폿|서포터|ㅅㅍ|sup|supp|SP|S|힐|힐러|지원|heal", " support"),
        ("탱|탱커|돌격", " tank"),
        ("딜|딜러|공격|dps", " damage"),
        ("상관없음|아무거나|올|올포지션|fill|all|flex", ""),
    ];
    for (typed, role) in spellings {
        for word in typed.split('|') {
            assert_eq!(line(&format!("민수 1500 {word}")), format!("민수=1500{role}"), "{word}");
        }
    }
}

#[test]
fn a_tag_does_not_hide_the_words_before_it() {
    let read = roster("maybe Otter#NA1 Gold 2\nmaybe mid Wren#NA1 Gold 2\nBo Gold 1");
    assert!(read.notes.iter().any(|note| note.contains("1 `maybe Otter#NA1`")), "{:?}", read.notes);
    assert_eq!(read.problems.iter().map(|problem| problem.line).collect::<Vec<_>>(), [2]);
}

#[test]
fn the_name_is_what_is_neither_skill_nor_role() {
    let lines = [
        ("민수 골드2 미드/탑", "민수=1600 mid top"),
        ("Ana, Plat IV, jg", "Ana=1680 jungle"),
        ("정글 차이 골드2 정글", "정글 차이=1600 jungle"),
        ("민수 미드 골드2", "민수=1600 mid"),
        ("민수(골드2) 미드", "민수=1600 mid"),
        ("민수 - 골드2 - 미드", "민수=1600 mid"),
        ("민수: 골드2, 미드, 탑", "민수=1600 mid top"),
        ("민수\t골드 2\t미드|탑", "민수=1600 mid top"),
        ("민수 골드2 M/S", "민수=1600 mid support"),
        ("민수 골드2, M", "민수=1600 mid"),
        ("민수 1500 M/S", "민수=1500 mid support"),
        ("민수 M S", "민수=2160 support"),
        ("민수 골드2/플1/미드", "민수=1600 mid"),
        ("민수 미드 골드2 탑 실버1", "민수=1540 mid top mid:1600 top:1480"),
        ("민수 골드2 미드탑", "민수=1600 mid top"),
        ("민수 골드2 주:원딜 부:탑가능", "민수=1600 adc top"),
        ("Ana gold 2 mid main or top", "Ana=1600 mid top"),
        ("구름/S/S/SP/-", "구름=1420 support"),
        ("Ana=1500", "Ana=1500"),
        ("Player 1 1500", "Player 1=1500"),
        ("Player 1,1500", "Player 1=1500"),
        ("Player01,950", "Player01=950"),
        ("Player 1/G/mid", "Player 1=1580 mid"),
        ("Big D Gold 2", "Big D=1600"),
        ("Solid Gold, Plat 2", "Solid Gold=1760"),
        ("AC/DC, 1500", "AC/DC=1500"),
        ("\"Kim, J\",1500", "Kim, J=1500"),
        ("Nick, 1500", "Nick=1500"),
        ("Hide on bush #KR1 챌 미드", "Hide on bush #KR1=2560 mid"),
        ("King mid Otter#NA1, Gold 2", "King mid Otter#NA1=1600"),
        ("| Ana | 1500 | top |", "Ana=1500 top"),
        ("=cmd() 1500", "=cmd()=1500"),
        ("<b>Ana</b>, 1500", "<b>Ana</b>=1500"),
        ("Blue Fox", "Blue Fox=~1500"),
        ("민수 미드/탑", "민수=~1500 mid top"),
        ("철수 탑 에메4", "철수=1840 top"),
        ("Bo mid/top Gold 2", "Bo=1600 mid top"),
        ("민수골2 미드", "민수=1600 mid"),
        ("민수 골2미드", "민수=1600 mid"),
        ("민수 정글 빼고 다 1520", "민수=1520 adc mid support top"),
        ("민수 정글 빼고 다 1520점", "민수=1520 adc mid support top"),
        ("민수에메2상관 없음", "민수=1920"),
        ("민수플3(전시즌 에메4)미드", "민수=1720 mid"),
        ("민수 플3(전시즌 에메4) 미드", "민수=1720 mid"),
        ("민수 골2 정글 빼고 다", "민수=1600 adc mid support top"),
        ("민수 골2 미드 (정글 x)", "민수=1600 mid"),
        ("민수 골2 미드 탑 다 가능", "민수=1600 mid top"),
        ("민수 배치중 미드", "민수=~1500 mid"),
        ("민수/97/골2/미드", "민수=1600 mid"),
        ("민수 97 골2 미드", "민수=1600 mid"),
        ("민수 97년생 골2", "민수=1600"),
        ("지원 골2 미드", "지원=1600 mid"),
        ("Alex 8/10", "Alex=8"),
        ("Alex ★★★★☆", "Alex=4"),
        ("B 3", "B=3"),
        ("B 1500", "B=1500"),
        ("Bo 1.5k mid :smile:", "Bo=1500 mid"),
        ("민수골드 2 미드", "민수=1600 mid"),
        ("민수 골2 미드 ㄱㄴ", "민수=1600 mid"),
        ("민수 골2 정글만 아니면 됨", "민수=1600 adc mid support top"),
        ("민수, 플3(전시즌 에메4), 올라인", "민수=1720"),
        ("Alex 7.5 GK", "Alex=7.5 GK"),
        ("Ana, Gold, 2", "Ana=1600"),
        ("Ana, Gold 2, 50 LP, mid", "Ana=1620 mid"),
        ("John S 1500", "John S=1500"),
        ("[KR] Ana 1500", "[KR] Ana=1500"),
        ("Name: Ana\nRank: Gold 2\nRole: mid", "Ana=1600 mid"),
    ];
    for (text, expected) in lines {
        assert_eq!(line(text), expected, "{text}");
    }
}

#[test]
fn one_bad_line_is_named_and_the_rest_are_kept() {
    let bad_lines = [
        ("철수 골드9 미드", "gold has no division 9"),
        ("철수 골드 9", "gold has no division 9"),
        ("철수 골두2 미드", "no tier or rating was found"),
        ("철수 골두 2", "no tier or rating was found"),
        ("철수 골두 45LP", "no tier or rating was found"),
        ("철수 골두2 M", "no tier or rating was found"),
        ("철수 골두2, 미드", "no tier or rating was found"),
        (
            "철수, Glod 2, mid",
            "`Glod` is not a number or a tier of League of Legends (did you mean `gold`?)",
        ),
        ("철수/골두2/M", "`골두2` is not a number or a tier"),
        ("철수 골드2 미두", "`미두` is not a role"),
        ("철수 1500 1600 1700", "it is not clear"),
        ("오늘 몇 시에 해요?", "no tier or rating was found"),
        ("???", "expected a name"),
        ("골드2", "the name is missing"),
        ("철수 골드2 미드 영희 플3 탑", "`영희` is not understood: if it is another player"),
        ("철수 골드2 정글 싫어함", "`싫어함` is not a role"),
        ("철수 골드2 (정글 싫어함)", "`싫어함` is not a role"),
        ("철수 골드2 미드 정글x", "it is not clear what `x` refers to"),
        ("철수 골드2 듀오 민수", "`듀오` seems to name a partner"),
        ("철수 골드2 (민수랑)", "`(민수랑)` seems to name a partner"),
        ("철수 플3 골2", "it is not clear which skill"),
        ("철수 8", "8 is not on the same scale"),
        ("미드 골2", "the name is missing"),
        ("민수 1400", "the same name is on line 1"),
    ];
    for (bad, cause) in bad_lines {
        let read = roster(&format!("민수 골드2 미드\n{bad}\nAna, Emerald IV, jg"));
        assert_eq!(good_players(&read), ["민수=1600 mid", "Ana=1840 jungle"], "{bad}");
        assert!(
            problems(&read).concat().starts_with(&format!("2: {cause}")),
            "{bad}: {:?}",
            read.problems
        );
    }
}

#[test]
fn gold_1_is_the_top_of_gold_except_in_valorant() {
    for (game, top, bottom) in
        [("lol", 1640, 1520), ("overwatch", 1580, 1460), ("Valorant", 1500, 1600)]
    {
        let last = if game == "Valorant" { 3 } else { 4 };
        let read =
            roster_with(&format!("A 골드1\nB 골드{last}"), &format!(r#"{{"game":"{game}"}}"#));
        assert_eq!(players(&read), [format!("A={top}"), format!("B={bottom}")]);
    }
    assert_eq!(roster("A 골드1\nB 초월자 2").game, "valorant");
    assert_eq!(roster("A 골드1\nB 실버5").game, "overwatch");
    assert_eq!(roster_with("A 골드1", r#"{"roles":["탱","딜","힐"]}"#).game, "overwatch");
}

#[test]
fn a_kakaotalk_sign_up_list_is_read_past_its_clutter() {
    let read = roster(
        "★ 금요일 내전 9시 ★\n닉네임/현티어/최고티어/주라인/부라인\nEX) 홍길동/G/P/TOP/JG\n\n\
         1.감자/P/E/AD/MD\n2. 정글 차이 / S / M / S\n３．고구마／골2／플4／M／S\n4.\u{A0}Wren/U/G/M\n\
         5.\n6. / / /\n---------\n예비 1. 호랑이\n예비 2.\n늦으면 연락 주세요",
    );
    let expected = [
        "감자=1740 adc mid",
        "정글 차이=1420 support",
        "고구마=1600 mid support",
        "Wren=~1600 mid",
        "호랑이=~1600 (reserve)",
    ];
    assert_eq!(players(&read), expected);
    assert!(read.notes[1].starts_with("these lines are not players: 1 `★ 금요일 내전 9시 ★`, 2 "));
}

#[test]
fn in_a_list_without_peak_tiers_m_is_mid() {
    let read = roster("1. 감자/P/AD/MD\n2. 바람/G/M/S\n[예비]\n1. 구름/S/탑");
    assert_eq!(
        players(&read),
        ["감자=1740 adc mid", "바람=1580 mid support", "구름=1420 top (reserve)"]
    );
}

#[test]
fn an_overwatch_list_has_a_tier_for_each_role() {
    let read = roster("감자#31234 다5/플1!/골3?\n바람#1 골3/X/실3\n구름#22 -/마1/마1");
    let expected = [
        "감자#31234=1766.67 damage:1780 support:1500 tank:2020",
        "바람#1=1400 support tank support:1300 tank:1500",
        "구름#22=2380 damage:2380 support:2380 tank:1766.67",
    ];
    assert_eq!(players(&read), expected);
    let potato = &read.request(&mut Vec::new()).unwrap().players[0];
    assert_eq!((potato.preferred[0].as_str(), potato.disliked[0].as_str()), ("damage", "support"));
}

#[test]
fn lobby_chat_gives_those_who_are_still_there() {
    let read = roster(
        "\u{2066}\u{2066}정글 차이\u{2069} #\u{2066}KR 1\u{2069}\u{2069} 님이 로비에 참가하셨습니다.\n\
         감자 #KR1 님이 로비에 참가하셨습니다.\nBlue Fox #NA1 joined the lobby\nWren #NA1 joined the lobby\n\
         감자 #KR1 님이 로비를 떠났습니다.\nBlue Fox #NA1 left the lobby\nBlue Fox #NA1 joined the lobby\n\
         Wren #NA1: Otter #NA1 joined the lobby\nWren #NA1 joined the lobby",
    );
    assert_eq!(players(&read), ["정글 차이#KR 1=~1500", "Blue Fox#NA1=~1500", "Wren#NA1=~1500"]);
    assert!(read.notes[1].contains("8 `Wren #NA1: Otter"));
}

#[test]
fn lobby_chat_may_have_times_before_it_and_tiers_after_it() {
    let read = roster(
        "[21:04] Wren #NA1 joined the lobby Gold 2 mid\n감자 #KR1 님이 로비에 참가하셨습니다. 골드9",
    );
    assert_eq!(good_players(&read), ["Wren#NA1=1600 mid"]);
    assert!(problems(&read)[0].starts_with("2: gold has no division 9"));
}

#[test]
fn a_bare_number_is_part_of_the_name_unless_the_numbers_count_up() {
    assert_eq!(players(&roster("1 민수 골드2\n2\tAna\t1500")), ["민수=1600", "Ana=1500"]);
    assert_eq!(players(&roster("1 Shot 1400\n50 Cal 1500")), ["1 Shot=1400", "50 Cal=1500"]);
}

#[test]
fn a_user_adds_their_own_tiers_words_and_games() {
    let own =
        roster_with("Ana S\nBlue Fox A+\nCy T1 mid", r#"{"tiers":{"S":2000,"A+":1800,"T1":900}}"#);
    assert_eq!(players(&own), ["Ana=2000", "Blue Fox=1800", "Cy=900 mid"]);
    let words = r#"{"words":"tiers.gold = ['금']\n[games.futsal]\nroles = ['keeper']\ntiers = { pro = 1900, gold = 1600 }"}"#;
    assert_eq!(
        players(&roster_with("Ana pro keeper\nBo 금", words)),
        ["Ana=1900 keeper", "Bo=1600"]
    );
}

#[test]
fn no_jumble_of_the_usual_words_panics_or_loses_a_line() {
    const PIECES: &str =
        "감자|골드|2|M|S|/|,| |\t|-|!|?|\"|(|)|1.|예비|x|1,500|／|탑|#|:|ǅ|İ|\u{2066}";
    let pieces: Vec<&str> = PIECES.split('|').collect();
    for seed in 0..600_u64 {
        let mut state = seed;
        let mut next = || {
            state = state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            pieces[(state >> 33) as usize % pieces.len()]
        };
        let jumble: String = (0..seed % 9).map(|_| next()).collect();
        let read = roster(&format!("Ana 1500\n{jumble}Z{}", next()));
        let is_noted = read.notes.iter().any(|note| note.contains("players: 2 `"));
        assert_eq!(read.players.len() + read.problems.len() + usize::from(is_noted), 2, "{jumble}");
    }
}

#[test]
fn a_word_above_the_list_is_a_title_if_anything_says_so_and_is_otherwise_asked_about() {
    for title in ["내전", "Friday", "가나다", "Cup:"] {
        let read = roster(&format!("{title}\nAna 1500\nBo 1400"));
        assert_eq!(players(&read), ["Ana=1500", "Bo=1400"]);
        assert_eq!(read.notes[1], format!("these lines are not players: 1 `{title}`"));
    }
    let read = roster("Di\nAna 1500\nBo 1400\nCy 1300");
    assert!(problems(&read)[0].starts_with("1: this may be a title or a player"));
    assert_eq!(players(&roster("Di\nAna 1500\nBo")).len(), 3);
}

#[test]
fn overwatch_has_emerald_between_platinum_and_diamond() {
    let read = roster_with("A 플1\nB Emerald 5\nC 에메1\nD 다5", r#"{"game":"overwatch"}"#);
    assert_eq!(players(&read), ["A=1780", "B=1820", "C=1980", "D=2020"]);
}

#[test]
fn a_game_in_which_the_words_pass_for_names_is_not_chosen() {
    let read = roster("민수 골딱 미드\n지우 실1 탑");
    assert_eq!((good_players(&read), read.problems.len()), (vec!["지우=1480 top".into()], 1));
    assert_eq!(
        players(&roster("철수 탱 골3\n지우 딜 실3")),
        ["철수=1500 tank", "지우=1300 damage"]
    );
    assert_eq!(players(&roster("Al GK 8\nBo DF 6")), ["Al=8 GK", "Bo=6 DF"]);
}

#[test]
fn school_grades_are_not_taken_for_tiers() {
    assert_eq!(roster("Ana S\nBo B\nCy C").problems.len(), 3);
}
