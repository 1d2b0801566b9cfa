//! A row's cells, by way of its `Serialize`, so that its fields are written down only once.

use super::batch::CellPart;
use basketry_base::error::{Code, Error, Result};
use basketry_engine::columns::Amount;
use basketry_engine::dataset::Money;
use serde::ser::{self, Impossible, Serialize, SerializeMap, SerializeSeq, SerializeStruct, Serializer};
use std::fmt;

/// Shows `visit` each part of each cell, with the name of its column.
pub fn flatten(row: &impl Serialize, visit: impl FnMut(&str, CellPart) -> Result<()>) -> Result<()> {
    let mut walker = CellWalker { visit, name: String::new(), within: Within::Object };
    row.serialize(&mut walker).map_err(|WalkError(error)| error)
}

/// What the value at hand is a part of.
#[derive(PartialEq)]
enum Within {
    Object,
    Key,
    List,
    Money,
}

struct CellWalker<Visit> {
    visit: Visit,
    /// The keys that lead to the value at hand, joined by `_`.
    name: String,
    within: Within,
}

#[derive(Debug)]
struct WalkError(Error);

type Walked<T = ()> = Result<T, WalkError>;

impl fmt::Display for WalkError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl std::error::Error for WalkError {}

impl ser::Error for WalkError {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self(Code::Internal.because(format!("A row does not fit a table: {cause}")))
    }
}

impl<Visit: FnMut(&str, CellPart) -> Result<()>> CellWalker<Visit> {
    fn put(&mut self, part: CellPart) -> Walked {
        (self.visit)(&self.name, part).map_err(WalkError)
    }

    fn count(&mut self, count: impl TryInto<u32>) -> Walked {
        let count = count.try_into().map_err(|_| ser::Error::custom("a number that is no count"))?;
        self.put(CellPart::Amount(Amount::Count(count)))
    }

    fn walk(&mut self, within: Within, value: &(impl Serialize + ?Sized)) -> Walked {
        let outer = std::mem::replace(&mut self.within, within);
        value.serialize(&mut *self)?;
        self.within = outer;
        Ok(())
    }
}

/// Defines the methods for what no column can hold.
macro_rules! refuse {
    ($($method:ident($($argument:ty),*) -> $output:ty;)*) => {$(
        fn $method(self, $(_: $argument),*) -> Walked<$output> {
            Err(ser::Error::custom(stringify!($method)))
        }
    )*};
}

type Never = Impossible<(), WalkError>;

impl<'a, Visit: FnMut(&str, CellPart) -> Result<()>> Serializer for &'a mut CellWalker<Visit> {
    type Ok = ();
    type Error = WalkError;
    type SerializeSeq = Self;
    type SerializeMap = ObjectWalker<'a, Visit>;
    type SerializeStruct = ObjectWalker<'a, Visit>;
    type SerializeTuple = Never;
    type SerializeTupleStruct = Never;
    type SerializeTupleVariant = Never;
    type SerializeStructVariant = Never;

    /// So that [`Money`] comes as its whole number of units.
    fn is_human_readable(&self) -> bool {
        false
    }

    fn serialize_str(self, text: &str) -> Walked {
        match self.within {
            Within::Key => self.name.push_str(text),
            Within::List => self.put(CellPart::Name(text))?,
            _ => self.put(CellPart::Text(text))?,
        }
        Ok(())
    }

    fn serialize_u32(self, count: u32) -> Walked {
        self.count(count)
    }

    fn serialize_u64(self, count: u64) -> Walked {
        self.count(count)
    }

    fn serialize_i64(self, number: i64) -> Walked {
        match self.within {
            Within::Money => self.put(CellPart::Amount(Amount::Money(Money(number)))),
            _ => self.count(number),
        }
    }

    fn serialize_f64(self, real: f64) -> Walked {
        self.put(CellPart::Amount(Amount::Real(real)))
    }

    /// Only a measure can be null.
    fn serialize_none(self) -> Walked {
        self.serialize_f64(f64::NAN)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Walked {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Walked {
        if name == Money::SERIALIZED_AS { self.walk(Within::Money, value) } else { value.serialize(self) }
    }

    fn serialize_seq(self, _: Option<usize>) -> Walked<Self> {
        Ok(self)
    }

    fn serialize_map(self, _: Option<usize>) -> Walked<Self::SerializeMap> {
        if !self.name.is_empty() {
            self.name.push('_');
        }
        Ok(ObjectWalker { prefix: self.name.len(), walker: self })
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Walked<Self::SerializeStruct> {
        self.serialize_map(None)
    }

    fn serialize_newtype_variant<T: ?Sized>(self, _: &'static str, _: u32, _: &'static str, _: &T) -> Walked {
        Err(ser::Error::custom("serialize_newtype_variant"))
    }

    refuse! {
        serialize_bool(bool) -> ();
        serialize_i8(i8) -> ();
        serialize_i16(i16) -> ();
        serialize_i32(i32) -> ();
        serialize_u8(u8) -> ();
        serialize_u16(u16) -> ();
        serialize_f32(f32) -> ();
        serialize_char(char) -> ();
        serialize_bytes(&[u8]) -> ();
        serialize_unit() -> ();
        serialize_unit_struct(&'static str) -> ();
        serialize_unit_variant(&'static str, u32, &'static str) -> ();
        serialize_tuple(usize) -> Never;
        serialize_tuple_struct(&'static str, usize) -> Never;
        serialize_tuple_variant(&'static str, u32, &'static str, usize) -> Never;
        serialize_struct_variant(&'static str, u32, &'static str, usize) -> Never;
    }
}

impl<Visit: FnMut(&str, CellPart) -> Result<()>> SerializeSeq for &mut CellWalker<Visit> {
    type Ok = ();
    type Error = WalkError;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, name: &T) -> Walked {
        self.walk(Within::List, name)
    }

    fn end(self) -> Walked {
        self.put(CellPart::EndOfList)
    }
}

struct ObjectWalker<'a, Visit> {
    walker: &'a mut CellWalker<Visit>,
    /// How much of the name all of this object's columns share.
    prefix: usize,
}

impl<Visit: FnMut(&str, CellPart) -> Result<()>> SerializeMap for ObjectWalker<'_, Visit> {
    type Ok = ();
    type Error = WalkError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Walked {
        self.walker.name.truncate(self.prefix);
        self.walker.walk(Within::Key, key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Walked {
        self.walker.walk(Within::Object, value)
    }

    fn end(self) -> Walked {
        Ok(())
    }
}

impl<Visit: FnMut(&str, CellPart) -> Result<()>> SerializeStruct for ObjectWalker<'_, Visit> {
    type Ok = ();
    type Error = WalkError;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &'static str, value: &T) -> Walked {
        self.serialize_entry(key, value)
    }

    fn end(self) -> Walked {
        Ok(())
    }
}
