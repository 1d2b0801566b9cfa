//! Flags and the variables that stand for them.

use crate::common::{PROGRAM, Server, serve};
use std::process::Command;

#[test]
fn an_origin_may_name_its_default_port() {
    let server =
        Server::start(&["--cors-origin", "https://a.example:443/,http://b.example:80,https://c.example:80"]);
    let status = |origin| server.call("GET", "/v1/datasets", &[("origin", origin)], "").status;
    assert_eq!(["https://a.example", "http://b.example", "https://c.example:80"].map(status), [200; 3]);
    assert_eq!(["http://a.example", "https://a.example:8443", "https://c.example"].map(status), [403; 3]);
}

#[test]
fn a_size_that_nothing_fits_in_is_refused_by_name() {
    // A file is no data folder, so the service could not start even if it took the size.
    let file = tempfile::NamedTempFile::new().unwrap();
    for [flag, size] in [["--memory-limit", "512"], ["--memory-limit", "0"], ["--max-upload", "100"]] {
        let message =
            String::from_utf8(serve(file.path()).args([flag, size]).output().unwrap().stderr).unwrap();
        assert!(message.contains(flag) && message.contains("too small"), "{message}");
    }
}

#[test]
fn an_empty_variable_is_unset_except_for_the_api_key() {
    let help =
        String::from_utf8(Command::new(PROGRAM).args(["serve", "--help"]).output().unwrap().stdout).unwrap();
    let names = help
        .split(|c: char| !c.is_ascii_uppercase() && c != '_')
        .filter(|word| word.starts_with("BASKETRY_"));
    // The test needs its own port and folder.
    let needed = ["BASKETRY_API_KEY", "BASKETRY_LISTEN", "BASKETRY_DATA_DIR"];
    let empty: Vec<_> = names.filter(|name| !needed.contains(name)).map(|name| (name, "")).collect();
    assert!(empty.len() > 10);

    let mut server = Server::start(&[]);
    server.restart_with(|command| _ = command.envs(empty.clone()));
    server.get("/v1/datasets").json(200);
    let mine = ["mine", "examples/groceries.csv", "--count", "--min-support", "0.1"];
    assert!(Command::new(PROGRAM).args(mine).envs(empty).output().unwrap().status.success());
    let refused = serve(server.folder()).env("BASKETRY_API_KEY", "").output().unwrap();
    assert!(String::from_utf8(refused.stderr).unwrap().contains("not empty"));
}

#[test]
fn a_packed_file_is_unpacked_in_the_data_folder() {
    let mut server = Server::start(&[]);
    server.restart_with(|command| _ = command.env("TMPDIR", "/no/such/folder"));
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packed, &crate::workbook()).unwrap();
    server.upload("d&layout=baskets&header=false", packed.finish().unwrap());
}
