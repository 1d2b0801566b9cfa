//! Each step of a write, broken in each way.

use crate::common::Server;
use crate::{SMALL, carts, items};
use serde_json::json;

const OLD: [&str; 2] = ["p", "q"];
const NEW: &str = r#"[["new"]]"#;
const DATASET: &str = "/v1/datasets/d";
/// In order. The dataset is replaced between the last of these and `committed`.
const STEPS_BEFORE_COMMIT: [&str; 6] = ["spool", "create", "sync-folder", "write", "sync", "commit"];

/// A service that holds the old dataset, and fails the first time that it reaches `step`.
fn failing(step: &str, how: &str) -> Server {
    let mut server = Server::start(&[]);
    server.upload("d", SMALL);
    server.restart_with(|command| _ = command.env("BASKETRY_FAILPOINT", format!("{step}:{how}")));
    server
}

#[track_caller]
fn assert_restart_finds(server: &mut Server, expected: &[&str], step: &str) {
    server.restart();
    assert_eq!(items(server, DATASET), expected, "{step}");
    assert_eq!(server.dataset_files().len(), 1, "{step}");
    assert!(!server.folder().join("set-aside").exists(), "{step}");
}

#[test]
fn a_full_disk_changes_nothing_and_leaves_nothing() {
    for step in STEPS_BEFORE_COMMIT {
        let server = failing(step, "full");
        server.put(DATASET, NEW).problem(507, "storage_full");
        assert_eq!(items(&server, DATASET), OLD, "{step}");
        assert_eq!(server.dataset_files().len(), 1, "{step}");
        server.put(DATASET, NEW).json(200);
    }
}

#[test]
fn an_error_or_a_panic_fails_only_its_own_request() {
    for (step, how) in STEPS_BEFORE_COMMIT.into_iter().flat_map(|step| [(step, "error"), (step, "panic")]) {
        let mut server = failing(step, how);
        server.put(DATASET, NEW).problem(500, "internal");
        assert_eq!(items(&server, DATASET), OLD, "{step}");
        server.upload("other", NEW);
        assert_eq!(server.delete("/v1/datasets/other").status, 204);
        assert_restart_finds(&mut server, &OLD, step);
    }
}

#[test]
fn a_crash_leaves_the_old_or_the_new() {
    let before = STEPS_BEFORE_COMMIT.map(|step| (step, &OLD[..]));
    for (step, expected) in
        before.into_iter().chain(["committed", "rename", "remove"].map(|step| (step, &["new"][..])))
    {
        let mut server = failing(step, "crash");
        assert!(server.try_call("PUT", DATASET, &[], NEW.as_bytes()).is_err(), "{step}");
        assert_restart_finds(&mut server, expected, step);
    }
}

#[test]
fn a_commit_that_only_seemed_to_fail_keeps_its_file() {
    for (step, how) in [("committed", "error"), ("rename", "error"), ("rename", "full")] {
        let mut server = failing(step, how);
        server.put(DATASET, NEW).problem(500, "internal");
        assert_restart_finds(&mut server, &["new"], step);
    }
}

#[test]
fn a_file_that_cannot_be_removed_goes_at_the_next_start() {
    let mut server = failing("remove", "error");
    server.put(DATASET, NEW).json(200);
    assert_eq!(server.dataset_files().len(), 2);
    assert_restart_finds(&mut server, &["new"], "remove");
    assert!(server.log().contains("removed the file of a replaced or deleted dataset"));
}

#[test]
fn a_full_disk_still_takes_a_delete_but_no_new_job() {
    let server = failing("commit", "full");
    assert_eq!(server.delete(DATASET).status, 204);
    assert!(server.dataset_files().is_empty());

    let server = failing("commit", "full");
    server.post("/v1/jobs", json!({"dataset": "d"}).to_string()).problem(507, "storage_full");
    assert!(server.rows("/v1/jobs").is_empty());
}

/// Each change of parts or products, and the transactions and the number of files that it leaves.
const CHANGES: [(&str, &str, &str, &str, usize); 5] = [
    ("PUT", "parts/c", r#"[["c"]]"#, "1: A, 2: b, 3: c", 4),
    ("PUT", "parts/b", r#"[["c"]]"#, "1: A, 2: c", 3),
    ("DELETE", "parts/b", "", "1: A", 2),
    ("PUT", "products?name_column=title", "key,title\nb,B\n", "1: a, 2: B", 3),
    ("DELETE", "products", "", "1: a, 2: b", 2),
];
const UNCHANGED: (&str, usize) = ("1: A, 2: b", 3);

/// A service that holds two parts and a table of products, and fails the first time that it reaches `step`.
fn failing_with_parts(step: &str, how: &str) -> Server {
    let mut server = Server::start(&[]);
    server.upload("d", r#"[["a"]]"#);
    server.put(&format!("{DATASET}/parts/b"), r#"[["b"]]"#).json(201);
    server.put(&format!("{DATASET}/products?name_column=title"), "key,title\na,A\n").json(200);
    server.restart_with(|command| _ = command.env("BASKETRY_FAILPOINT", format!("{step}:{how}")));
    server
}

#[track_caller]
fn assert_holds(server: &Server, (expected, files): (&str, usize), case: &str) {
    let found = carts(server, DATASET);
    assert_eq!((&*found.join(", "), server.dataset_files().len()), (expected, files), "{case}");
    assert_eq!(server.get(DATASET).json(200)["transactions"], found.len(), "{case}");
    assert!(!server.folder().join("set-aside").exists(), "{case}");
}

#[test]
fn a_change_of_parts_or_products_is_whole_or_absent_whichever_step_fails() {
    for (method, path, body, changed, files) in CHANGES {
        let before: &[&str] = if method == "PUT" { &STEPS_BEFORE_COMMIT } else { &["commit"] };
        let after = [("committed", true), ("rename", method == "PUT"), ("remove", files <= UNCHANGED.1)];
        let after = after.into_iter().filter(|(_, is_reached)| *is_reached).map(|(step, _)| (step, "crash"));
        let failures = before.iter().flat_map(|&step| ["full", "error", "crash"].map(|how| (step, how)));
        for (step, how) in failures.chain(after) {
            let (mut server, case) = (failing_with_parts(step, how), format!("{method} {path} {step} {how}"));
            let answer = server.try_call(method, &format!("{DATASET}/{path}"), &[], body.as_bytes());
            let status = match how {
                "full" if method == "DELETE" => Some(204),
                "full" => Some(507),
                "error" => Some(500),
                _ => None,
            };
            assert_eq!(answer.ok().map(|answer| answer.status), status, "{case}");
            let expected =
                if status == Some(204) || !before.contains(&step) { (changed, files) } else { UNCHANGED };
            if how == "full" {
                assert_holds(&server, expected, &case);
            }
            server.restart();
            assert_holds(&server, expected, &case);
        }
    }
}

#[test]
fn the_change_after_a_commit_that_seemed_to_fail_starts_from_what_was_served() {
    for (method, path, body, ..) in CHANGES {
        let mut server = failing_with_parts("committed", "error");
        server.call(method, &format!("{DATASET}/{path}"), &[], body).problem(500, "internal");
        server.put(&format!("{DATASET}/parts/z"), r#"[["z"]]"#).json(201);
        server.restart();
        assert_holds(&server, ("1: A, 2: b, 3: z", 4), path);
    }
}
