//! `--base-path`.

use crate::SMALL;
use crate::common::Server;
use serde_json::Value;

const BASE: &str = "/tools/basketry";

#[test]
fn routes_links_and_hints_are_all_under_the_prefix() {
    let server = Server::start(&["--base-path", "/tools/basketry/"]);
    let create = || server.post(&format!("{BASE}/v1/datasets?id=d"), SMALL);
    let dataset = create().header("location").to_owned();
    assert_eq!(dataset, format!("{BASE}/v1/datasets/d"));
    let job = server.post(&format!("{BASE}/v1/jobs"), r#"{"dataset": "d"}"#).header("location").to_owned();
    assert_eq!(server.ended(&job)["total"], 3);
    assert_eq!(server.rows(&format!("{job}/results?limit=1")).len(), 3);
    assert_eq!(server.rows(&format!("{dataset}/items?limit=1")).len(), 2);

    let too_long = server.post(&format!("{BASE}/v1/jobs"), " ".repeat(100_000));
    for refused in [create(), server.get(&format!("{dataset}2")), server.get("/health"), too_long] {
        let problem: Value = serde_json::from_str(&refused.text).unwrap();
        assert!(problem["hint"].as_str().unwrap().contains(&format!("{BASE}/")), "{problem}");
    }
    for outside in ["/", "/v1/datasets", "/tools", "/tools/basketryx/health"] {
        server.get(outside).problem(404, "not_found");
    }
    assert!(server.get(&format!("{BASE}/metrics")).text.contains(r#"route="/v1/datasets/{id}/items""#));
}

#[test]
fn pages_and_the_spec_name_the_prefix() {
    let server = Server::start(&["--base-path", BASE]);
    for page in ["", "/", "/docs"] {
        let html = server.get(&format!("{BASE}{page}")).text;
        let links: Vec<_> = html.split('"').filter(|text| text.starts_with('/')).collect();
        assert!(links.len() >= 4, "{html}");
        links.iter().for_each(|link| assert_eq!(server.get(link).status, 200, "{link}"));
    }
    let spec = format!("{BASE}/openapi.yaml");
    assert!(server.get(&format!("{BASE}/docs/swagger-initializer.js")).text.contains(&spec));
    assert_eq!(yaml_serde::from_str::<Value>(&server.get(&spec).text).unwrap()["servers"][0]["url"], BASE);
}

#[test]
fn the_guards_hold_under_the_prefix() {
    let server = Server::start(&["--base-path", BASE, "--api-key", "secret", "--public-dataset", "d"]);
    let dataset = format!("{BASE}/v1/datasets/d");
    server.call("PUT", &dataset, &[("authorization", "Bearer secret")], SMALL).json(201);
    server.get(&dataset).problem(401, "unauthorized");
    server.get(&format!("{dataset}/recommendations")).json(200);
    server.get(&format!("{BASE}/health")).json(200);
}
