//! An equal job and `GET` wait for one search.

use crate::common::{Server, until};
use crate::{endless, endless_job};
use serde_json::json;
use std::io::read_to_string;
use std::net::TcpStream;

const SEARCH: &str = "/v1/datasets/endless/itemsets?kind=maximal&min_count=2";

fn start(flags: &[&str]) -> Server {
    let server = Server::start(&[&["--threads", "1"], flags].concat());
    server.upload("endless", endless());
    server
}

fn ask(server: &Server, path: &str) -> TcpStream {
    server.begin(&format!("GET {path}"), "Connection: close\r\n")
}

/// The slots that requests and jobs hold.
fn slots(server: &Server) -> [f64; 2] {
    ["request", "job"].map(|lane| server.metric(&format!(r#"basketry_pool_running{{lane="{lane}"}}"#)))
}

fn is_running(server: &Server, job: &str) -> bool {
    server.get(job).json(200)["status"] == "running"
}

fn searches(server: &Server) -> f64 {
    server.metric("basketry_searches_total")
}

#[test]
fn a_job_takes_over_the_search_of_a_get_that_hangs_up() {
    let server = start(&["--time-limit", "1000"]);
    let client = ask(&server, SEARCH);
    until(|| searches(&server) == 1.0);
    let job = server.submit(endless_job());
    until(|| is_running(&server, &job));
    drop(client);
    until(|| slots(&server) == [0.0, 1.0]);
    assert!(is_running(&server, &job));
    assert_eq!(searches(&server), 1.0);
    server.post(&format!("{job}/cancel"), "").json(200);
    until(|| slots(&server) == [0.0, 0.0]);
}

#[test]
fn a_job_outlives_the_time_limit_of_a_get() {
    let server = start(&["--time-limit", "1"]);
    let job = server.submit(endless_job());
    until(|| is_running(&server, &job));
    assert!(server.get(SEARCH).problem(422, "time_limit").contains("1s"));
    assert!(is_running(&server, &job));
    assert_eq!(searches(&server), 1.0);
}

#[test]
fn a_get_outlives_a_job_that_is_canceled_or_out_of_time() {
    let server = start(&["--time-limit", "1000", "--job-time-limit", "0.2"]);
    let client = ask(&server, SEARCH);
    until(|| searches(&server) == 1.0);
    assert_eq!(server.ended(&server.submit(endless_job()))["error"]["code"], "time_limit");
    assert_eq!(server.delete(&server.submit(endless_job())).status, 204);
    until(|| slots(&server) == [1.0, 0.0]);
    assert_eq!(searches(&server), 1.0);
    drop(client);
    until(|| slots(&server) == [0.0, 0.0]);
}

#[test]
fn all_who_wait_get_the_results_of_one_search() {
    let server = start(&[]);
    let path = "/v1/datasets/endless/itemsets?kind=maximal&min_count=400";
    let clients = [1, 2].map(|limit| ask(&server, &format!("{path}&limit={limit}")));
    let job = server.submit(json!({"dataset": "endless", "kind": "maximal", "min_count": 400}));
    let total = server.ended(&job)["total"].as_u64().unwrap();
    for client in clients {
        assert!(read_to_string(client).unwrap().contains(&format!(r#""total":{total},"#)));
    }
    assert_eq!(searches(&server), 1.0);
}
