//! The service as its users see it: the built program, through HTTP.

#[path = "../common/mod.rs"]
mod common;

mod access;
mod base_path;
#[cfg(target_os = "linux")]
mod connections;
mod content_types;
mod datasets;
mod durability;
mod exports;
// Only a debug build has failpoints.
#[cfg(debug_assertions)]
mod failures;
mod flags;
mod jobs;
mod limits;
mod operations;
mod parts;
mod products;
mod public;
mod recovery;
mod sharing;
#[cfg(target_os = "linux")]
mod soak;
mod spec;
mod totals;
mod uploads;

use serde_json::{Value, json};
use std::io::{Cursor, Write};

const SMALL: &str = r#"[["p", "q"], ["p", "q"], ["p"]]"#;

/// Data on which a search for maximal itemsets at a count of 2 has no practical end.
fn endless() -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let mut row =
        || (0..90).filter(|_| random.f64() < 0.6).map(|item| format!("i{item}")).collect::<Vec<_>>();
    json!((0..3000).map(|_| row()).collect::<Vec<_>>()).to_string()
}

const ENDLESS_SEARCH: &str = "/v1/datasets/endless/counts?kind=maximal&min_count=2";

fn endless_job() -> Value {
    json!({"dataset": "endless", "kind": "maximal", "min_count": 2})
}

/// The names of the items of the dataset at `path`, most frequent first.
fn items(server: &common::Server, path: &str) -> Vec<String> {
    server.rows(&format!("{path}/items")).iter().map(|row| row["item"].as_str().unwrap().to_owned()).collect()
}

/// The transactions of the dataset at `path`, each like `A: jam tea`.
fn carts(server: &common::Server, path: &str) -> Vec<String> {
    let cart = |row: &Value| {
        let items = row["items"].as_array().unwrap().iter().map(|item| item.as_str().unwrap());
        format!("{}: {}", row["id"].as_str().unwrap(), Vec::from_iter(items).join(" "))
    };
    server.rows(&format!("{path}/transactions")).iter().map(cart).collect()
}

const LINES: &str = "layout=lines&header=true&transaction_column=order&item_column=name";

/// An xlsx file whose one cell is `thé`.
fn workbook() -> Vec<u8> {
    let sheet =
        r#"<worksheet><sheetData><row r="1"><c r="A1" t="str"><v>thé</v></c></row></sheetData></worksheet>"#;
    let link = |kind: &str, target: &str| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationships><Relationship Id="s" Type="{kind}" Target="{target}"/></Relationships>"#)
    };
    let mut workbook = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in [
        ("_rels/.rels", &*link("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", r#"<workbook><sheets><sheet name="a" r:id="s"/></sheets></workbook>"#),
        ("xl/_rels/workbook.xml.rels", &link("worksheet", "worksheets/a.xml")),
        ("xl/worksheets/a.xml", sheet),
    ] {
        workbook.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        workbook.write_all(xml.as_bytes()).unwrap();
    }
    workbook.finish().unwrap().into_inner()
}
