use crate::SMALL;
use crate::common::{Server, serve};
use crate::spec::operations;

const FULL: [(&str, &str); 1] = [("authorization", "Bearer full-secret")];
const READ: [(&str, &str); 1] = [("authorization", "bearer read-secret")];
const PAGES: [&str; 6] = ["/health", "/", "/assets/icon.svg", "/docs", "/openapi.yaml", "/example.csv"];

/// The method and a path of every route in the spec but `/health`.
fn guarded_routes(server: &Server) -> Vec<(String, String)> {
    let routes = operations(server).into_iter().filter(|(_, path, _)| path != "/health");
    let routes: Vec<_> =
        routes.map(|(method, path, _)| (method, path.replace("{id}", "d").replace("{part}", "p"))).collect();
    assert!(routes.len() >= 20);
    routes
}

#[test]
fn every_route_needs_a_key_and_the_read_key_only_reads() {
    let server =
        Server::start(&["--api-key", "full-secret", "--read-key", "read-secret", "--log-level", "trace"]);
    for (method, path) in guarded_routes(&server) {
        let refused = server.call(&method, &path, &[], "");
        refused.problem(401, "unauthorized");
        assert_eq!(refused.header("www-authenticate"), "Bearer");
        for wrong in
            ["Bearer full-secre", "Bearer full-secrets", "Bearer ", "Basic full-secret", "full-secret"]
        {
            server.call(&method, &path, &[("authorization", wrong)], "").problem(401, "unauthorized");
        }
        let (reading, writing) =
            (server.call(&method, &path, &READ, ""), server.call(&method, &path, &FULL, ""));
        assert!(![401, 403].contains(&writing.status), "{method} {path}");
        assert_eq!(reading.status, if method == "GET" { writing.status } else { 403 }, "{method} {path}");
    }
    PAGES.iter().for_each(|page| assert_eq!(server.get(page).status, 200, "{page}"));
    assert!(server.log().contains("401") && !server.log().contains("-secret"));
}

#[test]
fn every_route_refuses_other_sites_and_host_names() {
    let server = Server::start(&["--cors-origin", "https://shop.example"]);
    let strangers = [
        ("origin", "https://other.example"),
        ("origin", "https://shop.example.other.example"),
        ("origin", "http://127.0.0.1:1"),
        ("origin", "null"),
        ("sec-fetch-site", "cross-site"),
        ("sec-fetch-site", "same-site"),
        ("host", "other.example"),
        ("host", "localhost.other.example"),
    ];
    for (method, path) in guarded_routes(&server) {
        for (stranger, method) in strangers.into_iter().flat_map(|one| [(one, &*method), (one, "OPTIONS")]) {
            server.call(method, &path, &[stranger], "").problem(403, "forbidden");
        }
    }
}

#[test]
fn the_dashboard_and_listed_names_pass() {
    let server = Server::start(&["--allow-host", "baskets.example"]);
    let own = format!("http://{}", server.address);
    let friends: [&[(&str, &str)]; 6] = [
        &[("origin", &own)],
        &[("origin", "https://proxy.example"), ("sec-fetch-site", "same-origin")],
        &[("sec-fetch-site", "none")],
        &[("host", "LOCALHOST:9")],
        &[("host", "[::1]:9")],
        &[("host", "baskets.example:9")],
    ];
    for headers in friends {
        server.call("POST", "/v1/datasets", headers, SMALL).json(201);
    }
    // A link from another site may open the dashboard.
    assert_eq!(server.call("GET", "/", &[("sec-fetch-site", "cross-site")], "").status, 200);
}

#[test]
fn a_listed_site_can_ask_first_and_read_errors() {
    let server = Server::start(&["--cors-origin", "https://Shop.example/", "--api-key", "full-secret"]);
    let headers = [("origin", "https://shop.example"), ("sec-fetch-site", "cross-site")];
    for (method, status) in [("OPTIONS", 200), ("GET", 401)] {
        let answer = server.call(method, "/v1/datasets", &headers, "");
        assert_eq!((answer.status, answer.header("access-control-allow-origin")), (status, headers[0].1));
    }
}

#[test]
fn unsafe_settings_are_refused() {
    // A file is no data folder, so the service could not start even if it took the settings.
    let file = tempfile::NamedTempFile::new().unwrap();
    let settings: [(&[&str], &str); 8] = [
        (&["--public-dataset", "shop"], "needs a key"),
        (&["--api-key", "k", "--public-dataset", "*"], "a dataset's id"),
        (&["--base-path", "basketry"], "like /basketry"),
        (&["--base-path", "/a/../{b}"], "like /basketry"),
        (&["--listen", "0.0.0.0:0"], "--no-auth"),
        (&["--api-key", ""], "not empty"),
        (&["--api-key", "same", "--read-key", "same"], "the same"),
        (&["--cors-origin", "*"], "scheme and host"),
    ];
    for (flags, cause) in settings {
        let output = serve(file.path()).args(flags).output().unwrap();
        assert!(
            !output.status.success() && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{flags:?}"
        );
    }
}
