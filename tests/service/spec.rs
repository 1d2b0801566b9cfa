//! `UPDATE_SPEC=1 cargo test --test service spec` rewrites the examples' answers and `openapi.yaml`.
//! The spec embeds the examples, so run it twice when they change.

use crate::common::Server;
use serde_json::{Map, Value, json};
use std::fs;

const EXAMPLES: &str = "src/http/examples.json";

fn is_updating() -> bool {
    std::env::var_os("UPDATE_SPEC").is_some()
}

/// The method, path and description of every route in the spec.
pub fn operations(server: &Server) -> Vec<(String, String, Value)> {
    let spec: Value = yaml_serde::from_str(&server.get("/openapi.yaml").text).unwrap();
    let mut operations = Vec::new();
    for (path, methods) in spec["paths"].as_object().unwrap() {
        for (method, operation) in methods.as_object().unwrap() {
            operations.push((method.to_uppercase(), path.clone(), operation.clone()));
        }
    }
    operations
}

#[test]
fn the_spec_in_the_repository_is_the_one_served() {
    let served = Server::start(&[]).get("/openapi.yaml").text;
    if is_updating() {
        fs::write("openapi.yaml", &served).unwrap();
    }
    assert!(fs::read_to_string("openapi.yaml").unwrap() == served, "run with UPDATE_SPEC=1");
    for reference in served.split("#/components/schemas/").skip(1) {
        let name = reference.split('\'').next().unwrap();
        assert!(served.contains(&format!("\n    {name}:\n")), "the schema {name} is missing");
    }
}

#[test]
fn every_route_has_an_example_and_takes_only_its_described_parameters() {
    let server = Server::start(&[]);
    for (method, path, operation) in operations(&server) {
        assert!(
            operation["description"].as_str().unwrap().contains(&format!("Example: `{method} /")),
            "{path}"
        );
        for parameter in operation["parameters"].as_array().unwrap() {
            assert!(
                parameter["description"].as_str().is_some_and(|about| about.ends_with('.')),
                "{parameter}"
            );
        }
        let refused = server.call(&method, &format!("{}?colour=red", path.replace(['{', '}'], "")), &[], "");
        assert!(refused.problem(400, "invalid_parameter").contains("`colour`"), "{method} {path}");
    }
}

#[test]
fn the_spec_has_the_fields_that_problems_add() {
    let server = Server::start(&[]);
    let spec: Value = yaml_serde::from_str(&server.get("/openapi.yaml").text).unwrap();
    let dataset = server.upload("d", json!([(0..60).collect::<Vec<_>>()]).to_string());
    let problems = [
        ("readings", server.post("/v1/datasets", "order_id,invoice_id,item\n1,7,tea\n1,8,jam\n2,8,tea\n")),
        ("baskets", server.post("/v1/datasets", "order_id,invoice_id,item\n1,7,tea\n1,8,jam\n2,8,tea\n")),
        ("near", server.get(&format!("{dataset}/rules?include=z"))),
        ("suggested_min_count", server.get(&format!("{dataset}/itemsets?min_count=1"))),
    ];
    for (field, problem) in problems {
        assert!(problem.json(422).get(field).is_some(), "{}", problem.text);
        assert!(spec["components"]["schemas"]["Problem"]["properties"][field].is_object(), "{field}");
    }
}

/// Ids, times and scores may differ from the example's, but not the shape of the answer.
#[test]
fn the_examples_give_the_answers_shown() {
    let server = Server::start(&[]);
    server.upload("groceries", server.get("/example.csv").text);
    let mut examples: Map<String, Value> =
        serde_json::from_str(&fs::read_to_string(EXAMPLES).unwrap()).unwrap();
    let (mut job, mut upload) = (String::new(), String::new());
    for (name, example) in &mut examples {
        let request = example["request"]
            .as_str()
            .unwrap()
            .replace("/v1/jobs/{id}", &job)
            .replace("/v1/uploads/{upload}", &upload);
        let (method, path) = request.split_once(' ').unwrap();
        let body = example.get("body").map(|body| body.as_str().map_or(body.to_string(), str::to_owned));
        let answer = server.call(method, path, &[], body.unwrap_or_default());
        assert_eq!(answer.status, example["status"], "{name}: {}", answer.text);
        if answer.status == 202 {
            job = answer.header("location").to_owned();
        } else if path == "/v1/uploads" {
            upload = answer.header("location").to_owned();
        }
        let Ok(response) = serde_json::from_str::<Value>(&answer.text) else { continue };
        if is_updating() && shape(&response) != shape(&example["response"]) {
            example["response"] = response.clone();
        }
        assert_eq!(shape(&response), shape(&example["response"]), "{name}: run with UPDATE_SPEC=1");
    }
    if is_updating() {
        fs::write(EXAMPLES, serde_json::to_string_pretty(&examples).unwrap() + "\n").unwrap();
    }
}

/// The fields of `value`, and of the first row of each list.
fn shape(value: &Value) -> Value {
    match value {
        Value::Object(fields) => fields.iter().map(|(name, field)| (name.clone(), shape(field))).collect(),
        Value::Array(rows) => json!([rows.first().map(shape)]),
        _ => Value::Null,
    }
}
