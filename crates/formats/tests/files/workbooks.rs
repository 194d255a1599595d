use std::io::{Cursor, Write};

use zip::write::{SimpleFileOptions, ZipWriter};

use super::*;

/// The least that is an xlsx file. A cell `@N` is the date with the serial number N.
fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let relation = |id: &str, kind: &str, target: &str| {
        format!(r#"<Relationship Id="{id}" Type="{RELATIONS}/{kind}" Target="{target}"/>"#)
    };
    let listed: String =
        sheets.iter().map(|(name, _)| format!(r#"<sheet name="{name}" r:id="{name}"/>"#)).collect();
    let related: String = sheets
        .iter()
        .map(|(name, _)| relation(name, "worksheet", &format!("worksheets/{name}.xml")))
        .collect();
    let mut parts = vec![
        (
            "_rels/.rels".into(),
            format!(
                "<Relationships>{}</Relationships>",
                relation("book", "officeDocument", "xl/workbook.xml")
            ),
        ),
        (
            "xl/workbook.xml".into(),
            format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets>{listed}</sheets></workbook>"#),
        ),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{related}</Relationships>")),
        (
            "xl/styles.xml".into(),
            r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>"#
                .into(),
        ),
    ];
    parts
        .extend(sheets.iter().map(|(name, csv)| (format!("xl/worksheets/{name}.xml"), sheet(csv))));
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, xml) in parts {
        zip.start_file::<String, _>(path, SimpleFileOptions::default()).expect("the paths differ");
        zip.write_all(xml.as_bytes()).expect("memory takes any write");
    }
    zip.finish().expect("memory takes any write").into_inner()
}

fn sheet(csv: &str) -> String {
    let cell = |text: &str| match text.strip_prefix('@') {
        Some(serial) => format!(r#"<c s="1"><v>{serial}</v></c>"#),
        None if text == "far" => r#"<c r="XFD1048576"><v>1</v></c>"#.into(),
        None if text.parse::<f64>().is_ok() => format!("<c><v>{text}</v></c>"),
        None => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
    };
    let rows: String = csv
        .lines()
        .map(|line| format!("<row>{}</row>", line.split(',').map(cell).collect::<String>()))
        .collect();
    format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")
}

#[test]
fn the_sheet_with_the_table_is_found_behind_a_cover() {
    let table = CLEAN.replace("2026-03-01", "@46082").replace("2026-03-14", "@46095");
    let book = workbook(&[("Cover", "Our club"), ("Games", &table)]);
    assert_eq!(read(book.clone()), read(CLEAN));
    assert_eq!(
        notes(&source(book), &Default::default()),
        ["of the sheets `Cover`, `Games`, only `Games` is read"]
    );
}

#[test]
fn a_sheet_can_be_named() {
    let book = source(workbook(&[("May", "winner,loser\na,b"), ("June", "winner,loser\nc,d")]));
    let mut options = HistoryOptions::default();
    options.table.sheet = Some("june".into());
    assert_eq!(told(&read_with(&book, &options).unwrap()[0]), "1:c 2:d");
    options.table.sheet = Some("July".into());
    assert!(
        read_with(&book, &options)
            .unwrap_err()
            .to_string()
            .ends_with("(use one of: `May`, `June`)")
    );
}

#[test]
fn a_cell_in_the_far_corner_is_named_and_costs_no_memory() {
    assert!(
        refusal(workbook(&[("A", "winner,loser\na,b\nfar")]))
            .contains("line 1048576: the cell `1` has no heading")
    );
}

#[test]
fn a_workbook_that_unpacks_too_far_or_is_damaged_is_refused() {
    let book = workbook(&[("A", &"winner,loser\n".repeat(10_000))]);
    let limited = source(book.clone()).with_limit(100_000);
    assert!(
        read_with(&limited, &Default::default())
            .unwrap_err()
            .to_string()
            .contains("over the limit")
    );
    assert!(refusal(&book[..book.len() / 2]).contains("not a readable xlsx file"));
}
