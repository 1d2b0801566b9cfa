//! The parameters of reading, and the limits that it sets.

use basketry_base::error::Result;
use basketry_engine::dataset::DUPLICATES;
use basketry_engine::params::{Param, Params, Shape};
use basketry_formats::read::{ProductColumns, READING_PARAMS, TABLE_PARAMS};
use basketry_library::{Limits, parse_size};
use std::sync::LazyLock;

/// Names and values, as Python has spelled them out.
pub type Pairs = Vec<(String, String)>;

pub const MEMORY_LIMIT: Param = Param::new(
    "memory_limit",
    Shape::Text,
    "Memory for the data and all work on it, in bytes or like `512MiB`. By default, half of what the machine has.",
);
const THREADS: Param = Param::integer("threads", 1..=1024, "Threads for one call; every core by default.");

pub fn reading_params() -> Vec<Param> {
    [READING_PARAMS, &[DUPLICATES, MEMORY_LIMIT, THREADS]].concat()
}

pub fn product_params() -> Vec<Param> {
    [ProductColumns::PARAMS, TABLE_PARAMS].concat()
}

pub fn checked(pairs: Pairs, known: &[Param]) -> Result<Params> {
    let params = Params::from_iter(pairs);
    params.check(&[known]).map(|()| params)
}

pub fn memory_limit(text: &str) -> Result<usize> {
    let size = parse_size(text, Limits::LEAST_MEMORY);
    size.map(|size| size.0 as usize)
        .map_err(|cause| MEMORY_LIMIT.invalid(format!("cannot be {text:?}: {cause}")))
}

pub fn limits(params: &Params) -> Result<Limits> {
    // Finding it out takes longer than a small question does.
    static USUAL_MEMORY: LazyLock<Option<usize>> = LazyLock::new(Limits::usual_memory);
    let memory = params.text(&MEMORY_LIMIT).map(memory_limit).transpose()?.or_else(|| *USUAL_MEMORY);
    let limits =
        Limits::default().memory(memory.ok_or_else(|| MEMORY_LIMIT.invalid("is needed on this machine"))?);
    Ok(params.value(&THREADS).into_iter().fold(limits, Limits::threads))
}
