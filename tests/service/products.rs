use crate::common::Server;
use crate::{LINES, carts};
use serde_json::json;

const ORDERS: &str = "order,name\nA,p1\nA,p2\nB,p3\n";
const TABLE: &str = "aisle,sku,title\nFront,p1,tea\nFront,p1,tea\nBack,p2,jam\nBack,p4,gin\n";

#[test]
fn a_table_outlives_parts_replacements_and_restarts() {
    let mut server = Server::start(&[]);
    let shop = server.upload(&format!("shop&{LINES}"), ORDERS);
    let products = format!("{shop}/products");
    let info = server.put(&format!("{products}?name_column=title"), TABLE).json(200);
    assert_eq!(info["products"], json!({"listed": 3, "key_column": "sku", "name_column": "title"}));
    assert!(info["levels"].as_array().unwrap().contains(&json!({"name": "aisle", "distinct": 2})));
    assert_eq!(info["preview"][0]["items"], json!(["jam", "tea"]));
    server.put(&format!("{shop}?{LINES}"), ORDERS).json(200);
    server.put(&format!("{shop}/parts/more"), "order,name\nC,p4\nC,p5\n").json(201);
    server.restart();
    assert_eq!(carts(&server, &shop), ["A: jam tea", "B: p3", "C: gin p5"]);
    assert!(server.get(&shop).text.contains(r#"lacks, like \"p3\": 2."#));
    assert_eq!([server.delete(&products).status, server.delete(&products).status], [204, 404]);
    assert_eq!(carts(&server, &shop), ["A: p1 p2", "B: p3", "C: p4 p5"]);
    assert_eq!(server.dataset_files().len(), 2);
}

#[test]
fn a_table_that_cannot_be_trusted_is_refused() {
    let server = Server::start(&[]);
    server.put("/v1/datasets/shop/products", TABLE).problem(404, "not_found");
    let products = server.upload(&format!("shop&{LINES}"), ORDERS) + "/products";
    let disagreeing = format!("{TABLE}Back,p1,tea\n");
    assert!(server.put(&products, &disagreeing).problem(422, "unreadable_data").contains("\"p1\""));
    server.put(&products, "sku,aisle\nq1,Front\n").problem(422, "unreadable_data");
    server.put(&products, "sku,substitute\np1,p2\np2,p1\n").problem(422, "ambiguous_data");
    server.put(&format!("{products}?key_column=ean"), TABLE).problem(400, "invalid_parameter");
    assert_eq!(server.dataset_files().len(), 1);
    server.put(&format!("{products}?ignore_column=aisle"), &disagreeing).json(200);
    server.put(&products, r#"[{"sku": "p1", "aisle": "Front"}]"#).json(200);
}
