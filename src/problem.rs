//! An error as the API shows it.

use basketry_base::error::{Code, Error};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// A problem document (RFC 9457).
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Problem {
    pub r#type: String,
    pub title: String,
    pub status: u16,
    /// Names the parameter, line or column at fault.
    pub detail: String,
    pub code: Code,
    /// What to do instead.
    pub hint: Option<String>,
    #[serde(flatten)]
    #[schemars(with = "Extra")]
    extra: Map<String, Value>,
}

// The fields that some errors add. Only the spec needs this: an error carries them as JSON.
#[derive(JsonSchema)]
#[expect(dead_code)]
struct Extra {
    /// With `ambiguous_data`: the ways to read the upload, each as a query string to add.
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    readings: Vec<String>,
    /// With `readings`: what a basket is in each of them, in words.
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    baskets: Vec<String>,
    /// With `not_found`, if what is missing is a kept upload: its id.
    #[serde(skip_serializing_if = "Option::is_none")]
    upload: Option<String>,
    /// With `unknown_item`: names like the one that was given, best first.
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    near: Vec<String>,
    /// With `too_many_results`: a `min_count` that fits, or null if none was found.
    #[serde(skip_serializing_if = "Option::is_none")]
    suggested_min_count: Option<u32>,
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let (code, extra) = (error.code(), error.extra().clone());
        let (detail, hint) = (error.detail().to_owned(), error.advice().map(str::to_owned));
        let (status, title) = code.status_and_title();
        let r#type = format!("urn:basketry:problem:{}", serde_json::json!(code).as_str().unwrap_or_default());
        Self { r#type, title: title.to_owned(), status, detail, code, hint, extra }
    }
}
