//! A start on a folder whose catalog and files are not from the same moment.

use crate::common::Server;
use crate::{SMALL, items};
use std::fs;
use std::path::PathBuf;

const NEW: &str = r#"[["new"]]"#;

/// Kills the service, and returns its catalog without SQLite's log.
fn copy_catalog(server: &mut Server) -> Vec<u8> {
    server.kill();
    fs::read(server.folder().join("catalog.sqlite")).unwrap()
}

fn start_with_catalog(server: &mut Server, catalog: &[u8]) {
    server.kill();
    fs::remove_file(server.folder().join("catalog.sqlite-wal")).unwrap();
    fs::write(server.folder().join("catalog.sqlite"), catalog).unwrap();
    server.restart();
}

fn set_aside(server: &Server) -> Vec<PathBuf> {
    let entries = server.folder().join("set-aside").read_dir().into_iter().flatten();
    entries.map(|entry| entry.unwrap().path()).collect()
}

/// A service whose catalog is from before `a` was replaced and `b` uploaded, and the catalog that it lost.
fn with_older_catalog() -> (Server, Vec<u8>) {
    let mut server = Server::start(&[]);
    server.upload("a", SMALL);
    let older = copy_catalog(&mut server);
    server.restart();
    server.put("/v1/datasets/a", NEW).json(200);
    server.upload("b", NEW);
    let newer = copy_catalog(&mut server);
    start_with_catalog(&mut server, &older);
    (server, newer)
}

#[test]
fn losing_the_log_of_the_catalog_loses_no_dataset() {
    let mut server = Server::start(&[]);
    let (kept, deleted) = (server.upload("kept", SMALL), server.upload("deleted", SMALL));
    server.put(&kept, NEW).json(200);
    server.delete(&deleted);
    let catalog = copy_catalog(&mut server);
    start_with_catalog(&mut server, &catalog);
    assert_eq!(items(&server, &kept), ["new"]);
    server.get(&deleted).problem(404, "not_found");
}

#[test]
fn files_that_an_older_catalog_lacks_are_set_aside_until_theirs_is_back() {
    let (mut server, newer) = with_older_catalog();
    server.restart();
    let (files, log) = (set_aside(&server), server.log());
    assert_eq!(files.len(), 2);
    assert!(files.iter().all(|file| log.contains(file.to_str().unwrap())), "{log}");
    assert!(log.contains("is missing"), "{log}");
    server.get("/v1/datasets/a/items").problem(500, "internal");

    start_with_catalog(&mut server, &newer);
    assert_eq!([items(&server, "/v1/datasets/a"), items(&server, "/v1/datasets/b")], [["new"]; 2]);
    assert!(set_aside(&server).is_empty());
}

/// The steps of docs/operations.md.
#[test]
fn a_file_that_was_set_aside_can_be_read_without_its_catalog() {
    let (mut server, _) = with_older_catalog();
    let version = server.put("/v1/datasets/rescue", r#"[["x"]]"#).json(201)["version"].clone();
    server.kill();
    fs::copy(&set_aside(&server)[0], server.folder().join(format!("datasets/{version}.dataset"))).unwrap();
    server.restart();
    assert_eq!(server.rows("/v1/datasets/rescue/transactions")[0]["items"][0], "new");
}

#[test]
fn a_start_leaves_alone_what_is_not_its_own() {
    let mut server = Server::start(&[]);
    for name in ["notes.dataset", "1.dataset.bak", "007.draft"] {
        fs::write(server.folder().join("datasets").join(name), "mine").unwrap();
    }
    server.restart();
    assert_eq!(server.dataset_files().len(), 3);
}
