use crate::common::Server;
use crate::{SMALL, items};
use serde_json::{Value, json};
use std::io::Write;

const FORM: [(&str, &str); 1] = [("content-type", "multipart/form-data; boundary=edge")];

fn form(parts: &[(&str, &str)]) -> String {
    let part = |(name, text): &(&str, &str)| {
        format!("--edge\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{text}\r\n")
    };
    parts.iter().map(part).collect::<String>() + "--edge--\r\n"
}

#[test]
fn a_dataset_is_created_replaced_and_deleted() {
    let server = Server::start(&[]);
    let created = server.put("/v1/datasets/shop", SMALL).json(201);
    assert_eq!([&created["transactions"], &created["items"], &created["occurrences"]], [3, 2, 5]);
    assert_eq!(server.get("/v1/datasets/shop").json(200), created);
    server.post("/v1/datasets?id=shop", SMALL).problem(409, "already_exists");
    server.put("/v1/datasets/shop", r#"[["p", "#).problem(422, "unreadable_data");
    assert_eq!(items(&server, "/v1/datasets/shop"), ["p", "q"]);

    let replaced = server.put("/v1/datasets/shop", r#"[["r"]]"#).json(200);
    assert_ne!(replaced["version"], created["version"]);
    assert_eq!(items(&server, "/v1/datasets/shop"), ["r"]);
    assert_eq!(server.dataset_files().len(), 1);

    assert_eq!(server.delete("/v1/datasets/shop").status, 204);
    server.get("/v1/datasets/shop/items").problem(404, "not_found");
    server.delete("/v1/datasets/shop").problem(404, "not_found");
    assert_eq!(server.dataset_files().len(), 0);
}

#[test]
fn of_many_uploads_to_one_id_exactly_one_wins() {
    let server = &Server::start(&[]);
    let winners: Vec<String> = std::thread::scope(|scope| {
        let upload = |number: u32| {
            let status = server.post("/v1/datasets?id=d", json!([[number]]).to_string()).status;
            assert!([201, 409].contains(&status));
            (status == 201).then(|| number.to_string())
        };
        let clients: Vec<_> = (0..16).map(|number| scope.spawn(move || upload(number))).collect();
        clients.into_iter().filter_map(|client| client.join().unwrap()).collect()
    });
    assert_eq!(items(server, "/v1/datasets/d"), winners);
    assert_eq!(server.dataset_files().len(), 1);
}

#[test]
fn ids_are_plain_names() {
    let server = Server::start(&[]);
    for id in ["", "..%2Fup", ".hidden", "a%20b", "%C3%A9", &"x".repeat(65)] {
        let detail = server.post(&format!("/v1/datasets?id={id}"), SMALL).problem(400, "invalid_parameter");
        assert!(detail.contains("`id`"));
    }
    server.put("/v1/datasets/%FF", SMALL).problem(400, "invalid_parameter");
    server.upload(&"x".repeat(64), SMALL);
}

#[test]
fn a_dry_run_stores_nothing() {
    let server = Server::start(&[]);
    assert_eq!(server.post("/v1/datasets?id=d&dry_run=true", SMALL).json(200)["transactions"], 3);
    assert_eq!((server.rows("/v1/datasets").len(), server.dataset_files().len()), (0, 0));
}

#[test]
fn a_form_gives_its_file_part() {
    let server = Server::start(&[]);
    let send = |body: String| server.call("POST", "/v1/datasets", &FORM, body);
    let large = json!(vec![["bread", "butter"]; 200_000]).to_string();
    assert_eq!(send(form(&[("comment", "hello"), ("file", &large)])).json(201)["transactions"], 200_000);
    let refusals = [
        (form(&[("data", SMALL)]), "no part named `file`"),
        (form(&[("file", SMALL), ("file", SMALL)]), "more than one"),
        (form(&[("file", SMALL), ("layout", "table")]), "`layout`"),
        (form(&[("file", SMALL)]).replace("--edge--", ""), "malformed"),
        (large, "over 1 MiB"),
    ];
    for (body, cause) in refusals {
        let detail = send(body).problem(400, "invalid_parameter");
        assert!(detail.contains(cause), "{detail}");
    }
}

#[test]
fn a_body_that_is_cut_short_is_not_stored() {
    let server = Server::start(&[]);
    let mut client = server.begin("POST /v1/datasets?layout=baskets", "Content-Length: 100\r\n");
    client.write_all(b"p,q\np,r\n").unwrap();
    client.shutdown(std::net::Shutdown::Write).unwrap();
    assert!(!std::io::read_to_string(client).unwrap().contains("201"));
    assert!(server.rows("/v1/datasets").is_empty());
}

#[test]
fn lists_are_paged() {
    let server = Server::start(&[]);
    let _paths = ["c", "a", "b"].map(|id| server.upload(id, SMALL));
    let ids: Vec<Value> = server.rows("/v1/datasets?limit=2").iter().map(|row| row["id"].clone()).collect();
    assert_eq!(ids, ["a", "b", "c"]);
    assert_eq!(server.get("/v1/datasets?offset=9").json(200)["total"], 3);
}

#[test]
fn a_next_link_never_leads_into_another_upload() {
    let server = Server::start(&[]);
    let dataset = server.upload("d", SMALL);
    for route in ["items?", "transactions?", "itemsets?min_support=10%&", "rules?min_count=1&"] {
        let page = server.get(&format!("{dataset}/{route}limit=1")).json(200);
        let next = page["next"].as_str().unwrap();
        assert_eq!(server.get(next).json(200)["offset"], 1);
        server.put(&dataset, SMALL).json(200);
        server.get(next).problem(409, "stale_version");
    }
}

#[test]
fn a_stream_has_the_rows_of_the_pages() {
    let server = Server::start(&[]);
    let dataset = server
        .upload("d", json!([(0..15).map(|item| format!("item {item}")).collect::<Vec<_>>()]).to_string());
    let search = format!("{dataset}/itemsets?min_count=1&sort=length");
    let stream = server.get(&format!("{search}&format=ndjson"));
    assert_eq!(stream.header("content-disposition"), r#"attachment; filename="d-frequent.ndjson""#);
    assert!(stream.text.len() > 2 << 20, "it should take several chunks");
    let lines: Vec<Value> = stream.text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines.len() == (1 << 15) - 1 && lines == server.rows(&format!("{search}&limit=10000")));
    assert_eq!(server.metric(r#"basketry_cache_misses_total{cache="results"}"#), 1.0);
    assert_eq!(server.get(&format!("{dataset}/itemsets?min_count=2&format=ndjson")).text, "");
}
