//! Zip archives of data files.

use crate::errors::refused;
use crate::parts::zipped;
use crate::writers::gzip;
use crate::{check, food, lines, read, read_within};
use basketry_base::budget::Work;
use basketry_base::error::Code::{EmptyDataset, TooLarge, UnreadableData};

/// `a.csv: x; b.csv: y` as an archive.
fn zip(files: &str) -> Vec<u8> {
    zipped(files.replace(": ", "\n").replace("; ", "\x0C").as_bytes())
}

#[test]
fn files_with_the_same_columns_are_one() {
    check(&[
        (zip("a/: ; a/.DS_Store: x; README.md: Hello; a/1.csv: tea,jam\ntea"), "", "jam+tea / tea"),
        (zip("2.csv: order_id,item\n2,tea; 1.csv: order_id,item\n1,tea\n1,jam"), "", "1:jam+tea / 2:tea"),
        (
            zip("1.csv: order_id,item\n\n1,tea\n1,jam; 2.csv: March\nitem,order_id\ntea,2"),
            "",
            "1:jam+tea / 2:tea",
        ),
        (
            zip("1.csv: tea,jam\ntea; 2.csv: figs\ntea"),
            "layout=baskets&header=false",
            "jam+tea / tea / figs / tea",
        ),
        (zip(r#"1.json: [{"id":1,"items":["a"]}]; 2.json: [{"items":["b"],"id":2}]"#), "", "1:a / 2:b"),
        (zip(r#"1.json: [{"items":[{"name":"a"}]}]; 2.json: [{"items":[{"name":"b"}]}]"#), "", "1:a / 2-1:b"),
        (gzip(&zip("1.csv: tea,jam\ntea")), "", "jam+tea / tea"),
    ]);
}

#[test]
fn long_files_keep_their_order() {
    let file = |n: usize| {
        format!(
            "{n}.csv: order_id,item\n{}",
            lines(30_000, |at| format!("{},{}", (n * 30_000 + at) / 2, food(at)))
        )
    };
    let dataset = read(zip(&[0, 1, 2].map(file).join("; ")), "").unwrap().dataset;
    let ids = dataset.ids.unwrap();
    assert!(ids.iter().eq((0..45_000).map(|id| id.to_string())));
}

#[test]
fn other_archives_are_refused_by_name() {
    for (files, cause) in [
        (
            "a.csv: order_id,item\n1,tea\n1,jam; b.csv: sku,price\n1,2",
            r#""a.csv" and "b.csv" in the zip archive have different"#,
        ),
        (r#"a.json: [{"x":1,"y":1}]; b.json: [{"x":1}]"#, "different columns"),
        ("a.csv: tea,jam; b.txt: Hello", "different kinds"),
        (
            "a.csv: order_id,item\n1,tea\n1,jam; b.csv: order_id,item\n2,\"tea",
            r#"In "b.csv": Line 2 opens a quote"#,
        ),
        ("word/document.xml: <a/>", "Word document"),
        ("content.xml: x; META-INF/manifest.xml: <encryption-data/>", "encrypted"),
    ] {
        refused(zip(files), "", UnreadableData, cause);
    }
    refused(zip("__MACOSX/a: x"), "", EmptyDataset, "no data files");
}

#[test]
fn the_upload_limit_counts_all_files() {
    let file = |n| format!("{n}.txt: {}", "1 2 3 4\n".repeat(1000));
    let archive = gzip(&zip(&[1, 2].map(file).join("; ")));
    let within = |max_bytes| read_within(&archive, "layout=baskets", max_bytes, &Work::unlimited(2));
    assert_eq!(within(17_000).unwrap().dataset.rows.len(), 2000);
    assert_eq!(within(15_000).err().unwrap().code(), TooLarge);
}
