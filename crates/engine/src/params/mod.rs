//! Parameters. Each is declared once, as a field of a typed value, and that declaration serves the query
//! string, a job's body, the command-line flag, the spec and the Rust builder.

mod text;
mod typed;

pub use text::{Param, Params, Shape, invalid};
pub use typed::{IntoValue, Number, Parameters, Scalar, Slot};
