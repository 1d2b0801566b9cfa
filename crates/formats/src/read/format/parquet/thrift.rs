//! Enough of Thrift's compact protocol to see what a footer or a page's header claims, allocating nothing.

use super::damaged;
use basketry_base::error::Result;
use std::io::{self, Read};

pub const TRUE: u8 = 1;
pub const FALSE: u8 = 2;
const BYTE: u8 = 3;
const I16: u8 = 4;
pub const I32: u8 = 5;
const I64: u8 = 6;
const DOUBLE: u8 = 7;
pub const BINARY: u8 = 8;
pub const LIST: u8 = 9;
const SET: u8 = 10;
pub const STRUCT: u8 = 12;

/// Parquet's own structures nest less than half as deep.
const MOST_DEPTH: usize = 16;

pub struct Thrift<R> {
    pub bytes: R,
    depth: usize,
}

impl<R: Read> Thrift<R> {
    pub fn new(bytes: R) -> Self {
        Self { bytes, depth: 0 }
    }

    pub fn varint(&mut self) -> Result<u64> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte()?;
            value |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(damaged("a number is too long"))
    }

    pub fn integer(&mut self) -> Result<i64> {
        self.varint().map(|zigzag| (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }

    /// Passes over a string, and returns its length.
    pub fn binary(&mut self) -> Result<u64> {
        let len = self.varint()?;
        let passed = io::copy(&mut self.bytes.by_ref().take(len), &mut io::sink()).map_err(damaged)?;
        if passed == len { Ok(len) } else { Err(damaged("a name is cut short")) }
    }

    /// Calls `visit` with the id and the type of each field of a struct. It must read or skip the value.
    pub fn each_field(&mut self, mut visit: impl FnMut(&mut Self, i16, u8) -> Result<()>) -> Result<()> {
        let mut id: i16 = 0;
        while let header = self.byte()?
            && header & 15 != 0
        {
            id = if header < 16 { self.integer()? as i16 } else { id.wrapping_add((header >> 4).into()) };
            visit(self, id, header & 15)?;
        }
        Ok(())
    }

    /// Calls `visit` with the type of each element of a list. It must read or skip the value.
    pub fn each_element(&mut self, mut visit: impl FnMut(&mut Self, u8) -> Result<()>) -> Result<()> {
        let header = self.byte()?;
        let len = if header >> 4 == 15 { self.varint()? } else { (header >> 4).into() };
        // Only a field has its truth in its type.
        let kind = if matches!(header & 15, TRUE | FALSE) { BYTE } else { header & 15 };
        (0..len).try_for_each(|_| visit(self, kind))
    }

    pub fn skip(&mut self, kind: u8) -> Result<()> {
        self.depth += 1;
        match kind {
            _ if self.depth > MOST_DEPTH => return Err(damaged("its metadata nests too deeply")),
            TRUE | FALSE => {}
            BYTE => _ = self.byte()?,
            I16 | I32 | I64 => _ = self.varint()?,
            DOUBLE => self.bytes.read_exact(&mut [0; 8]).map_err(damaged)?,
            BINARY => _ = self.binary()?,
            LIST | SET => self.each_element(Self::skip)?,
            STRUCT => self.each_field(|thrift, _, kind| thrift.skip(kind))?,
            _ => return Err(damaged("its metadata has a value of an unknown type")),
        }
        self.depth -= 1;
        Ok(())
    }

    fn byte(&mut self) -> Result<u8> {
        let mut byte = [0];
        self.bytes.read_exact(&mut byte).map_err(|_| damaged("it is cut short"))?;
        Ok(byte[0])
    }
}
