//! Each function of the package, with its parameters and what answers it.

use crate::params::{product_params, reading_params};
use basketry_base::error::Result;
use basketry_engine::analysis::{
    AddUp, Analysis, Backtest, Compare, CountLengths, CountResults, Evaluate, FindInsights, ListItems,
    ListRelated, ListTransactions, Listing, Recommend,
};
use basketry_engine::params::{Param, Parameters, Params, Shape};
use basketry_engine::query::{Kind, Query};
use basketry_formats::write::Output;
use basketry_library::{Baskets, Table};
use basketry_shards::Request;
use pyo3::prelude::*;
use serde::Serialize;
use serde_json::json;

pub enum Reply {
    Table(Table),
    Json(String),
}

pub struct Question {
    pub name: &'static str,
    pub params: fn() -> Vec<Param>,
    pub answer: fn(&Baskets, &Params) -> Result<Reply>,
}

pub const QUESTIONS: &[Question] = &[
    Question {
        name: "itemsets",
        params: || with_measures(Query::itemset_params()),
        answer: |baskets, params| mine(baskets, &Query::parse(params)?, params),
    },
    Question {
        name: "rules",
        params: || with_measures(Query::rule_params()),
        answer: |baskets, params| mine(baskets, &Query::parse(params)?.kind(Kind::Rules), params),
    },
    Question {
        name: "recommendations",
        params: Recommend::params,
        answer: |baskets, params| baskets.recommendation_table(&Recommend::parse(params)?).map(Reply::Table),
    },
    Question::listing::<ListItems, _, _>("items"),
    Question::listing::<ListTransactions, _, _>("transactions"),
    Question::listing::<FindInsights, _, _>("insights"),
    Question::listing::<ListRelated, _, _>("related"),
    Question::listing::<Compare, _, _>("compare"),
    Question::json::<CountResults>("counts"),
    Question::json::<CountLengths>("lengths"),
    Question::json::<AddUp>("totals"),
    Question::json::<Evaluate>("evaluate"),
    Question::json::<Backtest>("backtest"),
];

impl Question {
    const fn listing<A, Row, Summary>(name: &'static str) -> Self
    where
        A: Analysis<Answer = Listing<Row, Summary>>,
        Row: Serialize + Send + Sync + 'static,
        Summary: Serialize + Send + Sync + 'static,
    {
        let answer =
            |baskets: &Baskets, params: &Params| baskets.list_table(&A::parse(params)?).map(Reply::Table);
        Self { name, params: A::params, answer }
    }

    const fn json<A: Analysis<Answer: Serialize>>(name: &'static str) -> Self {
        let answer =
            |baskets: &Baskets, params: &Params| Ok(Reply::Json(to_json(&baskets.ask(&A::parse(params)?)?)));
        Self { name, params: A::params, answer }
    }
}

fn with_measures(params: Vec<Param>) -> Vec<Param> {
    params.into_iter().chain(Output::params().into_iter().filter(|param| param.name == "measures")).collect()
}

fn mine(baskets: &Baskets, query: &Query, params: &Params) -> Result<Reply> {
    baskets.mine_table(query, Output::parse(params)?.measures.is_some()).map(Reply::Table)
}

pub fn to_json(answer: &impl Serialize) -> String {
    serde_json::to_string(answer).expect("an answer is plain data")
}

/// For each function, its parameters as JSON. Docstrings and type stubs are made from these.
#[pyfunction]
pub fn parameters() -> String {
    let describe = |param: Param| {
        let (holds, choices) = match param.shape {
            Shape::Text | Shape::Texts => ("text", &[][..]),
            Shape::Integer { .. } => ("integer", &[][..]),
            Shape::Decimal | Shape::Share => ("number", &[][..]),
            Shape::Boolean => ("boolean", &[][..]),
            Shape::Choice(choices) | Shape::Choices(choices) => ("choice", choices),
        };
        let (name, about, repeats) = (param.name, param.about, param.shape.repeats());
        json!({"name": name, "about": about, "holds": holds, "choices": choices, "repeats": repeats})
    };
    let others = [
        ("read", reading_params()),
        ("with_products", product_params()),
        ("spark_itemsets", Request::params(false)),
        ("spark_rules", Request::params(true)),
    ];
    let all = QUESTIONS.iter().map(|question| (question.name, (question.params)())).chain(others);
    let described = all.map(|(name, params)| (name.to_owned(), params.into_iter().map(describe).collect()));
    to_json(&serde_json::Map::from_iter(described))
}
