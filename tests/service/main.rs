//! The service as its users see it: the built program, through HTTP.

#[path = "../common/mod.rs"]
mod common;

mod access;
mod base_path;
mod content_types;
mod datasets;
mod durability;
// Only a debug build has failpoints.
#[cfg(debug_assertions)]
mod failures;
mod jobs;
mod limits;
mod operations;
mod public;
mod sharing;
#[cfg(target_os = "linux")]
mod soak;
mod spec;

use serde_json::{Value, json};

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
