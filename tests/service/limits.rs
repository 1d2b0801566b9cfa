use crate::common::{Server, until};
use crate::{ENDLESS_SEARCH, SMALL, endless};
use serde_json::json;
use std::io::{Read, Write, read_to_string};
use std::net::TcpStream;

const RUNNING: &str = r#"basketry_pool_running{lane="request"}"#;
const QUEUED: &str = r#"basketry_pool_queued{lane="request"}"#;

#[test]
fn equal_requests_share_a_search_that_stops_with_its_last_client() {
    let server = Server::start(&["--time-limit", "1000"]);
    server.upload("endless", endless());
    let [first, second] = [(); 2].map(|()| server.begin(&format!("GET {ENDLESS_SEARCH}"), ""));
    until(|| server.metric(r#"basketry_cache_misses_total{cache="answers"}"#) == 2.0);
    until(|| server.metric(RUNNING) == 1.0);
    // The service closes its side when it has noticed.
    first.shutdown(std::net::Shutdown::Write).unwrap();
    assert_eq!(read_to_string(first).unwrap(), "");
    assert_eq!(server.metric(RUNNING), 1.0);
    drop(second);
    until(|| server.metric(RUNNING) == 0.0);
}

#[test]
fn a_small_request_passes_when_big_ones_fill_every_slot() {
    let server = Server::start(&["--threads", "1", "--time-limit", "1000"]);
    server.upload("endless", endless());
    let big = |length: usize| server.begin(&format!("GET {ENDLESS_SEARCH}&max_length={}", 90 + length), "");
    let _clients: Vec<_> = (0..18).map(big).collect();
    until(|| (server.metric(RUNNING), server.metric(QUEUED)) == (16.0, 2.0));
    assert_eq!(server.rows(&format!("{}/rules?min_count=1", server.upload("small", SMALL))).len(), 2);
    assert_eq!(server.metric(RUNNING), 16.0);
}

#[test]
fn a_search_that_runs_out_of_time_says_so() {
    let server = Server::start(&["--time-limit", "0.05"]);
    server.upload("endless", endless());
    server.get(ENDLESS_SEARCH).problem(422, "time_limit");
}

#[test]
fn an_upload_over_the_limit_is_refused_whether_or_not_its_length_is_declared() {
    let server = Server::start(&["--max-upload", "1KiB"]);
    let mut declared = server.begin("POST /v1/datasets", "Content-Length: 1025\r\n");
    let mut chunked = server.begin("POST /v1/datasets", "Transfer-Encoding: chunked\r\n");
    write!(chunked, "401\r\n{}\r\n", "x".repeat(0x401)).unwrap();
    assert_eq!([status_line(&mut declared), status_line(&mut chunked)], ["HTTP/1.1 413"; 2]);
    // A client that sends everything before it reads still gets to see the answer.
    server.post("/v1/datasets", "p,q\n".repeat(4 << 20)).problem(413, "too_large");
    server.post("/v1/datasets", "p,q\n".repeat(256)).json(201);
}

#[test]
fn idle_datasets_make_room_and_come_back() {
    let server = Server::start(&["--memory-limit", "24MiB", "--threads", "1"]);
    let data = "1 2 3 4 5 6 7 8 9\n".repeat(50_000);
    let datasets: Vec<_> = (0..16).map(|number| server.upload(&format!("d{number}"), &data)).collect();
    assert!(server.metric("basketry_datasets_loaded") < 16.0);
    for dataset in &datasets {
        assert_eq!(server.rows(&format!("{dataset}/itemsets?kind=closed&min_count=1"))[0]["count"], 50_000);
    }
    server.post("/v1/datasets", data.repeat(16)).problem(413, "too_large");
    datasets.iter().for_each(|dataset| assert_eq!(server.delete(dataset).status, 204));
    until(|| server.metric("basketry_memory_reserved_bytes") == 0.0);
}

#[test]
fn clients_that_stall_are_dropped() {
    let mut server = Server::start(&[]);
    let dataset = server.upload("wide", json!([(0..24).collect::<Vec<_>>()]).to_string());
    server.restart_with(|command| _ = command.args(["--client-timeout", "0.5"]));

    let silent = TcpStream::connect(&server.address).unwrap();
    let no_body = server.begin("POST /v1/datasets", "Content-Length: 9\r\n");
    let mut not_reading = server.begin(&format!("GET {dataset}/itemsets?min_count=1&format=ndjson"), "");
    assert_eq!(status_line(&mut not_reading), "HTTP/1.1 200");

    assert!(!read_to_string(silent).unwrap().contains("200"));
    assert!(read_to_string(no_body).unwrap().contains("nothing came for 500ms"));
    // The stream holds the dataset for as long as it lives.
    until(|| server.try_call("DELETE", &dataset, &[], b"").is_ok());
    until(|| server.metric("basketry_memory_reserved_bytes") == 0.0);
    assert!(
        !read_to_string(not_reading).unwrap().ends_with("0\r\n\r\n"),
        "a broken stream must not look whole"
    );
}

fn status_line(client: &mut TcpStream) -> String {
    read_to_string(client.take(12)).unwrap()
}
