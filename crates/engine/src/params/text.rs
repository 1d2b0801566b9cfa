//! Parameters as text, which is how they arrive.

use basketry_base::error::{Code, Error, Result, near};
use basketry_mining::rules::Decimal;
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
    /// An exact decimal from 0 up.
    Decimal,
    /// An exact decimal from 0 to 1, or a percentage.
    Share,
    Boolean,
    Choice(&'static [&'static str]),
    /// A choice that may be given several times.
    Choices(&'static [&'static str]),
}

impl Shape {
    pub fn repeats(self) -> bool {
        matches!(self, Self::Texts | Self::Choices(_))
    }

    pub(super) const fn repeated(self) -> Self {
        if let Self::Choice(choices) = self { Self::Choices(choices) } else { Self::Texts }
    }
}

/// The declaration of one parameter.
#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub name: &'static str,
    pub shape: Shape,
    pub about: &'static str,
    /// Whether it has no meaning for itemsets.
    pub is_for_rules: bool,
}

impl Param {
    pub const fn new(name: &'static str, shape: Shape, about: &'static str) -> Self {
        Self { name, shape, about, is_for_rules: false }
    }

    pub const fn integer(name: &'static str, range: RangeInclusive<u64>, about: &'static str) -> Self {
        Self::new(name, Shape::Integer { least: *range.start(), most: *range.end() }, about)
    }

    /// An error that reads "`name` {complaint}".
    pub fn invalid(&self, complaint: impl AsRef<str>) -> Error {
        invalid(self.name, complaint)
    }

    pub(super) fn check(&self, value: &str) -> Result<()> {
        let expected = match self.shape {
            Shape::Integer { least, most } if !value.parse().is_ok_and(|n| (least..=most).contains(&n)) => {
                format!("a whole number from {least} to {most}")
            }
            Shape::Decimal | Shape::Share => return self.check_decimal(value),
            Shape::Boolean if value.parse::<bool>().is_err() => "true or false".to_owned(),
            Shape::Choice(choices) | Shape::Choices(choices) if !choices.contains(&value) => {
                format!("one of {}", choices.join(", "))
            }
            _ => return Ok(()),
        };
        Err(self.invalid(format!("must be {expected}, not {value:?}")))
    }

    fn check_decimal(&self, text: &str) -> Result<()> {
        let Some(decimal) = Decimal::parse(text) else {
            return Err(self.invalid(format!("must be a number from 0 up, not {text:?}")).hint(self.about));
        };
        if matches!(self.shape, Shape::Decimal) || decimal.is_met_by(1, 1) {
            return Ok(());
        }
        let number = text.trim_end_matches('%');
        let or_count = if self.name == "min_support" {
            format!(", or `min_count={number}` for a count")
        } else {
            String::new()
        };
        let error = self.invalid(format!("must be at most 1 (100%), not {text}"));
        Err(error.hint(format!("Write `{}={number}%` for a percentage{or_count}.", self.name)))
    }
}

/// An error that reads "`name` {complaint}".
pub fn invalid(name: &str, complaint: impl AsRef<str>) -> Error {
    Code::InvalidParameter.because(format!("`{name}` {}", complaint.as_ref()))
}

/// Parameters as a user gave them: names and values, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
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
            if !param.shape.repeats() && self.texts(param).nth(1).is_some() {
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

    pub fn push(&mut self, name: &str, value: impl ToString) {
        self.0.push((name.to_owned(), value.to_string()));
    }

    pub fn without(mut self, name: &str) -> Self {
        self.0.retain(|(own, _)| own != name);
        self
    }

    /// These parameters with `param` set to `value` alone.
    pub fn with(self, param: &Param, value: impl ToString) -> Self {
        let mut params = self.without(param.name);
        params.push(param.name, value);
        params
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
