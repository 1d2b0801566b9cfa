//! What a page says of its whole result, as lines for people to read.

use serde_json::Value;

/// The name and value of each field of `object` that is a text or a number, and of each in a list of those.
pub fn entries(object: &Value) -> Vec<(String, String)> {
    let mut entries = Vec::new();
    for (name, field) in object.as_object().into_iter().flatten() {
        let values = field.as_array().map_or(std::slice::from_ref(field), Vec::as_slice);
        let simple = values.iter().filter(|value| !value.is_null() && !value.is_object());
        entries.extend(simple.map(|value| (name.clone(), plain(value))));
    }
    entries
}

/// The code and message of each of a summary's notes.
pub fn notes(summary: &Value) -> Vec<(String, String)> {
    let notes = summary["notes"].as_array().into_iter().flatten();
    notes.map(|note| (plain(&note["code"]), plain(&note["message"]))).collect()
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
