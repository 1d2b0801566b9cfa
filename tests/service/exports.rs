//! Whole results in other formats, from the routes and from the command line.

use crate::common::Server;
use serde_json::{Value, json};
use std::process::{Command, Output};

fn mine(flags: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_basketry"));
    command.args(["mine", "examples/groceries.csv"]).args(flags.split(' ')).output().unwrap()
}

fn lines(text: &[u8]) -> Vec<Value> {
    serde_json::Deserializer::from_slice(text).into_iter().map(Result::unwrap).collect()
}

#[test]
fn every_listing_streams_the_rows_of_its_pages() {
    let server = Server::start(&[]);
    let dataset = server.upload("shop", server.get("/example.csv").text);
    for route in ["items?", "transactions?", "insights?", "related?", "compare?a=weekday=Sat&min_count=50&"] {
        let path = format!("{dataset}/{route}");
        let (rows, stream) =
            (server.rows(&format!("{path}limit=500")), server.get(&format!("{path}format=ndjson")));
        assert!(!rows.is_empty() && lines(stream.text.as_bytes()) == rows, "{route}");
        let name = route.split('?').next().unwrap();
        assert_eq!(
            stream.header("content-disposition"),
            format!("attachment; filename=\"shop-{name}.ndjson\"")
        );
        assert_eq!(server.get(&format!("{path}format=csv")).text.lines().count(), rows.len() + 1);
        for (wrong, named) in [("format=csv&limit=5", "`limit`"), ("format=fimi", "`format`")] {
            assert!(server.get(&format!("{path}{wrong}")).problem(400, "invalid_parameter").contains(named));
        }
    }
}

#[test]
fn of_the_streams_only_a_workbook_needs_no_threshold() {
    let server = Server::start(&[]);
    let dataset = server.upload("shop", server.get("/example.csv").text);
    for route in ["rules?", "compare?a=weekday=Sat&"] {
        let workbook = server.get(&format!("{dataset}/{route}format=xlsx"));
        assert!(workbook.status == 200 && workbook.header("content-type").ends_with("spreadsheetml.sheet"));
        for format in ["ndjson", "csv", "parquet", "arrow"] {
            server.get(&format!("{dataset}/{route}format={format}")).problem(400, "invalid_parameter");
        }
    }
    let wide = server.upload("wide", json!([Vec::from_iter(0..21)]).to_string());
    server.get(&format!("{wide}/itemsets?min_count=1&format=xlsx")).problem(422, "too_many_results");
}

#[test]
fn the_command_line_lists_what_the_routes_do() {
    let server = Server::start(&[]);
    let dataset = server.upload("shop", server.get("/example.csv").text);
    for (kind, route) in [
        ("insights", "insights?"),
        ("related --per-item 2", "related?per_item=2&"),
        ("compare --a weekday=Sat --min-count 50", "compare?a=weekday=Sat&min_count=50&"),
        (
            "compare-itemsets --a weekday=Sat --min-count 50",
            "compare?kind=frequent&a=weekday=Sat&min_count=50&",
        ),
    ] {
        let rows = server.rows(&format!("{dataset}/{route}limit=500"));
        assert!(lines(&mine(&format!("--kind {kind} --format ndjson")).stdout) == rows, "{kind}");
        let table = String::from_utf8(mine(&format!("--kind {kind} --limit 2")).stdout).unwrap();
        assert!(table.lines().nth(4).unwrap().starts_with(&format!("2 of {} ", rows.len())), "{table}");
        assert!(mine(&format!("--kind {kind} --format parquet")).stdout.ends_with(b"PAR1"));
    }
    let refused = mine("--kind insights --min-lift 2");
    assert!(!refused.status.success() && String::from_utf8_lossy(&refused.stderr).contains("`min_lift`"));
}
