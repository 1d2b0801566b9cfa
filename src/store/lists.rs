//! The three kinds of list that stored files are made of. Each begins with its length.
//!
//! - Numbers come in blocks, which give each number the fewest bytes that the block's largest needs.
//! - Wide numbers are the same, but a block holds their distances from its least, so times and money are short.
//! - Texts are their lengths, as numbers, and then their bytes.

use super::disk_error;
use basketry_base::budget::{Account, Buffer, Work};
use basketry_base::error::{Code, Result};
use basketry_engine::dataset::Texts;
use std::io::{Read, Write};
use std::ops::Range;

/// Numbers in a block.
const BLOCK: usize = 1 << 16;
/// Shorter, so that one large amount widens few others.
const WIDE_BLOCK: usize = 1 << 11;

/// The bytes that a number up to `most` takes.
fn width_of(most: u64) -> usize {
    (most | 1).ilog2() as usize / 8 + 1
}

/// Calls `$function::<WIDTH>`, whose loop is quick because it knows the width.
macro_rules! with_width {
    ($width:expr, $function:ident $arguments:tt) => {
        match $width {
            1 => $function::<1> $arguments,
            2 => $function::<2> $arguments,
            3 => $function::<3> $arguments,
            4 => $function::<4> $arguments,
            5 => $function::<5> $arguments,
            6 => $function::<6> $arguments,
            7 => $function::<7> $arguments,
            _ => $function::<8> $arguments,
        }
    };
}

fn pack<const WIDTH: usize>(numbers: impl Iterator<Item = u64>, bytes: &mut [u8]) {
    for (bytes, number) in bytes.as_chunks_mut::<WIDTH>().0.iter_mut().zip(numbers) {
        bytes.copy_from_slice(&number.to_le_bytes()[..WIDTH]);
    }
}

fn unpack<const WIDTH: usize>(bytes: &[u8], numbers: &mut [impl Widened], least: i64) {
    for (bytes, number) in bytes.as_chunks::<WIDTH>().0.iter().zip(numbers) {
        let mut wide = [0; 8];
        wide[..WIDTH].copy_from_slice(bytes);
        number.set(least.wrapping_add(i64::from_le_bytes(wide)));
    }
}

/// A type that numbers are unpacked into.
trait Widened {
    fn set(&mut self, number: i64);
}

impl Widened for u32 {
    #[inline(always)]
    fn set(&mut self, number: i64) {
        *self = number as u32;
    }
}

impl Widened for i64 {
    #[inline(always)]
    fn set(&mut self, number: i64) {
        *self = number;
    }
}

pub struct Encoder<'a> {
    output: &'a mut dyn Write,
    block: Vec<u8>,
    work: &'a Work,
}

impl<'a> Encoder<'a> {
    pub fn new(output: &'a mut dyn Write, work: &'a Work) -> Self {
        Self { output, block: Vec::new(), work }
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.output.write_all(bytes).map_err(disk_error)
    }

    fn block(&mut self, numbers: impl ExactSizeIterator<Item = u64>, most: u64) -> Result<()> {
        self.work.check()?;
        let width = width_of(most);
        self.block.resize(1 + numbers.len() * width, 0);
        self.block[0] = width as u8;
        with_width!(width, pack(numbers, &mut self.block[1..]));
        self.output.write_all(&self.block).map_err(disk_error)
    }

    /// `len` numbers, of which `run` gives any range.
    pub fn numbers<I>(&mut self, len: usize, run: impl Fn(Range<usize>) -> I) -> Result<()>
    where
        I: ExactSizeIterator<Item = u32>,
    {
        self.bytes(&(len as u64).to_le_bytes())?;
        (0..len).step_by(BLOCK).try_for_each(|start| {
            let range = start..len.min(start + BLOCK);
            let most = run(range.clone()).fold(0, |bits, number| bits | number);
            self.block(run(range).map(u64::from), most.into())
        })
    }

    /// One number for each of `values`.
    pub fn each<T>(&mut self, values: &[T], number: impl Fn(&T) -> u32) -> Result<()> {
        self.numbers(values.len(), |range| values[range].iter().map(&number))
    }

    pub fn slice(&mut self, numbers: &[u32]) -> Result<()> {
        self.each(numbers, |&number| number)
    }

    /// One wide number for each of `values`.
    pub fn wide<T>(&mut self, values: &[T], number: impl Fn(&T) -> i64) -> Result<()> {
        self.bytes(&(values.len() as u64).to_le_bytes())?;
        values.chunks(WIDE_BLOCK).try_for_each(|values| {
            let numbers = values.iter().map(&number);
            let (least, most) =
                numbers.clone().fold((i64::MAX, i64::MIN), |(least, most), it| (least.min(it), most.max(it)));
            self.bytes(&least.to_le_bytes())?;
            self.block(numbers.map(|number| number.wrapping_sub(least) as u64), most.abs_diff(least))
        })
    }

    pub fn texts(&mut self, texts: &Texts) -> Result<()> {
        let (text, ends) = texts.parts();
        self.gaps(ends)?;
        text.as_bytes()
            .chunks(1 << 20)
            .try_for_each(|bytes| self.work.check().and_then(|()| self.bytes(bytes)))
    }

    /// A list of one text.
    pub fn text(&mut self, text: &str) -> Result<()> {
        self.slice(&[text.len() as u32])?;
        self.bytes(text.as_bytes())
    }

    /// Rising numbers, as the steps between them, which are smaller.
    pub fn gaps(&mut self, rising: &[u32]) -> Result<()> {
        let before = |at: usize| at.checked_sub(1).map_or(0, |before| rising[before]);
        self.numbers(rising.len(), |range| range.map(|at| rising[at] - before(at)))
    }
}

/// Reads what an [`Encoder`] wrote, and trusts it: the file's checksum comes first.
pub struct Decoder<'a> {
    input: &'a mut dyn Read,
    block: Vec<u8>,
    pub account: &'a Account,
    work: &'a Work,
}

impl<'a> Decoder<'a> {
    pub fn new(input: &'a mut dyn Read, account: &'a Account, work: &'a Work) -> Self {
        Self { input, block: Vec::new(), account, work }
    }

    pub fn bytes<const LEN: usize>(&mut self) -> Result<[u8; LEN]> {
        let mut bytes = [0; LEN];
        self.input.read_exact(&mut bytes).map_err(disk_error)?;
        Ok(bytes)
    }

    fn zeros<T: Clone + Default>(&mut self) -> Result<Buffer<T>> {
        Buffer::filled(self.account, T::default(), u64::from_le_bytes(self.bytes()?) as usize)
    }

    fn block(&mut self, numbers: &mut [impl Widened], least: i64) -> Result<()> {
        self.work.check()?;
        let [width] = self.bytes()?;
        self.block.resize(numbers.len() * usize::from(width), 0);
        self.input.read_exact(&mut self.block).map_err(disk_error)?;
        with_width!(width, unpack(&self.block, numbers, least));
        Ok(())
    }

    pub fn numbers(&mut self) -> Result<Buffer<u32>> {
        let mut numbers = self.zeros()?;
        numbers.chunks_mut(BLOCK).try_for_each(|block| self.block(block, 0))?;
        Ok(numbers)
    }

    pub fn wide(&mut self) -> Result<Buffer<i64>> {
        let mut numbers = self.zeros()?;
        for block in numbers.chunks_mut(WIDE_BLOCK) {
            let least = i64::from_le_bytes(self.bytes()?);
            self.block(block, least)?;
        }
        Ok(numbers)
    }

    pub fn texts(&mut self) -> Result<Texts> {
        let ends = self.gaps()?;
        let mut text = Buffer::filled(self.account, 0, ends.last().map_or(0, |&end| end as usize))?;
        for bytes in text.chunks_mut(1 << 20) {
            self.work.check()?;
            self.input.read_exact(bytes).map_err(disk_error)?;
        }
        let text =
            String::from_utf8(text.into_vec()).map_err(|error| Code::Internal.because(error.to_string()))?;
        Texts::from_parts(self.account, text, ends)
    }

    pub fn text(&mut self) -> Result<String> {
        Ok(self.texts()?.get(0).to_owned())
    }

    pub fn gaps(&mut self) -> Result<Buffer<u32>> {
        let (mut rising, mut sum) = (self.numbers()?, 0);
        for number in rising.iter_mut() {
            sum += *number;
            *number = sum;
        }
        Ok(rising)
    }
}
