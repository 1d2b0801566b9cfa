use crate::common::{Server, serve, until};
use crate::{SMALL, carts, endless, endless_job, items};
use serde_json::{Value, json};
use sqlx::Connection;
use std::fs;
use std::path::Path;
use tempfile::TempDir;

/// Why the service will not start on `folder`.
fn refusal(folder: &Path) -> String {
    let output = serve(folder).output().unwrap();
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn every_part_of_a_dataset_survives_a_kill() {
    // Over 2^16 items and rows, so that numbers of several widths fill several blocks.
    let mut random = fastrand::Rng::with_seed(3);
    let line =
        |line: u32| format!("T{},Item {line},{}\n", line / 2, ["Köln", "", "Oslo"][line as usize / 2 % 3]);
    let lines = "order,item,city\n".to_owned() + &(0..140_000).map(line).collect::<String>();
    let record =
        |_| format!("{},{}\n", ["red", "blue", ""][random.usize(..3)], ["S", "L"][random.usize(..2)]);
    let table = "colour,size\n".to_owned() + &(0..40).map(record).collect::<String>();

    let mut server = Server::start(&[]);
    let reading =
        "layout=lines&transaction_column=order&item_column=item&attribute_column=city&fold_case=true";
    server.upload(&format!("lines&{reading}"), lines);
    server.upload("table&layout=table&header=true", table);
    server.upload("empty", r#"[[], ["p"], []]"#);
    let questions = [
        "lines",
        "lines/transactions?offset=69990",
        "lines/transactions?include=ITEM+77",
        "lines/transactions?where=city%3DOslo&offset=23000",
        "lines/items?offset=139990",
        "table/rules?target=colour&min_count=1",
        "empty/transactions",
    ];
    let ask =
        |server: &Server| questions.map(|question| server.get(&format!("/v1/datasets/{question}")).json(200));
    let before = ask(&server);
    assert!(before[1..].iter().all(|page| page["data"][0].is_object()));
    server.restart();
    assert_eq!(server.metric("basketry_datasets_loaded"), 0.0);
    assert_eq!(ask(&server), before);
}

#[test]
fn jobs_survive_a_kill_and_go_with_their_dataset() {
    let mut server = Server::start(&[]);
    let dataset = server.upload("d", SMALL);
    let job = server.submit(json!({"dataset": "d", "kind": "rules", "min_count": 1}));
    let read = |server: &Server| (server.ended(&job), server.rows(&format!("{job}/results")));
    let before = read(&server);
    server.restart();
    assert_eq!(read(&server), before);
    server.put(&dataset, SMALL).json(200);
    server.get(&job).problem(404, "not_found");
    server.restart();
    server.get(&job).problem(404, "not_found");
}

#[test]
fn an_interrupted_job_is_tried_once_more() {
    let mut server = Server::start(&[]);
    server.upload("endless", endless());
    let job = server.submit(endless_job());
    server.restart();
    until(|| server.get(&job).json(200)["status"] == "running");
    server.restart();
    let failed = server.get(&job).json(200);
    assert!(
        failed["status"] == "failed" && failed["error"]["detail"].as_str().unwrap().contains("stopped twice")
    );
}

#[test]
fn a_damaged_file_fails_only_its_own_dataset() {
    let damages: [fn(&Path, Vec<u8>); 4] = [
        |path, bytes| fs::write(path, [&bytes[..40], &[!bytes[40]], &bytes[41..]].concat()).unwrap(),
        |path, bytes| fs::write(path, &bytes[..bytes.len() - 1]).unwrap(),
        |path, _| fs::write(path, "").unwrap(),
        |path, _| fs::remove_file(path).unwrap(),
    ];
    for damage in damages {
        let mut server = Server::start(&[]);
        let (broken, file) = (server.upload("broken", SMALL), server.dataset_files().remove(0));
        let sound = server.upload("sound", SMALL);
        damage(&file, fs::read(&file).unwrap());
        server.restart();
        assert!(server.get(&format!("{broken}/items")).problem(500, "internal").contains("\"broken\""));
        assert_eq!(items(&server, &sound), ["p", "q"]);
        server.put(&broken, SMALL).json(200);
        assert_eq!(items(&server, &broken), ["p", "q"]);
    }
}

#[test]
fn a_file_in_a_newer_format_is_not_misread() {
    let mut server = Server::start(&[]);
    let (dataset, file) = (server.upload("d", SMALL), server.dataset_files().remove(0));
    let mut bytes = fs::read(&file).unwrap();
    bytes.truncate(bytes.len() - 4);
    bytes["BASKETRY".len()] += 1;
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    fs::write(file, bytes).unwrap();
    server.restart();
    assert!(server.get(&format!("{dataset}/items")).problem(500, "internal").contains("newer format"));
}

#[tokio::test]
async fn a_folder_that_is_in_use_newer_or_without_its_catalog_is_refused() {
    let mut server = Server::start(&[]);
    server.upload("d", SMALL);
    assert!(refusal(server.folder()).contains("in use"));
    server.kill();

    let path = server.folder().join("catalog.sqlite");
    let mut catalog = sqlx::SqliteConnection::connect(path.to_str().unwrap()).await.unwrap();
    let migrate = "INSERT INTO _sqlx_migrations VALUES (9999, 'later', 0, TRUE, x'', 0)";
    sqlx::query(migrate).execute(&mut catalog).await.unwrap();
    catalog.close().await.unwrap();
    assert!(refusal(server.folder()).contains("newer version"));

    fs::remove_file(path).unwrap();
    assert!(refusal(server.folder()).contains("no catalog"));
    assert_eq!(server.dataset_files().len(), 1);
}

/// A service on a copy of a fixture. Those are never written again: a later format adds a folder beside them.
fn serving(fixture: &str) -> Server {
    let (fixture, folder) = (Path::new("tests/service").join(fixture), TempDir::new().unwrap());
    fs::create_dir(folder.path().join("datasets")).unwrap();
    let datasets = fixture.join("datasets").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for file in datasets.chain([fixture.join("catalog.sqlite")]) {
        fs::copy(&file, folder.path().join(file.strip_prefix(&fixture).unwrap())).unwrap();
    }
    Server::start_in(folder, &[])
}

#[test]
fn a_folder_from_the_first_release_still_serves() {
    let server = serving("folder-0.1");
    let in_oslo = server.rows("/v1/datasets/orders/transactions?where=city%3DOslo");
    assert_eq!(
        json!(in_oslo),
        json!([{"id": "A1", "items": ["jam", "tea"]}, {"id": "A3", "items": ["tea"]}])
    );
    assert_eq!(
        server.rows("/v1/datasets/shirts/rules?target=size&min_count=2")[0]["consequent"],
        json!(["size=L"])
    );
    let [job]: [Value; 1] = server.rows("/v1/jobs").try_into().unwrap();
    assert_eq!(server.rows(&format!("/v1/jobs/{}/results", job["id"].as_str().unwrap())).len(), job["total"]);
}

#[test]
fn a_folder_from_the_first_release_takes_new_parts() {
    let (mut server, orders) = (serving("folder-0.1"), "/v1/datasets/orders");
    let (before, info) = (carts(&server, orders), server.get(orders).json(200));
    let (item, id) = (&info["read_as"]["item_column"], &info["read_as"]["transaction_column"][0]);
    assert_eq!(info["levels"], json!([{"name": item, "distinct": info["items"]}]));
    let part = json!([{id.as_str().unwrap(): "Z9", item.as_str().unwrap(): "gin", "city": "Oslo"}]);
    server.put(&format!("{orders}/parts/more"), part.to_string()).json(201);
    server.restart();
    assert_eq!(carts(&server, orders), [&before[..], &["Z9: gin".to_owned()]].concat());
    assert_eq!(server.get(orders).json(200)["levels"][0]["name"], *item);
}

#[test]
fn a_folder_of_format_2_still_serves() {
    let (server, orders) = (serving("folder-format-2"), "/v1/datasets/orders");
    let [job]: [Value; 1] = server.rows("/v1/jobs").try_into().unwrap();
    assert_eq!(server.rows(&format!("/v1/jobs/{}/results", job["id"].as_str().unwrap())).len(), job["total"]);
    server.put(&format!("{orders}/parts/more"), "order,name,city\nD,p2,Oslo\n").json(201);
    assert_eq!(carts(&server, orders), ["A: jam tea", "B: p3", "C: tea", "D: jam"]);

    // This one has times, values, a level, and a product that one of its lines calls "green tea".
    assert_eq!(carts(&server, "/v1/datasets/dated"), ["A: jam tea", "B: tea", "C: tea"]);
    let april = server.rows("/v1/datasets/dated/items?where=time=2026-04&level=shelf");
    assert_eq!(april, [json!({"item": "Drinks", "count": 2, "support": 1.0, "value": 3.25})]);
}
