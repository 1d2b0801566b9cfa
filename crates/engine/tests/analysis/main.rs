//! Measures, listings, evaluation, insights and recommendations, through the library's interface.

mod backtest;
mod compare;
mod data;
mod evaluate;
mod insights;
mod lengths;
mod listings;
mod measures;
mod merge;
mod recommendations;
mod related;
