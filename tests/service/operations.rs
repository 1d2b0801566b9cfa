use crate::common::{Server, until};
use crate::{SMALL, endless, endless_job, items};
use serde_json::Value;
use std::io::{Read, Write, read_to_string};

#[test]
fn what_no_handler_sees_is_a_problem_too() {
    let server = Server::start(&[]);
    for path in ["/v1/nothing", "/v1/datasets/", "/nothing", "/assets/../Cargo.toml", "/docs/nothing"] {
        server.get(path).problem(404, "not_found");
    }
    for (path, allowed) in [("/v1/datasets", "POST"), ("/health", "GET"), ("/", "GET")] {
        let refused = server.delete(path);
        refused.problem(405, "method_not_allowed");
        assert!(refused.header("allow").contains(allowed));
    }
}

#[test]
fn a_request_is_logged_under_its_id_and_counted_under_its_route() {
    let server = Server::start(&["--log-format", "json"]);
    let answer = server.call("GET", "/v1/datasets/d/items?search=private", &[("x-request-id", "mine-1")], "");
    assert_eq!(answer.header("x-request-id"), "mine-1");
    until(|| server.log().contains("mine-1"));
    let line: Value = serde_json::from_str(server.log().lines().last().unwrap()).unwrap();
    assert!(
        line["request_id"] == "mine-1" && line["status"] == 404 && line["path"] == "/v1/datasets/d/items"
    );
    assert!(!server.log().contains("private"));

    assert_eq!(
        server.call("GET", "/health", &[("x-request-id", "a b")], "").header("x-request-id").len(),
        16
    );
    let labels = r#"method="GET",route="/v1/datasets/{id}/items""#;
    assert_eq!(server.metric(&format!(r#"basketry_requests_total{{{labels},status="404"}}"#)), 1.0);
    assert_eq!(server.metric(&format!("basketry_request_duration_seconds_count{{{labels}}}")), 1.0);
}

#[test]
fn a_stop_finishes_requests_and_leaves_jobs_for_the_next_start() {
    let mut server = Server::start(&[]);
    server.upload("endless", endless());
    let job = server.submit(endless_job());
    let headers = format!("Expect: 100-continue\r\nContent-Length: {}\r\n", SMALL.len());
    let mut uploading = server.begin("PUT /v1/datasets/late", &headers);
    assert_eq!(read_to_string((&uploading).take(12)).unwrap(), "HTTP/1.1 100");

    server.ask_to_stop();
    until(|| server.log().contains("stopping"));
    uploading.write_all(SMALL.as_bytes()).unwrap();
    assert!(read_to_string(uploading).unwrap().contains("HTTP/1.1 201"));
    assert!(server.wait().success());

    server.restart();
    assert_eq!(items(&server, "/v1/datasets/late"), ["p", "q"]);
    until(|| server.get(&job).json(200)["status"] == "running");
}

#[test]
fn the_pages_carry_everything_that_they_load() {
    let server = Server::start(&[]);
    for path in ["/", "/docs"] {
        let page = server.get(path);
        assert!(page.header("content-security-policy").starts_with("default-src 'self'"));
        let links = ["src=\"", "href=\""].iter().flat_map(|attribute| page.text.split(attribute).skip(1));
        let files: Vec<_> =
            links.filter_map(|rest| rest.split('"').next()).filter(|link| link.contains('.')).collect();
        assert!(files.len() >= 2);
        files.iter().for_each(|file| assert_eq!(server.get(file).status, 200, "{file}"));
    }
    server.upload("example", server.get("/example.csv").text);
}

#[test]
fn every_metric_has_its_help() {
    let server = Server::start(&[]);
    server.get("/health");
    let metrics = server.get("/metrics").text;
    let names: Vec<_> =
        metrics.lines().filter_map(|line| line.strip_prefix("# TYPE ")?.split(' ').next()).collect();
    assert!(names.len() > 10);
    names.iter().for_each(|name| assert!(metrics.contains(&format!("# HELP {name} ")), "{name}"));
}
