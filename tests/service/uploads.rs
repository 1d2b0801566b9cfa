use crate::common::Server;
use crate::{LINES, carts, items};

fn keep(server: &Server, body: impl AsRef<[u8]>) -> String {
    server.post("/v1/uploads", body).json(201)["id"].as_str().unwrap().to_owned()
}

fn is_kept(server: &Server, id: &str) -> bool {
    server.post(&format!("/v1/datasets?dry_run=true&upload={id}"), "").status != 404
}

#[test]
fn a_kept_upload_stands_for_the_body_on_every_route_until_it_is_deleted() {
    let server = Server::start(&[]);
    let id = keep(&server, "order,name\nA,tea\nA,jam\n");
    let trial = server.post(&format!("/v1/datasets?dry_run=true&layout=table&upload={id}"), "").json(200);
    assert_eq!(trial["read_as"]["layout"], "table");
    server.put(&format!("/v1/datasets/shop?{LINES}&upload={id}"), "").json(201);
    server.put(&format!("/v1/datasets/shop/parts/p?upload={id}"), "").problem(409, "duplicate_transactions");
    server.put(&format!("/v1/datasets/shop/parts/p?duplicates=separate&upload={id}"), "").json(201);
    assert_eq!(carts(&server, "/v1/datasets/shop"), ["A: jam tea", "A: jam tea"]);
    let table = keep(&server, "name,aisle\ntea,hot\njam,cold\n");
    let described = server.put(&format!("/v1/datasets/shop/products?upload={table}"), "").json(200);
    assert_eq!(described["products"]["listed"], 2);

    let both = server.post(&format!("/v1/datasets?upload={id}"), "tea,jam\n");
    assert!(both.problem(400, "invalid_parameter").contains("body"));
    assert_eq!(server.delete(&format!("/v1/uploads/{id}")).status, 204);
    assert_eq!(server.post(&format!("/v1/datasets?upload={id}"), "").json(404)["upload"], id);
}

#[test]
fn a_kept_upload_keeps_its_charset() {
    let server = Server::start(&[]);
    let declared = [("content-type", "text/csv; charset=windows-1252")];
    let kept = server.call("POST", "/v1/uploads", &declared, b"order,name\nA,th\xe9\n").json(201);
    server.put(&format!("/v1/datasets/d?{LINES}&upload={}", kept["id"].as_str().unwrap()), "").json(201);
    assert_eq!(items(&server, "/v1/datasets/d"), ["thé"]);
}

#[test]
fn the_oldest_uploads_give_way_by_number_and_by_size_and_none_outlives_a_restart() {
    let mut server = Server::start(&["--max-upload", "1KiB"]);
    let small: Vec<_> = (0..9).map(|_| keep(&server, "tea,jam\n")).collect();
    assert!(!is_kept(&server, &small[0]) && is_kept(&server, &small[1]));
    let large = keep(&server, "tea,jam\n".repeat(127));
    assert!(!is_kept(&server, &small[7]) && is_kept(&server, &small[8]));
    server.post("/v1/uploads", "tea,jam\n".repeat(129)).problem(413, "too_large");
    assert!(is_kept(&server, &large));
    server.restart();
    assert!(!is_kept(&server, &large));
}
