//! Spreadsheets' own files. Damage to an archive seldom gets past its checksums, so its sheet is also damaged apart.

use std::{
    io::{Cursor, Write},
    path::Path,
};

use playact::internal::{game::Error, tables::text_of};

use super::{Parser, of_text};

pub const PARSERS: &[Parser] = &[
    Parser {
        name: "workbook",
        seeds: || vec![xlsx(&xlsx_rows(), &["visible"]), ods(&ods_rows())],
        read: workbook,
    },
    of_text!(xlsx_sheet, [xlsx_rows()]),
    of_text!(ods_sheet, [ods_rows()]),
];

fn workbook(bytes: &[u8]) -> Result<(), Error> {
    super::tables::table(&text_of(Path::new("day.xlsx"), bytes.to_vec())?)
}

fn xlsx_sheet(rows: &str) -> Result<(), Error> {
    workbook(&xlsx(rows, &["visible"]))
}

fn ods_sheet(rows: &str) -> Result<(), Error> {
    workbook(&ods(rows))
}

fn zipped(files: &[(&str, String)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(
            *name,
            zip::write::SimpleFileOptions::default()
                .compression_method(zip::CompressionMethod::Stored),
        )
        .unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A cell that starts with `@` is a clock time, in seconds.
const ROWS: [[&str; 4]; 3] = [
    ["Time", "Actor", "Action", "Load"],
    ["@4", "ann", "Give(cup, bob)", "1.125"],
    ["@137.5", "ann", "Rest", "2"],
];

fn rows(open: &str, cell: impl Fn(&str, Option<f64>) -> String) -> String {
    let cell =
        |text: &&str| cell(text, text.strip_prefix('@').map(|seconds| seconds.parse().unwrap()));
    ROWS.iter()
        .map(|row| format!("<{open}>{}</{open}>", row.iter().map(cell).collect::<String>()))
        .collect()
}

pub fn xlsx_rows() -> String {
    rows("row", |text, seconds| match seconds {
        Some(seconds) => format!(r#"<c s="1"><v>{}</v></c>"#, seconds / 86_400.0),
        None if text.parse::<f64>().is_ok() => format!("<c><v>{text}</v></c>"),
        None => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
    })
}

/// With these rows on each of its sheets, which are "visible" or "hidden".
pub fn xlsx(rows: &str, sheets: &[&str]) -> Vec<u8> {
    let sheet = |(it, state)| {
        format!(r#"<sheet name="Day {it}" sheetId="{it}" state="{state}" r:id="a"/>"#)
    };
    let sheets: Vec<String> = sheets.iter().enumerate().map(sheet).collect();
    let schemas = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |kind, target| {
        format!(
            r#"<Relationships><Relationship Id="a" Type="{schemas}/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    zipped(&[
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/day.xml")),
        (
            "xl/workbook.xml",
            format!(
                r#"<workbook xmlns:r="{schemas}"><sheets>{}</sheets></workbook>"#,
                sheets.concat()
            ),
        ),
        (
            "xl/styles.xml",
            r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="21"/></cellXfs></styleSheet>"#
                .into(),
        ),
        ("xl/worksheets/day.xml", format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ])
}

pub fn ods_rows() -> String {
    rows("table:table-row", |text, seconds| {
        let value = match seconds {
            Some(seconds) => {
                format!(
                    r#""time" office:time-value="PT00H{:02}M{:02}S""#,
                    (seconds / 60.0).floor(),
                    seconds % 60.0
                )
            }
            None if text.parse::<f64>().is_ok() => format!(r#""float" office:value="{text}""#),
            None => r#""string""#.into(),
        };
        format!(
            "<table:table-cell office:value-type={value}><text:p>{text}</text:p></table:table-cell>"
        )
    })
}

pub fn ods(rows: &str) -> Vec<u8> {
    zipped(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet".into()),
        ("META-INF/manifest.xml", "<manifest:manifest/>".into()),
        (
            "content.xml",
            format!(
                r#"<office:spreadsheet><table:table table:name="Day">{rows}</table:table></office:spreadsheet>"#
            ),
        ),
    ])
}
