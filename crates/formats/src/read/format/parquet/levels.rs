//! A column chunk, decoded from one page to the next.

use super::decoder::PageDecoder;
use super::pages::{Pages, SplitPage};
use super::{damaged, dictionary};
use basketry_base::budget::Reservation;
use basketry_base::error::Result;
use parquet::data_type::{DataType, Int32Type};

/// What one of the library's decoders holds beside its pages and its values.
const DECODER_BYTES: usize = 6 << 10;

/// A column's levels and values, a few at a time. There is a level for each value, null or empty list.
pub struct NestingLevels<'a, T: DataType> {
    pages: Pages<'a>,
    pub decoder: PageDecoder<T>,
    pub repetitions: Option<Box<PageDecoder<Int32Type>>>,
    has_only_positions: bool,
    /// Whether there was a page, after which no dictionary may come.
    has_begun: bool,
    /// How many levels of the current page are yet to be decoded.
    left: usize,
    page_memory: Reservation,
    memory: Reservation,
}

impl<'a, T: DataType> NestingLevels<'a, T> {
    /// `step` is the most levels that will be decoded at once.
    pub fn new(
        pages: Pages<'a>,
        decoder: PageDecoder<T>,
        has_only_positions: bool,
        step: usize,
    ) -> Result<Self> {
        let (depth, account) = (pages.chunk.column_descr().max_rep_level(), pages.account);
        let repetitions =
            (depth > 0).then(|| PageDecoder::of_positions(depth as u32 + 1, 0, account).map(Box::new));
        let memory =
            account.reserve((DECODER_BYTES << u8::from(depth > 0)) + 2 * step * (size_of::<T::T>() + 6))?;
        Ok(Self {
            decoder,
            repetitions: repetitions.transpose()?,
            has_only_positions,
            has_begun: has_only_positions,
            left: 0,
            page_memory: account.nothing(),
            memory,
            pages,
        })
    }

    /// Decodes up to `most` levels and returns how many, which is 0 at the column's end.
    pub fn decode(&mut self, most: usize) -> Result<usize> {
        while self.left == 0 {
            let Some(page) = self.pages.next()? else { return Ok(0) };
            self.begin(page)?;
        }
        let count = most.min(self.left);
        self.left -= count;
        self.decoder.decode(count)?;
        self.repetitions.as_mut().map_or(Ok(()), |repetitions| repetitions.decode(count))?;
        Ok(count)
    }

    fn begin(&mut self, SplitPage { page, repetitions, memory }: SplitPage) -> Result<()> {
        let (count, is_first) = (page.num_values(), !std::mem::replace(&mut self.has_begun, true));
        if page.is_dictionary_page() {
            if !is_first {
                return Err(damaged("a dictionary is out of place"));
            }
            self.memory.grow(count as usize * size_of::<T::T>())?;
            self.decoder.push(page);
        } else if count > 0 {
            if self.has_only_positions && !dictionary::is_positions(page.encoding()) {
                return Err(damaged("a page's encoding is not the declared one"));
            }
            if let Some(decoder) = &self.repetitions {
                let depth = self.pages.chunk.column_descr().max_rep_level();
                decoder.push_levels(&repetitions, count, depth, self.pages.account)?;
            }
            // The library keeps its room for lengths from one page to the next.
            if memory.bytes() > self.page_memory.bytes() {
                self.page_memory = memory;
            }
            self.left = count as usize;
            self.decoder.push(page);
        }
        Ok(())
    }
}
