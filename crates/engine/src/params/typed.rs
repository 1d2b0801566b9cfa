//! Parameters as typed values. Equal requests give equal values, however they were spelled, so these are
//! also the keys of caches.

use super::text::{Param, Params, Shape};
use basketry_base::error::Result;
use basketry_mining::rules::Decimal;
use std::collections::BTreeSet;
use std::fmt;

/// A struct that [`parameters!`](crate::parameters) declared.
pub trait Parameters: Default {
    fn params() -> Vec<Param>;

    /// Takes its own parameters out of `params`, and ignores any others.
    fn parse(params: &Params) -> Result<Self>;

    /// The parameters that are set, in one fixed order and spelling.
    fn to_params(&self) -> Params;

    /// Refuses what a builder can set but a request could not, such as a support of 7.
    fn check(&self) -> Result<()> {
        Self::parse(&self.to_params()).map(drop)
    }
}

/// Declares a struct whose fields are parameters, with a builder method for each. A field's comment is its
/// help text, `= shape` narrows what its type allows, and a field that is itself such a struct adds its own.
#[macro_export]
macro_rules! parameters {
    (
        $(#[$meta:meta])*
        pub struct $name:ident {
            $($(#[doc = $about:literal])* $(#[only($_rules:ident)])? $field:ident: $type:ty $(= $shape:expr)?,)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[doc = $about])* pub $field: $type,)*
        }

        impl $name {
            $($(#[doc = $about])*
            #[must_use]
            pub fn $field(mut self, value: impl $crate::params::IntoValue<<$type as $crate::params::Slot>::Value>) -> Self {
                $crate::params::Slot::put(&mut self.$field, value.into_value());
                self
            })*
        }

        const _: () = {
            use $crate::params::{Param, Parameters, Params, Slot};

            $(#[allow(non_upper_case_globals)]
            const $field: Param = Param {
                name: match stringify!($field).as_bytes() {
                    [b'r', b'#', ..] => stringify!($field).split_at(2).1,
                    _ => stringify!($field),
                },
                shape: [$($shape,)? <$type as Slot>::SHAPE][0],
                about: concat!($($about),*).trim_ascii(),
                is_for_rules: !stringify!($($_rules)?).is_empty(),
            };)*

            impl Parameters for $name {
                fn params() -> Vec<Param> {
                    [$(<$type as Slot>::declare($field)),*].concat()
                }

                fn parse(params: &Params) -> basketry_base::error::Result<Self> {
                    Ok(Self { $($field: Slot::read(&$field, params)?,)* })
                }

                fn to_params(&self) -> Params {
                    let mut params = Params::default();
                    $(self.$field.write(&$field, &mut params);)*
                    params
                }
            }
        };
    };
}

/// Declares an enum whose variants are the values of a parameter.
#[macro_export]
macro_rules! choices {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$about:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name { $($(#[$about])* $variant,)* }

        impl $name {
            pub const NAMES: &[&str] = &[$($text),*];

            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl $crate::params::Scalar for $name {
            const SHAPE: $crate::params::Shape = $crate::params::Shape::Choice(Self::NAMES);

            fn from_text(text: &str) -> Option<Self> {
                [$(Self::$variant),*].into_iter().find(|choice| choice.name() == text)
            }

            fn to_text(&self) -> String {
                self.name().to_owned()
            }
        }
    };
}

/// One value of a parameter.
pub trait Scalar: Sized {
    const SHAPE: Shape;

    fn from_text(text: &str) -> Option<Self>;

    fn to_text(&self) -> String;
}

macro_rules! scalars {
    ($($type:ty = $shape:expr,)*) => {$(
        impl Scalar for $type {
            const SHAPE: Shape = $shape;

            fn from_text(text: &str) -> Option<Self> {
                text.parse().ok()
            }

            fn to_text(&self) -> String {
                self.to_string()
            }
        }
    )*};
}

scalars! {
    String = Shape::Text,
    bool = Shape::Boolean,
    u32 = Shape::Integer { least: 1, most: u32::MAX as u64 },
    Number = Shape::Decimal,
}

/// A threshold, compared exactly as it was written: `0.07`, `"7%"` and `"7e-2"` are one number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Number(String);

impl Number {
    /// Text that is no number has been refused by [`Parameters::check`] before this is called.
    pub(crate) fn decimal(&self) -> Decimal {
        Decimal::parse(&self.0).unwrap_or_default()
    }
}

impl std::str::FromStr for Number {
    type Err = std::convert::Infallible;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(text.into_value())
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// What a builder method accepts for a value of type `V`.
pub trait IntoValue<V> {
    fn into_value(self) -> V;
}

impl<V> IntoValue<V> for V {
    fn into_value(self) -> V {
        self
    }
}

impl IntoValue<String> for &str {
    fn into_value(self) -> String {
        self.to_owned()
    }
}

impl IntoValue<Number> for &str {
    fn into_value(self) -> Number {
        Number(Decimal::parse(self).map_or_else(|| self.to_owned(), |decimal| decimal.to_string()))
    }
}

/// A float means the shortest decimal that prints as it.
impl IntoValue<Number> for f64 {
    fn into_value(self) -> Number {
        self.to_string().as_str().into_value()
    }
}

/// The type of a field: an optional value, a repeated one, or a group of further parameters.
pub trait Slot: Default {
    type Value;
    const SHAPE: Shape;

    fn put(&mut self, value: Self::Value);

    fn declare(param: Param) -> Vec<Param> {
        vec![param]
    }

    fn read(param: &Param, params: &Params) -> Result<Self>;

    fn write(&self, param: &Param, params: &mut Params);
}

macro_rules! slots {
    ($($type:ty, $shape:expr, $put:ident $(, $bound:ident)?;)*) => {$(
        impl<V: Scalar $(+ $bound)?> Slot for $type {
            type Value = V;
            const SHAPE: Shape = $shape;

            fn put(&mut self, value: V) {
                let _ = self.$put(value);
            }

            fn read(param: &Param, params: &Params) -> Result<Self> {
                let mut slot = Self::default();
                for text in params.texts(param) {
                    param.check(text)?;
                    slot.put(V::from_text(text).ok_or_else(|| param.invalid(format!("cannot be {text:?}")))?);
                }
                Ok(slot)
            }

            fn write(&self, param: &Param, params: &mut Params) {
                self.iter().for_each(|value| params.push(param.name, value.to_text()));
            }
        }
    )*};
}

slots! {
    Option<V>, V::SHAPE, insert;
    BTreeSet<V>, V::SHAPE.repeated(), insert, Ord;
    Vec<V>, V::SHAPE.repeated(), push;
}

impl<Group: Parameters> Slot for Group {
    type Value = Self;
    const SHAPE: Shape = Shape::Text;

    fn put(&mut self, value: Self) {
        *self = value;
    }

    fn declare(group: Param) -> Vec<Param> {
        let member = |param: Param| Param { is_for_rules: param.is_for_rules || group.is_for_rules, ..param };
        Self::params().into_iter().map(member).collect()
    }

    fn read(_: &Param, params: &Params) -> Result<Self> {
        Self::parse(params)
    }

    fn write(&self, _: &Param, params: &mut Params) {
        self.to_params().iter().for_each(|(name, value)| params.push(name, value));
    }
}
