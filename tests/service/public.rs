//! `--public-dataset`.

use crate::common::Server;
use crate::spec::operations;
use serde_json::{Value, json};

const KEY: [(&str, &str); 1] = [("authorization", "Bearer secret")];
const PUBLIC: &str = "/v1/datasets/shop/recommendations";

fn shop() -> Server {
    let server = Server::start(&["--api-key", "secret", "--public-dataset", "shop,absent"]);
    for id in ["shop", "shop2", "Shop"] {
        let baskets = r#"[["tea", "jam"], ["tea", "jam"], ["tea", "milk"], ["bread"]]"#;
        server.call("PUT", &format!("/v1/datasets/{id}"), &KEY, baskets).json(201);
    }
    server
}

#[test]
fn a_visitor_gets_only_items_and_scores_whatever_was_asked_before() {
    let (server, path) = (shop(), format!("{PUBLIC}?item=jam&item=tee&limit=20"));
    let full = server.call("GET", &path, &KEY, "");
    assert_eq!(full.json(200)["unknown_items"], json!(["tee"]));
    assert_eq!(full.header("cache-control"), "private");
    let rows = full.json(200)["data"].as_array().unwrap().clone();
    let rows: Vec<Value> =
        rows.iter().map(|row| json!({"item": row["item"], "score": row["score"]})).collect();
    assert_eq!(rows.len(), 3);

    let public = server.get(&path);
    assert_eq!(public.json(200), json!({"data": rows}));
    assert_eq!(public.header("vary"), "authorization");
    assert_eq!(server.call("HEAD", &path, &[], "").header("content-length"), public.text.len().to_string());
    assert_eq!(server.call("GET", &path, &KEY, "").text, full.text);
}

#[test]
fn everything_else_needs_a_key() {
    let server = shop();
    for (method, path, _) in operations(&server) {
        let path = path.replace("{id}", "shop").replace("{part}", "p");
        if !["/health", PUBLIC].contains(&&*path) {
            server.call(&method, &path, &[], "").problem(401, "unauthorized");
        }
    }
    let queries = ["limit=21", "limit=0", "limit=1&limit=99", "exclude=tee", "%77here=tea", "version=1", "x"];
    let ids = ["shop2", "Shop", "%73hop", "shop/", "shop%2F..%2Fshop2", "shop2/../shop", "shop/items?"];
    let paths = ids.map(|id| format!("/v1/datasets/{id}/recommendations"));
    for path in queries.map(|query| format!("{PUBLIC}?{query}")).iter().chain(&paths) {
        server.get(path).problem(401, "unauthorized");
        assert_eq!(server.call("HEAD", path, &[], "").status, 401, "{path}");
    }
    server.post(PUBLIC, "").problem(401, "unauthorized");
    server.call("GET", PUBLIC, &[("authorization", "Bearer wrong")], "").problem(401, "unauthorized");
}

#[test]
fn the_cause_of_a_failure_goes_to_the_log_and_not_to_the_visitor() {
    let mut server = shop();
    server.dataset_files().iter().for_each(|file| std::fs::write(file, "not what was written").unwrap());
    server.restart();
    let damaged = server.get(PUBLIC).problem(500, "internal");
    assert_eq!(damaged, server.get("/v1/datasets/absent/recommendations").problem(404, "not_found"));
    crate::common::until(|| server.log().contains("checksum"));
}
