//! The OpenAPI document. Handlers describe their answers; parameters come from the route table, and
//! examples from `examples.json`, whose requests a test replays.

use super::problem;
use super::routes;
use crate::error::Problem;
use crate::params::{Param, Shape};
use crate::service::JOB_PARAMS;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use utoipa::{PartialSchema, ToSchema};

pub fn yaml() -> String {
    let examples: Value = serde_json::from_str(include_str!("examples.json")).expect("the examples are JSON");
    let mut schemas = vec![(Problem::name().into_owned(), Problem::schema())];
    Problem::schemas(&mut schemas);
    let mut paths = json!({});
    for ((named, described, _), params) in routes::guarded().into_iter().chain(routes::open()) {
        schemas.extend(named);
        for (path, item) in described.paths {
            for (method, mut operation) in json!(item).as_object().cloned().unwrap_or_default() {
                complete(&mut operation, &path, params);
                let example = &examples[operation["operationId"].as_str().unwrap_or_default()];
                illustrate(&mut operation, example);
                paths[&path][method] = operation;
            }
        }
    }
    let spec = json!({
        "openapi": "3.1.0",
        "info": {
            "title": "Basketry",
            "description": env!("CARGO_PKG_DESCRIPTION"),
            "version": env!("CARGO_PKG_VERSION"),
            "license": {"name": "MIT", "identifier": "MIT"},
        },
        // A key is needed only when the service was started with one.
        "security": [{"key": []}, {}],
        "paths": paths,
        "components": {
            "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
            "responses": {"Problem": {
                "description": "What went wrong, and what to do instead.",
                "content": {problem::MEDIA_TYPE: {"schema": schema("Problem"), "example": examples["problem"]["response"]}},
            }},
            "schemas": schemas.into_iter().collect::<BTreeMap<_, _>>(),
        },
    });
    yaml_serde::to_string(&spec).expect("JSON is also YAML")
}

/// Adds what a handler's own description leaves out.
fn complete(operation: &mut Value, path: &str, params: &[&[Param]]) {
    let owner = if path.starts_with("/v1/jobs") { "The id of the job." } else { "The id of the dataset." };
    let id = json!({"name": "id", "in": "path", "required": true, "description": owner, "schema": {"type": "string"}});
    let in_query = |param: &Param| json!({"name": param.name, "in": "query", "description": param.about, "schema": shape(param)});
    let parameters =
        path.contains("{id}").then_some(id).into_iter().chain(params.iter().copied().flatten().map(in_query));
    operation["parameters"] = parameters.collect();
    for statuses in ["4XX", "5XX"] {
        operation["responses"][statuses] = json!({"$ref": "#/components/responses/Problem"});
    }
    match operation["operationId"].as_str() {
        Some("create_dataset" | "put_dataset") => operation["requestBody"] = upload_body(),
        Some("submit_job") => operation["requestBody"] = job_body(),
        Some("get_job_results") => {
            operation["responses"]["200"]["content"]["application/json"]["schema"] =
                json!({"anyOf": [schema("ItemsetPage"), schema("RulePage")]});
        }
        _ => (),
    }
}

/// `example` has a `request` line, perhaps a `body`, and the `status` and `response` that they give.
fn illustrate(operation: &mut Value, example: &Value) {
    let (about, request) = (operation["description"].as_str(), example["request"].as_str());
    let description = format!("{}\n\nExample: `{}`", about.unwrap_or_default(), request.unwrap_or_default());
    operation["description"] = description.trim().into();
    let contents = [
        ("/requestBody/content".to_owned(), &example["body"]),
        (format!("/responses/{}/content", example["status"]), &example["response"]),
    ];
    for (pointer, value) in contents {
        let first =
            operation.pointer_mut(&pointer).and_then(|content| content.as_object_mut()?.values_mut().next());
        first.into_iter().for_each(|content| content["example"] = value.clone());
    }
}

fn upload_body() -> Value {
    let file = json!({"type": "string", "format": "binary"});
    json!({"required": true, "content": {
        "application/octet-stream": {"schema": file},
        "multipart/form-data": {"schema": {"type": "object", "properties": {"file": file}, "required": ["file"]}},
    }})
}

fn job_body() -> Value {
    let property = |param: &Param| {
        let mut schema = shape(param);
        if matches!(param.shape, Shape::Text) {
            // A threshold may be written either way.
            schema["type"] = json!(["string", "number"]);
        }
        schema["description"] = param.about.into();
        (param.name.to_owned(), schema)
    };
    let properties: Map<_, _> = JOB_PARAMS.iter().copied().flatten().map(property).collect();
    let schema = json!({"type": "object", "properties": properties, "required": ["dataset"], "additionalProperties": false});
    json!({"required": true, "content": {"application/json": {"schema": schema}}})
}

fn shape(param: &Param) -> Value {
    match param.shape {
        Shape::Text => json!({"type": "string"}),
        Shape::Texts => json!({"type": "array", "items": {"type": "string"}}),
        Shape::Integer { least, most } => {
            json!({"type": "integer", "format": "int64", "minimum": least, "maximum": most})
        }
        Shape::Boolean => json!({"type": "boolean"}),
        Shape::Choice(choices) => json!({"type": "string", "enum": choices}),
    }
}

fn schema(name: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{name}")})
}
