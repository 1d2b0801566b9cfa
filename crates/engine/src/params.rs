//! Parameters. Each is declared once, as a [`Param`] in the module that uses it, and that one
//! declaration serves the query string, the JSON body, the command-line flag and the spec.

use basketry_base::error::{Code, Error, Result, near};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// What a parameter's value looks like.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Text,
    /// Text that may be given several times.
    Texts,
    Integer {
        least: u64,
        most: u64,
    },
    Boolean,
    Choice(&'static [&'static str]),
}

/// The declaration of one parameter.
#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub name: &'static str,
    pub shape: Shape,
    pub about: &'static str,
}

impl Param {
    pub const fn new(name: &'static str, shape: Shape, about: &'static str) -> Self {
        Self { name, shape, about }
    }

    pub const fn integer(name: &'static str, range: RangeInclusive<u64>, about: &'static str) -> Self {
        Self::new(name, Shape::Integer { least: *range.start(), most: *range.end() }, about)
    }

    /// An error that reads "`name` {complaint}".
    pub fn invalid(&self, complaint: impl AsRef<str>) -> Error {
        Code::InvalidParameter.because(format!("`{}` {}", self.name, complaint.as_ref()))
    }

    fn check(&self, value: &str) -> Result<()> {
        let expected = match self.shape {
            Shape::Integer { least, most } if !value.parse().is_ok_and(|n| (least..=most).contains(&n)) => {
                format!("a whole number from {least} to {most}")
            }
            Shape::Boolean if value.parse::<bool>().is_err() => "true or false".to_owned(),
            Shape::Choice(choices) if !choices.contains(&value) => format!("one of {}", choices.join(", ")),
            _ => return Ok(()),
        };
        Err(self.invalid(format!("must be {expected}, not {value:?}")))
    }
}

/// Parameters as a user gave them: names and values, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Params(Vec<(String, String)>);

impl Params {
    /// Refuses a parameter that is not in `known`, repeats when it may not, or has the wrong shape.
    /// The getters below rely on this check.
    pub fn check(&self, known: &[&[Param]]) -> Result<()> {
        let known = || known.iter().copied().flatten();
        for (name, value) in self.iter() {
            let Some(param) = known().find(|param| param.name == name) else {
                return Err(unknown(name, known().map(|param| param.name).collect()));
            };
            param.check(value)?;
            if !matches!(param.shape, Shape::Texts) && self.texts(param).nth(1).is_some() {
                return Err(param.invalid("is given more than once"));
            }
        }
        Ok(())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub fn texts<'a>(&'a self, param: &Param) -> impl Iterator<Item = &'a str> + use<'a> {
        let wanted = param.name;
        self.iter().filter(move |(name, _)| *name == wanted).map(|(_, value)| value)
    }

    pub fn text(&self, param: &Param) -> Option<&str> {
        self.texts(param).next()
    }

    /// The value of an integer or boolean parameter.
    pub fn value<T: std::str::FromStr>(&self, param: &Param) -> Option<T> {
        self.text(param)?.parse().ok()
    }

    pub fn has(&self, param: &Param) -> bool {
        self.text(param).is_some()
    }

    /// These parameters with `param` set to `value` alone.
    pub fn with(mut self, param: &Param, value: impl ToString) -> Self {
        self.0.retain(|(name, _)| name != param.name);
        self.0.push((param.name.to_owned(), value.to_string()));
        self
    }

    /// Only the parameters in `wanted`, in a canonical order, so that equal requests compare equal.
    pub fn only(&self, wanted: &[&[Param]]) -> Self {
        let pairs = |param: &Param| self.texts(param).map(|value| (param.name, value)).collect::<Vec<_>>();
        wanted.iter().copied().flatten().flat_map(pairs).collect()
    }
}

impl<Name: Into<String>, Value: Into<String>> FromIterator<(Name, Value)> for Params {
    fn from_iter<I: IntoIterator<Item = (Name, Value)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}

fn unknown(name: &str, known: Vec<&str>) -> Error {
    let hint = match near(name, known.iter().copied(), 1).first() {
        Some(nearest) => format!("Did you mean `{nearest}`?"),
        None if known.is_empty() => "No parameters apply here.".to_owned(),
        None => format!("These apply: {}.", known.join(", ")),
    };
    Code::InvalidParameter.because(format!("`{name}` is not a parameter here")).hint(hint)
}
