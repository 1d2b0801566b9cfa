//! Ordinary mess reads like the clean file, and the notes count what was dropped.

use crate::writers::{gzip, utf16};
use crate::{check, lines, note, read, rows};

const CARTS: [&[&str]; 4] = [
    &["crème", "whole milk"],
    &["12\" pizza", "eggs", "whole milk"],
    &["eggs"],
    &["crème", "eggs", "whole milk"],
];

fn carts() -> Vec<&'static [&'static str]> {
    CARTS.repeat(3)
}

/// The carts in each layout.
fn clean_files() -> [String; 4] {
    let (carts, names) = (carts(), ["12\" pizza", "crème", "eggs", "whole milk"]);
    let order = |n: usize| {
        carts[n].iter().map(|item| format!("{},{item},2", 1001 + n)).collect::<Vec<_>>().join("\n")
    };
    let marks = |n: usize| names.map(|name| if carts[n].contains(&name) { "1" } else { "0" }).join(",");
    [
        lines(12, |n| carts[n].join(",")),
        format!("order_id,item,quantity\n{}", lines(12, order)),
        format!("{}\n{}", names.join(","), lines(12, marks)),
        format!("id,items\n{}", lines(12, |n| format!("{},{}", 1001 + n, carts[n].join("|")))),
    ]
}

#[test]
fn every_layout_survives_every_way_of_saving() {
    fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> Vec<u8> {
        text.lines().enumerate().map(|(n, line)| change(n, line) + "\n").collect::<String>().into()
    }
    fn quoted(line: &str, separator: &str) -> String {
        line.split(',')
            .map(|cell| format!("\"{}\"", cell.replace('"', "\"\"")))
            .collect::<Vec<_>>()
            .join(separator)
    }
    type Save = fn(&str) -> Vec<u8>;
    let ways: [(&str, Save); 21] = [
        ("clean", |text| text.into()),
        ("crlf", |text| text.replace('\n', "\r\n").into()),
        ("cr", |text| text.replace('\n', "\r").into()),
        ("mixed line ends", |text| text.replacen('\n', "\r\n", 5).into()),
        ("no final line end", |text| text.trim_end().into()),
        ("blank lines", |text| format!("\n{}\n,,\n", text.replacen('\n', "\n \n", 3)).into()),
        ("semicolons", |text| text.replace(',', ";").into()),
        ("tabs", |text| text.replace(',', "\t").into()),
        ("padded", |text| text.replace(',', " , ").into()),
        ("trailing separators", |text| each_line(text, |_, line| format!("{line},"))),
        ("an empty first column", |text| each_line(text, |_, line| format!(",{line}"))),
        ("quoted", |text| each_line(text, |_, line| quoted(line, ","))),
        ("quoted and padded", |text| each_line(text, |_, line| quoted(line, ", "))),
        ("decomposed", |text| text.replacen('è', "e\u{300}", 2).replacen("whole ", "whole\u{a0}", 1).into()),
        ("byte-order mark", |text| format!("\u{feff}{text}").into()),
        ("utf-16", utf16),
        ("sep line", |text| format!("sep=;\r\n{}", text.replace(',', ";")).into()),
        ("title", |text| format!("Sales export, March\n\n{text}").into()),
        ("comments", |text| format!("# exported today\n# by the till\n{text}").into()),
        ("gzip", |text| gzip(text.as_bytes())),
        ("zstd", |text| zstd::encode_all(text.as_bytes(), 1).unwrap()),
    ];
    let mut failures = Vec::new();
    for (file, (way, save)) in clean_files().iter().flat_map(|file| ways.map(|way| (file, way))) {
        if !read(save(file), "").is_ok_and(|reading| rows(&reading.dataset) == carts()) {
            failures.push(format!("{way}: {file:.20}"));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn order_lines_from_spreadsheets_and_pandas() {
    let both = "1:jam+tea / 2:tea";
    check(&[
        ("Report\nPeriod:,March\norder,item,qty\n1,tea,1\n1,jam,1\n2,tea,1\nTotal,,3\n", "", both),
        (",order,item\n0,1.0,tea\n1,1,jam\n2,2.0,tea\n", "", both),
        ("order,item\n1,tea\n1,jam\n\u{feff}order,item\n2,tea\n", "", both),
        (
            "ORDER ID ,Item,QTY\n1,tea,\"1,200\"\n1,jam,2 kg\n2,tea,\n2,a,(1)\n2,b,1-\n2,c,−1\n2,d,0.00\n",
            "",
            both,
        ),
        ("junk\"\n\"junk\norder,item\n1,tea\n1,jam\n2,tea\n", "skip_rows=2", both),
        ("\r\"\n\"\norder,item\n1,tea\n1,jam\n2,tea\n", "", both),
        ("order,item\n1,Tea\n1,JAM\n2,tea\n", "fold_case=true", both),
        ("order,item\n1,NULL\n1,-\n", "missing=-", "1:NULL"),
        ("order,item\n1,\"two\nlines\"\n", "", "1:two\nlines"),
        (
            "a,b,item\nx|y,z,tea\nx,y|z,jam\n",
            "transaction_column=A&transaction_column=B",
            "x\\|y|z:tea / x|y\\|z:jam",
        ),
    ]);
    check(&[(b"order,item\n1,cr\xe8me\n", "encoding=latin1", "1:crème")]);
}

#[test]
fn notes_count_what_was_dropped_and_merged() {
    let data =
        "order,item,qty,store\n1,tea,1,N\n1,tea ,1,S\n1,Tea,1,N\n2,jam,-1,N\n2,jam,0,N\n,jam,1,N\n3,?,1,N\n";
    let reading = read(data, "ignore_column=store").unwrap();
    assert_eq!(rows(&reading.dataset), [["Tea", "tea"]]);
    for (code, count) in [
        ("returns_dropped", 2),
        ("rows_without_id", 1),
        ("rows_without_item", 1),
        ("repeats_merged", 1),
        ("names_cleaned", 1),
        ("case_variants", 1),
    ] {
        assert!(note(&reading, code).contains(&format!(": {count}.")), "{code}");
    }
}

#[test]
fn numbers_are_binned() {
    let bins = |values: &dyn Fn(usize) -> String, query: &str| {
        let dataset =
            read(format!("x;y\n{}", lines(100, |n| values(n * 37 % 100) + ";k")), query).unwrap().dataset;
        let bins = dataset
            .names
            .iter()
            .zip(dataset.counts.iter())
            .filter_map(|(name, count)| Some(format!("{}:{count}", name.strip_prefix("x=")?)));
        bins.collect::<Vec<_>>().join(" ")
    };
    let plain = |n: usize| n.to_string();
    assert_eq!(bins(&plain, ""), "[0,25):25 [25,50):25 [50,75):25 [75,99]:25");
    assert_eq!(bins(&plain, "bins=X:20,30"), "(-inf,20):20 [20,30):10 [30,inf):70");
    assert_eq!(bins(&plain, "bins=0").split(' ').count(), 100);
    assert_eq!(bins(&|n| format!("{n},5"), "bins=2"), "[0.5,50.5):50 [50.5,99.5]:50");
    assert_eq!(bins(&|n| (n % 10).to_string(), "").split(' ').count(), 10);
    assert_eq!(bins(&|n| n.saturating_sub(69).to_string(), ""), "0:70 [1,11):10 [11,21):10 [21,30]:10");
    assert_eq!(
        bins(&|n| if n < 20 { "n/a".to_owned() } else { n.to_string() }, "bins=2"),
        "[20,60):40 [60,99]:40 n/a:20"
    );
}
