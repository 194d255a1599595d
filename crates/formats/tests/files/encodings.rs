use std::io::Write;

use encoding_rs::{EUC_KR, GBK, SHIFT_JIS, WINDOWS_1252};
use flate2::write::GzEncoder;
use unicode_normalization::UnicodeNormalization;

use super::*;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = GzEncoder::new(Vec::new(), Default::default());
    packed.write_all(bytes).and_then(|()| packed.finish()).expect("memory takes any write")
}

#[test]
fn every_usual_encoding_gives_the_clean_result() {
    let marked = format!("\u{FEFF}{CLEAN}");
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(order).collect::<Vec<u8>>()
    };
    let saved = [
        marked.clone().into_bytes(),
        CLEAN.nfd().collect::<String>().into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        EUC_KR.encode(CLEAN).0.into(),
        gzip(&EUC_KR.encode(CLEAN).0),
        CLEAN.replace('\n', "\r\n").into_bytes(),
        CLEAN.replace('\n', "\r").into_bytes(),
    ];
    for (case, bytes) in saved.into_iter().enumerate() {
        assert_eq!(read(bytes), read(CLEAN), "case {case}");
    }
    let unmarked = utf16(CLEAN, u16::to_le_bytes);
    assert!(refusal(unmarked.clone()).contains("--encoding utf-16le"));
    let named = source(unmarked).with_encoding("utf-16le").unwrap();
    assert_eq!(read_with(&named, &Default::default()).unwrap(), read(CLEAN));
}

#[test]
fn accents_saved_by_a_western_excel_are_not_taken_for_korean() {
    let text = "winner,loser\nÁngel,Éric\n";
    let saved = WINDOWS_1252.encode(text).0;
    assert_eq!(read(saved.clone()), read(text));
    assert_eq!(
        notes(&source(saved), &Default::default()),
        ["read as windows-1252; --encoding names another"]
    );
}

#[test]
fn another_script_is_found_or_can_be_named() {
    for (encoding, label, text) in [
        (SHIFT_JIS, "cp932", "winner,loser\nたなか,すずき\n"),
        (GBK, "gbk", "winner,loser\n张伟,王秀英\n"),
    ] {
        let saved = encoding.encode(text).0;
        assert_eq!(read(saved.clone()), read(text));
        let named = source(saved).with_encoding(label).unwrap();
        assert_eq!(read_with(&named, &Default::default()).unwrap(), read(text));
    }
}

#[test]
fn a_character_or_line_end_may_fall_across_two_reads() {
    for padding in 65_525..65_540 {
        let text = format!("{}\r\n감자\r\n호랑이", "a".repeat(padding));
        for bytes in [text.as_bytes(), &EUC_KR.encode(&text).0] {
            let mut lines = source(bytes).lines().unwrap();
            assert_eq!(lines.next_line().unwrap().unwrap().len(), padding);
            assert_eq!(lines.next_line(), Ok(Some("감자")));
            assert_eq!(lines.next_line(), Ok(Some("호랑이")));
            assert_eq!((lines.number(), lines.next_line()), (3, Ok(None)));
        }
    }
}

#[test]
fn damage_is_named_by_its_line() {
    let damaged = ["\u{FEFF}".as_bytes(), CLEAN.as_bytes(), b"3,2026-03-15,1,\xff,1,0\n"].concat();
    assert!(refusal(damaged).starts_with("h.csv, line 6: this is not UTF-8 text"));
}

#[test]
fn gzip_that_is_cut_short_or_unpacks_too_far_is_refused() {
    let packed = gzip(CLEAN.as_bytes());
    assert!(refusal(&packed[..packed.len() - 9]).contains("damaged or cut short"));
    let bomb = source(gzip(&[b'\n'; 1 << 20])).with_limit(1000);
    assert_eq!(
        bomb.text().unwrap_err().to_string(),
        "h.csv: the content is over the limit of 1000 bytes"
    );
}
