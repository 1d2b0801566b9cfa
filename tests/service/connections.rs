//! Crowds of connections, and clients that are refused before they have sent everything.

use crate::SMALL;
use crate::common::{Server, until};
use rlimit::Resource;
use serde_json::json;
use std::io::{Read, Write, read_to_string};
use std::net::TcpStream;

/// Connections that send nothing, half a head, or one request and then nothing.
fn idle_crowd(server: &Server, size: usize) -> Vec<TcpStream> {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let openings = ["", "GET /health HTTP/1.1\r\nHo", "GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n"];
    let open = |opening: &&str| {
        let mut stream = TcpStream::connect(&server.address).unwrap();
        stream.write_all(opening.as_bytes()).unwrap();
        stream
    };
    openings.iter().cycle().take(size).map(open).collect()
}

fn assert_serves(server: &Server) {
    server.get("/health").json(200);
    assert_eq!(server.rows(&format!("{}/rules?min_count=1", server.upload("small", SMALL))).len(), 2);
}

#[test]
fn idle_connections_make_way_within_the_memory_limit_and_busy_ones_stay() {
    let server = Server::start(&["--memory-limit", "64MiB", "--client-timeout", "1000", "--threads", "1"]);
    // This page is more than the sockets can hold, so its end waits in the service.
    let dataset = server.upload("long", json!(vec![["x".repeat(700)]; 10_000]).to_string());
    let mut reading =
        server.begin(&format!("GET {dataset}/transactions?limit=10000"), "Connection: close\r\n");
    let headers = format!("Expect: 100-continue\r\nConnection: close\r\nContent-Length: {}\r\n", SMALL.len());
    let mut uploading = server.begin("PUT /v1/datasets/slow", &headers);
    reading.read_exact(&mut [0]).unwrap();
    uploading.read_exact(&mut [0]).unwrap();

    let crowd = idle_crowd(&server, 2000);
    assert_serves(&server);
    uploading.write_all(SMALL.as_bytes()).unwrap();
    assert!(read_to_string(uploading).unwrap().contains("HTTP/1.1 201"));
    assert!(read_to_string(reading).unwrap().ends_with(r#""next":null}"#));
    assert!(server.memory("VmHWM") < 128 << 20);

    drop(crowd);
    for id in ["long", "slow", "small"] {
        server.delete(&format!("/v1/datasets/{id}"));
    }
    until(|| server.metric("basketry_memory_reserved_bytes") == 0.0);
}

#[test]
fn idle_connections_leave_descriptors_for_uploads() {
    let server = Server::start(&["--client-timeout", "1000"]);
    rlimit::prlimit(server.pid() as i32, Resource::NOFILE, Some((128, 128)), None).unwrap();
    let _crowd = idle_crowd(&server, 500);
    assert_serves(&server);
}

#[test]
fn a_client_that_sends_a_large_body_slowly_before_it_reads_sees_its_refusal() {
    let server = Server::start(&["--api-key", "secret", "--max-upload", "1MiB"]);
    let (piece, key) = (vec![b'x'; 1 << 20], "Authorization: Bearer secret\r\n");
    std::thread::scope(|scope| {
        for (query, key, status) in [("", "", "401"), ("", key, "413"), ("?colour=red", key, "400")] {
            let headers = format!("{key}Content-Length: {}\r\n", 64 * piece.len());
            let (mut client, piece) = (server.begin(&format!("POST /v1/datasets{query}"), &headers), &piece);
            scope.spawn(move || {
                for _ in 0..64 {
                    client.write_all(piece).unwrap();
                    std::thread::sleep(std::time::Duration::from_millis(50));
                }
                assert!(read_to_string(client).unwrap().starts_with(&format!("HTTP/1.1 {status}")));
            });
        }
    });
}
