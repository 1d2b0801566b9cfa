//! Mining through the library, against the definitions worked out by brute force.

mod advice;
mod brute;
mod defaults;
mod extremes;
mod forecast;
mod formats;
mod itemsets;
mod orders;
mod rules;
mod shop;
mod tables;
mod top;

use basketry_base::budget::Work;
use basketry_base::error::Result;
use basketry_engine::dataset::{Dataset, Rows, Texts};
use basketry_engine::params::{Parameters, Params};
use basketry_engine::query::{Kind, Plan, Purpose, Query};
use basketry_engine::results::Results;
use basketry_engine::view::Views;
use basketry_formats::write::{self, Presentation};
use basketry_mining::{Form, Tuning, Vector};
use serde_json::Value;
use std::sync::{Arc, Mutex};

/// Item `7` is named `i0007`, so names are in the order of their numbers.
fn name(item: u32) -> String {
    format!("i{item:04}")
}

fn named_dataset(names: &[String], transactions: &[Vec<u32>]) -> Dataset {
    let work = Work::unlimited(1);
    let mut rows = Rows::new(work.account()).unwrap();
    transactions.iter().for_each(|row| rows.push(row.iter().copied()).unwrap());
    Dataset::new(Texts::collect(work.account(), names).unwrap(), rows, &work).unwrap()
}

fn dataset(transactions: &[Vec<u32>]) -> Arc<Views> {
    let width = transactions.iter().flatten().max().map_or(0, |last| last + 1).max(8);
    views(named_dataset(&(0..width).map(name).collect::<Vec<_>>(), transactions))
}

fn params(query: &str) -> Params {
    query.split('&').filter_map(|pair| pair.split_once('=')).collect()
}

fn plan(dataset: &Arc<Views>, query: &str) -> Result<Plan> {
    Plan::new(dataset, &Query::parse(&params(query))?, Purpose::Page)
}

fn page(results: &Results, view: &str, work: &Work) -> Value {
    let presentation = Presentation::new(&Query::itemsets(results.kind()), &params(view)).unwrap();
    serde_json::from_slice(&write::page(results, &presentation, |offset| offset.to_string(), work).unwrap())
        .unwrap()
}

/// The whole result as `basketry mine` writes it.
fn written(plan: &Plan, view: &str, work: &Work) -> String {
    let (presentation, bytes) =
        (Presentation::new(&Query::itemsets(plan.kind()), &params(view)).unwrap(), Mutex::new(Vec::new()));
    let outlet = |more: &[u8]| {
        bytes.lock().unwrap().extend_from_slice(more);
        Ok(())
    };
    write::write(plan, &presentation, &outlet, work).unwrap();
    String::from_utf8(bytes.into_inner().unwrap()).unwrap()
}

fn sorted_rows(plan: &Plan, view: &str, work: &Work) -> Vec<Value> {
    let text = written(plan, &format!("format=ndjson&{view}"), work);
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn items(list: &Value) -> Vec<u32> {
    list.as_array().unwrap().iter().map(|name| name.as_str().unwrap()[1..].parse().unwrap()).collect()
}

/// Every form of base on every vector level.
fn tunings() -> Vec<Tuning> {
    let forms =
        [None, Some(Form::FpTree), Some(Form::OccurrenceLists), Some(Form::Tidsets), Some(Form::BitmaskRows)];
    Vector::available().into_iter().flat_map(|vector| forms.map(|form| Tuning { vector, form })).collect()
}

fn views(dataset: Dataset) -> Arc<Views> {
    Views::new(dataset, None, &Work::unlimited(1)).unwrap()
}
