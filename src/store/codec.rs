//! A dataset as bytes. Everything is a list of numbers: its length, then blocks that each take the
//! fewest bytes a number that their largest needs. A list of texts is their lengths, then their bytes.

use super::disk_error;
use basketry_base::budget::{Account, Buffer, Work};
use basketry_base::error::{Code, Result};
use basketry_engine::dataset::{Attribute, Dataset, Field, Rows, Texts};
use std::io::{Read, Write};
use std::ops::Range;

/// Numbers in a block.
const BLOCK: usize = 1 << 16;

pub fn encode(dataset: &Dataset, output: impl Write, work: &Work) -> Result<()> {
    let mut encoder = Encoder { output, block: Vec::new(), work };
    let (starts, items) = dataset.rows.parts();
    encoder.slice(&[dataset.folds_case.into(), dataset.ids.is_some().into()])?;
    encoder.texts(&dataset.names)?;
    encoder.slice(&dataset.counts)?;
    // Lengths are smaller numbers than starts.
    encoder.numbers(starts.len(), |rows| rows.map(|row| starts[row] - starts[row.saturating_sub(1)]))?;
    encoder.slice(items)?;
    dataset.ids.iter().try_for_each(|ids| encoder.texts(ids))?;
    encoder.texts(&Texts::collect(work.account(), dataset.attributes.iter().map(|column| &column.name))?)?;
    for Attribute { values, of_row, .. } in &dataset.attributes {
        encoder.texts(values)?;
        // `MISSING` wraps to 0.
        encoder.numbers(of_row.len(), |rows| of_row[rows].iter().map(|value| value.wrapping_add(1)))?;
    }
    encoder.texts(&Texts::collect(work.account(), dataset.fields.iter().map(|field| &field.name))?)?;
    dataset.fields.iter().try_for_each(|field| encoder.slice(&field.items))
}

/// `input` must be what [`encode`] wrote.
pub fn decode(input: impl Read, account: &Account, work: &Work) -> Result<Dataset> {
    let mut decoder = Decoder { input, block: Vec::new(), account, work };
    let flags = decoder.numbers()?;
    let (names, counts, mut starts) = (decoder.texts()?, decoder.numbers()?, decoder.numbers()?);
    (1..starts.len()).for_each(|row| starts[row] += starts[row - 1]);
    let rows = Rows::from_parts(starts, decoder.numbers()?);
    let ids = (flags[1] != 0).then(|| decoder.texts()).transpose()?;
    let (mut attributes, mut fields) = (Vec::new(), Vec::new());
    for name in decoder.texts()?.iter() {
        let (values, mut of_row) = (decoder.texts()?, decoder.numbers()?);
        of_row.iter_mut().for_each(|value| *value = value.wrapping_sub(1));
        attributes.push(Attribute { name: name.to_owned(), values, of_row });
    }
    for name in decoder.texts()?.iter() {
        fields.push(Field { name: name.to_owned(), items: decoder.numbers()? });
    }
    Ok(Dataset {
        names,
        rows,
        counts,
        ids,
        attributes,
        fields,
        folds_case: flags[0] != 0,
        times: None,
        values: None,
        item_column: None,
        votes: Vec::new(),
    })
}

fn blocks(len: usize) -> impl Iterator<Item = Range<usize>> {
    (0..len).step_by(BLOCK).map(move |start| start..len.min(start + BLOCK))
}

struct Encoder<'a, W> {
    output: W,
    block: Vec<u8>,
    work: &'a Work,
}

impl<W: Write> Encoder<'_, W> {
    fn numbers<I>(&mut self, len: usize, part: impl Fn(Range<usize>) -> I) -> Result<()>
    where
        I: Iterator<Item = u32>,
    {
        self.output.write_all(&(len as u64).to_le_bytes()).map_err(disk_error)?;
        for range in blocks(len) {
            self.work.check()?;
            let width = part(range.clone()).fold(1, |bits, number| bits | number).ilog2() as usize / 8 + 1;
            self.block.resize(1 + range.len() * width, 0);
            self.block[0] = width as u8;
            let packs = [pack::<1, I>, pack::<2, I>, pack::<3, I>, pack::<4, I>];
            packs[width - 1](part(range), &mut self.block[1..]);
            self.output.write_all(&self.block).map_err(disk_error)?;
        }
        Ok(())
    }

    fn slice(&mut self, numbers: &[u32]) -> Result<()> {
        self.numbers(numbers.len(), |range| numbers[range].iter().copied())
    }

    fn texts(&mut self, texts: &Texts) -> Result<()> {
        self.numbers(texts.len(), |range| range.map(|index| texts.get(index).len() as u32))?;
        for mut range in blocks(texts.len()) {
            self.work.check()?;
            range
                .try_for_each(|index| self.output.write_all(texts.get(index).as_bytes()))
                .map_err(disk_error)?;
        }
        Ok(())
    }
}

fn pack<const WIDTH: usize, I: Iterator<Item = u32>>(numbers: I, bytes: &mut [u8]) {
    for (bytes, number) in bytes.as_chunks_mut::<WIDTH>().0.iter_mut().zip(numbers) {
        bytes.copy_from_slice(&number.to_le_bytes()[..WIDTH]);
    }
}

fn unpack<const WIDTH: usize>(bytes: &[u8], numbers: &mut [u32]) {
    for (bytes, number) in bytes.as_chunks::<WIDTH>().0.iter().zip(numbers) {
        let mut wide = [0; 4];
        wide[..WIDTH].copy_from_slice(bytes);
        *number = u32::from_le_bytes(wide);
    }
}

struct Decoder<'a, R> {
    input: R,
    block: Vec<u8>,
    account: &'a Account,
    work: &'a Work,
}

impl<R: Read> Decoder<'_, R> {
    fn bytes(&mut self, len: usize) -> Result<&[u8]> {
        self.block.resize(len, 0);
        self.input.read_exact(&mut self.block).map_err(disk_error)?;
        Ok(&self.block)
    }

    fn numbers(&mut self) -> Result<Buffer<u32>> {
        let len = u64::from_le_bytes(self.bytes(8)?.try_into().expect("eight bytes were read"));
        let mut numbers = Buffer::filled(self.account, 0, len as usize)?;
        for block in numbers.chunks_mut(BLOCK) {
            self.work.check()?;
            let width = usize::from(self.bytes(1)?[0]);
            let unpacks = [unpack::<1>, unpack::<2>, unpack::<3>, unpack::<4>];
            unpacks[width - 1](self.bytes(block.len() * width)?, block);
        }
        Ok(numbers)
    }

    fn texts(&mut self) -> Result<Texts> {
        let mut texts = Texts::new(self.account);
        for lengths in self.numbers()?.chunks(BLOCK) {
            self.work.check()?;
            for &length in lengths {
                let text = str::from_utf8(self.bytes(length as usize)?);
                texts.push(text.map_err(|error| Code::Internal.because(error.to_string()))?)?;
            }
        }
        texts.shrink_to_fit();
        Ok(texts)
    }
}
