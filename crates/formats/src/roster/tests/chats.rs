use super::{good_players, players, problems, roster};

#[test]
fn a_chat_is_read_in_each_form_that_it_is_copied_in() {
    let forms = [
        "[NAME] [오후 9:10] TEXT",
        "[NAME] [9:10 PM] TEXT",
        "2026. 12. 30. 오후 9:12, NAME : TEXT",
        "2026년 12월 30일 오후 9:12, NAME : TEXT",
        "Dec 30, 2026 at 9:12 PM, NAME : TEXT",
        "2026-12-30 21:12:00,\"NAME\",\"TEXT\"",
        "NAME — 오늘 오후 9:10\nTEXT",
        "NAME — Yesterday at 9:10\u{202F}PM\nTEXT",
        "NAME — 12/30/2026 9:10 PM\nTEXT",
        "NAME\n — \n오후 9:10\nTEXT",
        "[9:10 PM]NAME: TEXT",
        "12/30/26, 21:12 - NAME: TEXT",
    ];
    for form in forms {
        let said =
            [("민수", "골2 미드/탑"), ("Blue Fox", "plat 4 jg"), ("지우", "ㅋㅋㅋ 몇 시에 해요?")];
        let chat = said.map(|(name, text)| form.replace("NAME", name).replace("TEXT", text));
        let read = roster(&chat.join("\n"));
        assert_eq!(players(&read), ["민수=1600 mid top", "Blue Fox=1680 jungle"], "{form}");
        assert!(read.notes[0].starts_with("read 2 players from a chat"), "{form}");
        assert!(read.notes[1].contains("몇 시에"), "{form}");
    }
}

fn kakao(messages: &str) -> crate::roster::Roster {
    let line = |line: &str| match line.split_once(": ").filter(|(name, _)| !name.ends_with(' ')) {
        Some((name, text)) => format!("[{name}] [오후 9:10] {text}\n"),
        None => format!("{line}\n"),
    };
    roster(&messages.lines().map(line).collect::<String>())
}

#[test]
fn a_later_message_corrects_an_earlier_one() {
    let corrections = [
        ("플4", "민수=1680 mid top"),
        ("아 저 플4요", "민수=1680 mid top"),
        ("골2 아니고 플4", "민수=1680 mid top"),
        ("골2 -> 플4", "민수=1680 mid top"),
        ("정글로 바꿀게요", "민수=1600 jungle"),
        ("미드 말고 원딜", "민수=1600 adc"),
        ("서폿도 가능", "민수=1600 mid support top"),
        ("탑 빼고", "민수=1600 mid"),
        ("actually plat 4 jg", "민수=1680 jungle"),
        ("민수 플4 정글", "민수=1680 jungle"),
    ];
    for (later, expected) in corrections {
        let read = kakao(&format!("민수: 골2 미드/탑\n지우: 실1\n민수: {later}"));
        assert_eq!(players(&read), [expected, "지우=1480"], "{later}");
        assert!(read.notes[1].starts_with("these lines correct earlier ones: 3"), "{later}");
    }
    assert_eq!(players(&kakao("민수: 골9 미드\n민수: 골2 미드")), ["민수=1600 mid"]);
    assert_eq!(players(&kakao("민수: 골2\n지우: 실1\n민수: 저 오늘 빠질게요 ㅠㅠ")), ["지우=1480"]);
}

#[test]
fn a_message_that_may_matter_is_never_taken_for_small_talk() {
    for doubtful in
        ["철수 플3 탑", "골두2", "정글은 싫어요", "정글싫어", "지우랑 듀오", "급한 일로 불참"]
    {
        let read = kakao(&format!("민수: 골2 미드\n지우: 실1\n민수: {doubtful}"));
        assert_eq!(good_players(&read), ["민수=1600 mid", "지우=1480"], "{doubtful}");
        assert!(problems(&read).concat().starts_with("3: "), "{doubtful}");
    }
}

#[test]
fn an_exported_chat_is_read_past_its_dates_and_small_talk() {
    let read = kakao(
        "금요 내전 님과 카카오톡 대화\n--------------- 2026년 12월 30일 수요일 ---------------\n\
         방장: 오늘 9시 내전 티어랑 라인 적어주세요\n감자님이 들어왔습니다.\n감자: 플1\n감자: 정글\n\
         구름/97/골2/서폿: 저요\n바람: 사진\n방장: 다 모였나요\n바람: 닉네임 : Wind#KR1\n티어 : 에2\n라인 : 탑\n바람: 에1",
    );
    assert_eq!(players(&read), ["감자=1800 jungle", "구름=1600 support", "Wind#KR1=1960 top"]);
}

#[test]
fn a_list_that_is_posted_again_replaces_the_earlier_one() {
    let read = kakao(
        "민수: 오늘 내전\n1. 민수 골2\n2. 감자 골9\n3. 구름 실1\n\
         지우: 오늘 내전\n1. 민수 골2\n2. 감자 골1\n3. 지우 플4\n4.",
    );
    assert_eq!(players(&read), ["민수=1600", "감자=1640", "지우=1680"]);
    assert!(read.notes.concat().contains("not playing: 5 `구름`"), "{:?}", read.notes);
}

#[test]
fn everyday_messages_say_what_their_senders_mean() {
    const SAME: &str = "Di=1480 adc";
    let messages = [
        ("i can fill, plat 1", "Di=1800"),
        ("plat 1, i can top", "Di=1800 top"),
        ("I'll go mid", "Di=1480 mid"),
        ("i can jungle", "Di=1480 adc jungle"),
        ("i can only play jungle", "Di=1480 jungle"),
        ("peaked diamond but plat 2 now, adc/mid", "Di=1760 adc mid"),
        ("everything but top", SAME),
        ("actually I got promoted, gold 3", "Di=1560 adc"),
        ("골4로 승급함", "Di=1520 adc"),
        ("그럼 제가 할게요 플1 탑", "Di=1800 top"),
        ("아 저 다이아요 ㅋㅋ", "Di=2060 adc"),
        ("diamond?", SAME),
        ("diamond lol", SAME),
        ("다이아 ㄷㄷ", SAME),
        ("헐 마스터 ㄷㄷ", SAME),
        ("정글 차이 ㅋㅋ", SAME),
        ("top diff incoming", SAME),
        ("thanks for the support guys", SAME),
        ("bro ivan is master?? we're cooked", SAME),
        ("3", SAME),
        ("+1", SAME),
        ("죄송 저 오늘 못할듯 ㅠㅠ", ""),
        ("cant play tonight", ""),
        ("sorry gotta go, count me out", ""),
    ];
    let wrong = messages.into_iter().filter_map(|(message, expected)| {
        let read = kakao(&format!("Di: silver 1 bot\nBo: gold 2\nDi: {message}"));
        let found = good_players(&read).join(", ").replace("Bo=1600", "");
        let is_right = found.trim_end_matches(", ") == expected && read.problems.is_empty();
        (!is_right).then(|| format!("{message}: {found} {:?}", problems(&read)))
    });
    assert_eq!(Vec::from_iter(wrong), [""; 0]);
    assert_eq!(players(&kakao("Bo: gold 2\nJo: I can fill")), ["Bo=1600", "Jo=~1600"]);
    assert_eq!(players(&kakao("Bo: 골2\n동현: 저도 할래요")), ["Bo=1600", "동현=~1600"]);
}

#[test]
fn someone_who_may_be_dropping_out_is_asked_about() {
    for message in ["급한 일 생겨서 다음에 할게요", "something came up, next time"] {
        let read = kakao(&format!("Di: 실1\nBo: 골2\nDi: {message}"));
        assert!(
            problems(&read).concat().starts_with("3: this may say that `Di` is not"),
            "{message}"
        );
    }
}
