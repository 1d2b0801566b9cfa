//! The OpenAPI document, made from the route table and from `examples.json`, whose requests a test replays.

use super::route::{Body, Reply, Route};
use super::{problem, routes};
use crate::problem::Problem;
use crate::service::UPLOAD;
use basketry_engine::params::{Param, Shape};
use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

pub fn yaml(base_path: &str) -> String {
    let examples: Value = serde_json::from_str(include_str!("examples.json")).expect("the examples are JSON");
    let settings = SchemaSettings::draft2020_12().for_serialize();
    let mut schemas = settings.with(|it| it.definitions_path = "/components/schemas".into()).into_generator();
    let mut paths = json!({});
    for (sections, is_open) in [(routes::guarded(), false), (routes::open(), true)] {
        for (heading, route) in
            sections.iter().flat_map(|(heading, routes)| routes.iter().map(move |route| (heading, route)))
        {
            let mut operation = operation(heading, route, &mut schemas);
            if is_open {
                operation["security"] = json!([{}]);
            }
            illustrate(&mut operation, &examples[route.name]);
            paths[route.path][route.method.as_str().to_lowercase()] = operation;
        }
    }
    let problem = schemas.subschema_for::<Problem>();
    let mut schemas = schemas.take_definitions(true);
    schemas.sort_keys();
    let spec = json!({
        "openapi": "3.1.0",
        "info": {
            "title": "Basketry",
            "description": env!("CARGO_PKG_DESCRIPTION"),
            "version": env!("CARGO_PKG_VERSION"),
            "license": {"name": "MIT", "identifier": "MIT"},
        },
        "servers": [{"url": if base_path.is_empty() { "/" } else { base_path }}],
        // A key is needed only when the service was started with one.
        "security": [{"key": []}, {}],
        "paths": paths,
        "components": {
            "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
            "responses": {"Problem": {
                "description": "What went wrong, and what to do instead.",
                "content": {problem::MEDIA_TYPE: {"schema": problem, "example": examples["problem"]["response"]}},
            }},
            "schemas": schemas,
        },
    });
    yaml_serde::to_string(&spec).expect("JSON is also YAML")
}

fn operation(heading: &str, route: &Route, schemas: &mut SchemaGenerator) -> Value {
    let owner = if route.path.starts_with("/v1/jobs") { "job" } else { "dataset" };
    let in_path = route.path.split('/').filter_map(|step| step.strip_prefix('{')?.strip_suffix('}')).map(|name| {
        let about = if name == "id" { format!("The id of the {owner}.") } else { format!("The name of the {name}.") };
        json!({"name": name, "in": "path", "required": true, "description": about, "schema": {"type": "string"}})
    });
    let in_query = route.params.iter().map(|param| {
        json!({"name": param.name, "in": "query", "description": param.about, "schema": shape(param)})
    });
    let mut operation = json!({
        "tags": [heading],
        "summary": route.summary,
        "description": route.about,
        "operationId": route.name,
        "parameters": in_path.chain(in_query).collect::<Vec<_>>(),
    });
    match &route.body {
        Body::Nothing => (),
        Body::File => operation["requestBody"] = upload_body(&route.params),
        Body::Fields(params) => operation["requestBody"] = job_body(params),
    }
    for reply in &route.replies {
        operation["responses"][reply.status.to_string()] = response(reply, schemas);
    }
    for statuses in ["4XX", "5XX"] {
        operation["responses"][statuses] = json!({"$ref": "#/components/responses/Problem"});
    }
    operation
}

fn response(reply: &Reply, schemas: &mut SchemaGenerator) -> Value {
    let mut response = json!({"description": reply.about});
    if matches!(reply.status, 201 | 202) {
        response["headers"]["Location"] = json!({"description": "Its path.", "schema": {"type": "string"}});
    }
    if let Some(schema) = reply.json {
        response["content"]["application/json"] = json!({"schema": schema(schemas)});
    }
    reply.media.iter().for_each(|&media| response["content"][media] = json!({}));
    response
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

fn upload_body(params: &[Param]) -> Value {
    let is_required = params.iter().all(|param| param.name != UPLOAD.name);
    let file = json!({"type": "string", "format": "binary"});
    json!({"required": is_required, "content": {
        "application/octet-stream": {"schema": file},
        "multipart/form-data": {"schema": {"type": "object", "properties": {"file": file}, "required": ["file"]}},
    }})
}

fn job_body(params: &[Param]) -> Value {
    let property = |param: &Param| {
        let mut schema = shape(param);
        if matches!(param.shape, Shape::Text | Shape::Decimal | Shape::Share) {
            // A threshold may be written either way.
            schema["type"] = json!(["string", "number"]);
        }
        schema["description"] = param.about.into();
        (param.name.to_owned(), schema)
    };
    let properties: Map<_, _> = params.iter().map(property).collect();
    let schema = json!({"type": "object", "properties": properties, "required": ["dataset"], "additionalProperties": false});
    json!({"required": true, "content": {"application/json": {"schema": schema}}})
}

fn shape(param: &Param) -> Value {
    match param.shape {
        Shape::Text | Shape::Decimal | Shape::Share => json!({"type": "string"}),
        Shape::Texts => json!({"type": "array", "items": {"type": "string"}}),
        Shape::Integer { least, most } => {
            json!({"type": "integer", "format": "int64", "minimum": least, "maximum": most})
        }
        Shape::Boolean => json!({"type": "boolean"}),
        Shape::Choice(choices) => json!({"type": "string", "enum": choices}),
        Shape::Choices(choices) => json!({"type": "array", "items": {"type": "string", "enum": choices}}),
    }
}
