use crate::common::{PROGRAM, Server, until};
use crate::{LINES, carts};
use serde_json::{Value, json};
use std::fs;
use std::process::Command;

const SHOP: &str = "/v1/datasets/shop";

fn part(name: &str) -> String {
    format!("{SHOP}/parts/{name}")
}

fn part_names(server: &Server) -> Vec<Value> {
    server.rows(&format!("{SHOP}/parts?limit=2")).iter().map(|row| row["part"].clone()).collect()
}

#[test]
fn later_parts_may_differ_in_all_but_their_roles() {
    let mut server = Server::start(&[]);
    let reading =
        "layout=lines&header=true&transaction_column=1&item_column=2&attribute_column=3&drop=2%3Dpost";
    let first = server.put(&format!("{}?{reading}", part("z")), "order,name,city\nA,tea,Oslo\n").json(201);
    let job = server.submit(json!({"dataset": "shop"}));
    let titled = "Sales\n\nCITY;note;Name;Order\nRome;x;jam;B\nRome;y;post;B\n";
    assert_ne!(server.put(&part("a"), titled).json(201)["version"], first["version"]);
    server.get(&job).problem(404, "not_found");
    server
        .put(&format!("{}?{reading}", part("m")), r#"[{"name": "gin", "order": "C", "city": "Oslo"}]"#)
        .json(201);
    for empty in ["", "[]", "order,name,city\n", "order,name,city\nD,post,Oslo\n"] {
        assert_eq!(server.put(&part("none"), empty).json(201)["transactions"], 0, "{empty}");
        assert_eq!(server.delete(&part("none")).status, 204);
    }
    assert!(server.put(&part("x"), "order,name\nE,tea\n").problem(422, "unreadable_data").contains("city"));
    server
        .put(&part("x?item_column=city"), "order,name,city\nE,tea,Oslo\n")
        .problem(400, "invalid_parameter");
    server.put(&part("-x"), "").problem(400, "invalid_parameter");
    server.put(&part("z"), "order,name,city\nA,figs,Bern\n").json(200);
    server.restart();
    assert_eq!(carts(&server, SHOP), ["A: figs", "B: jam", "C: gin"]);
    assert_eq!(part_names(&server), ["z", "a", "m"]);
    let info = server.get(SHOP).json(200);
    assert_eq!(info["columns"][2]["values"], json!(["Bern", "Oslo", "Rome"]));
    assert_eq!([&info["parts"], &info["transactions"], &info["items"]], [3; 3]);
    assert_eq!(["z", "z", "a", "m"].map(|name| server.delete(&part(name)).status), [204, 404, 204, 400]);
    server.put(&part("m"), "").problem(422, "empty_dataset");
    assert_eq!(server.dataset_files().len(), 1);
}

#[test]
fn the_part_sent_last_stands_until_it_is_deleted() {
    let mut server = Server::start(&[]);
    let (first, second) = ("order,name\nA,tea\nB,jam\n", "order,name\nA,gin\n");
    server.upload(&format!("shop&{LINES}"), first);
    assert!(server.put(&part("late"), second).problem(409, "duplicate_transactions").contains("\"A\""));
    server.put(&part("late?duplicates=replace"), second).json(201);
    assert_eq!(carts(&server, SHOP), ["B: jam", "A: gin"]);
    server.put(&part("base"), first).problem(409, "duplicate_transactions");
    server.put(&part("base?duplicates=replace"), first).json(200);
    server.restart();
    assert_eq!(carts(&server, SHOP), ["A: tea", "B: jam"]);
    server.put(&part("again?duplicates=separate"), "order,name\nB,rye\n").json(201);
    assert_eq!(carts(&server, SHOP), ["A: tea", "B: jam", "B: rye"]);
    server.delete(&part("base"));
    assert_eq!(carts(&server, SHOP), ["A: gin", "B: rye"]);
}

#[test]
fn bins_keep_their_edges_and_one_hot_items_come_and_go() {
    let server = Server::start(&[]);
    let ages: String = (20..60).map(|age| format!("{age},sun\n")).collect();
    server.upload("shop&layout=table&header=true", format!("age,sky\n{ages}"));
    let later = server.put(&part("more"), "sky,new,age\nfog,x,21\nfog,y,7\nfog,z,59\nfog,z,70\n").json(201);
    assert_eq!(later["notes"][0]["code"], "new_columns");
    server.delete(&part("base"));
    server.put(&part("last"), "age,sky\n30,sun\n").json(201);
    let bins =
        ["[20,30) sky=fog", "(-inf,20) sky=fog", "[50,59] sky=fog", "(59,inf) sky=fog", "[30,40) sky=sun"];
    assert_eq!(
        carts(&server, SHOP),
        Vec::from_iter((1..).zip(bins).map(|(id, bin)| format!("{id}: age={bin}")))
    );

    server.put(&format!("{SHOP}?layout=onehot&header=true"), "tea,jam\n1,1\n").json(200);
    server.put(&part("more"), "gin,tea\n1,0\n").json(201);
    assert_eq!(carts(&server, SHOP), ["1: jam tea", "2: gin"]);
}

#[test]
fn ids_that_are_positions_never_clash() {
    let server = Server::start(&[]);
    server.put(SHOP, r#"[["tea", "jam"], ["rye"]]"#).json(201);
    server.put(&part("text"), "gin,tea\n").json(201);
    assert_eq!(carts(&server, SHOP), ["1: jam tea", "2: rye", "3: gin tea"]);
    let nested = r#"[{"lines": [{"name": "tea"}, {"name": "jam"}]}, {"lines": [{"name": "tea"}]}]"#;
    server.put(&format!("{SHOP}?item_column=lines.name"), nested).json(200);
    server.put(&part("again"), nested).json(201);
    assert_eq!(carts(&server, SHOP), ["1: jam tea", "2: tea", "3: jam tea", "4: tea"]);
}

#[test]
fn parts_sent_at_once_all_arrive_and_a_snapshot_changes_no_answer() {
    let mut server = Server::start(&[]);
    std::thread::scope(|scope| {
        for client in 0..10 {
            let server = &server;
            scope.spawn(move || {
                for day in (client..70).step_by(10) {
                    server
                        .put(&part(&format!("d{day}?{LINES}")), format!("order,name\no{day},i{}\n", day % 9))
                        .json(201);
                }
            });
        }
    });
    let (all, snapshot) = (carts(&server, SHOP), server.folder().join("snapshots/shop.snapshot"));
    assert_eq!(all.len(), 70);
    let damages: [fn(&std::path::Path); 3] =
        [|_| (), |path| fs::write(path, "damaged").unwrap(), |path| fs::remove_file(path).unwrap()];
    for damage in damages {
        until(|| snapshot.exists());
        server.kill();
        damage(&snapshot);
        server.restart();
        assert_eq!(carts(&server, SHOP), all);
    }
    until(|| snapshot.exists());
    let stale = fs::read(&snapshot).unwrap();
    assert_eq!(server.delete(&part(part_names(&server)[0].as_str().unwrap())).status, 204);
    assert!(!snapshot.exists());
    fs::write(&snapshot, stale).unwrap();
    server.restart();
    assert_eq!(carts(&server, SHOP), all[1..]);
    server.delete(SHOP);
    until(|| !snapshot.exists() && server.dataset_files().is_empty());
}

#[test]
fn the_command_line_takes_parts_and_products() {
    let folder = tempfile::tempdir().unwrap();
    let files =
        [("a", "order,name\nA,p1\nB,p2\n"), ("b", "name;order\np1;B\n"), ("t", "sku,title\np1,tea\n")];
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let mine = |more: &[&str]| {
        let flags = LINES.split('&').map(|pair| format!("--{}", pair.replace('_', "-")));
        let mut command = Command::new(PROGRAM);
        command.current_dir(&folder).args(["mine", "a", "b", "--min-count=1", "--format=ndjson"]).args(flags);
        command.args(more).output().unwrap()
    };
    assert!(String::from_utf8(mine(&[]).stderr).unwrap().contains("another part"));
    let found = mine(&["--duplicates=replace", "--products=t", "--name-column=title"]);
    let only: Value = serde_json::from_slice(&found.stdout).unwrap();
    assert_eq!(json!([only["items"], only["count"]]), json!([["tea"], 2]));
}

#[test]
fn a_later_part_cannot_undo_the_folding_of_case() {
    let server = Server::start(&[]);
    server.put(&part("a?layout=baskets&fold_case=true"), "Tea,Jam\n").json(201);
    server.put(&part("b?fold_case=false"), "Tea\n").problem(400, "invalid_parameter");
    server.put(&part("b"), "Tea\n").json(201);
}
