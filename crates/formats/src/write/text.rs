//! Building text quickly. A short copy of a fixed size is a move or two, where a copy of the exact
//! size is a call, so pieces are padded and the surplus is overwritten by what comes next.

use basketry_base::budget::{Account, Buffer};
use basketry_base::error::Result;
use basketry_engine::dataset::{Item, Texts};

/// About how many bytes a chunk of a stream has.
pub const CHUNK: usize = 1 << 20;

/// How much a padded copy may read or write past its piece.
const PADDING: usize = 128;

/// Bytes that are always followed by padding.
pub struct Text {
    bytes: Buffer<u8>,
    len: usize,
}

/// Some bytes of a [`Text`], with what follows them.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    padded: &'a [u8],
    pub len: usize,
}

impl Text {
    pub fn new(account: &Account) -> Self {
        Self { bytes: Buffer::new(account), len: 0 }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        self.bytes.truncate(self.len);
        self.bytes.into_vec()
    }

    /// The bytes, unless there are none.
    pub fn into_chunk(self) -> Option<Vec<u8>> {
        (self.len > 0).then(|| self.into_bytes())
    }

    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        self.len = len;
    }

    #[inline(always)]
    pub fn piece(&self, start: usize, len: usize) -> Piece<'_> {
        Piece { padded: &self.bytes[start..], len }
    }

    /// Lets `write` add at most `most` bytes.
    #[inline(always)]
    pub fn write(&mut self, most: usize, write: impl FnOnce(&mut Pen)) -> Result<()> {
        let needed = self.len + most + PADDING;
        if self.bytes.len() < needed {
            self.bytes.resize(needed + needed / 4, 0)?;
        }
        let mut pen = Pen { bytes: &mut self.bytes, at: self.len };
        write(&mut pen);
        self.len = pen.at;
        Ok(())
    }

    pub fn push(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        self.write(text.as_ref().len(), |pen| pen.put(text))
    }
}

/// Writes into room that is already there.
pub struct Pen<'a> {
    bytes: &'a mut [u8],
    pub at: usize,
}

impl Pen<'_> {
    #[inline(always)]
    pub fn put(&mut self, text: impl AsRef<[u8]>) {
        let text = text.as_ref();
        self.bytes[self.at..][..text.len()].copy_from_slice(text);
        self.at += text.len();
    }

    /// Copies a piece that is usually at most `USUAL` bytes long.
    #[inline(always)]
    pub fn paste<const USUAL: usize>(&mut self, piece: Piece) {
        if piece.len <= USUAL {
            self.bytes[self.at..][..USUAL].copy_from_slice(&piece.padded[..USUAL]);
            self.at += piece.len;
        } else {
            self.put(&piece.padded[..piece.len]);
        }
    }

    /// Copies `len` bytes that were written at `start`, usually at most `USUAL`.
    #[inline(always)]
    pub fn repeat<const USUAL: usize>(&mut self, start: usize, len: usize) {
        match self.bytes[start..].first_chunk::<USUAL>().copied().filter(|_| len <= USUAL) {
            Some(padded) => self.bytes[self.at..][..USUAL].copy_from_slice(&padded),
            None => self.bytes.copy_within(start..start + len, self.at),
        }
        self.at += len;
    }

    /// Writes a number of up to eight digits with no branch on their number, which varies from line to line.
    #[inline(always)]
    pub fn count(&mut self, count: u32) {
        /// The four digits of each number below 10,000, a byte each and the first one lowest.
        static DIGITS: [u32; 10_000] = {
            let (mut digits, mut n) = ([0; 10_000], 0u32);
            while n < 10_000 {
                digits[n as usize] = (n / 1000) | (n / 100 % 10) << 8 | (n / 10 % 10) << 16 | (n % 10) << 24;
                n += 1;
            }
            digits
        };
        let Some(&high) = DIGITS.get(count as usize / 10_000) else {
            return self.put(itoa::Buffer::new().format(count));
        };
        let digits = u64::from(high) | u64::from(DIGITS[count as usize % 10_000]) << 32;
        let zeros = (digits | 1 << 56).trailing_zeros() as usize / 8;
        self.put(((digits >> (8 * zeros)) | u64::from_le_bytes([b'0'; 8])).to_le_bytes());
        self.erase(zeros);
    }

    /// Takes back the last `len` bytes, such as the separator after a list's last item.
    #[inline(always)]
    pub fn erase(&mut self, len: usize) {
        self.at -= len;
    }
}

/// Texts that are made on first use and then kept, found by number.
pub struct Memo {
    /// For each slot: the number that it holds plus one, and the start and length of its text.
    slots: Buffer<[u32; 3]>,
    text: Text,
}

impl Memo {
    /// Numbers from `slots` up share the slots of lower ones.
    pub fn new(slots: usize, account: &Account) -> Result<Self> {
        Ok(Self {
            slots: Buffer::filled(account, [0; 3], slots.next_power_of_two())?,
            text: Text::new(account),
        })
    }

    #[inline(always)]
    pub fn get(&mut self, number: u32, make: impl FnOnce(&mut Text) -> Result<()>) -> Result<Piece<'_>> {
        let slot = number as usize & (self.slots.len() - 1);
        if self.slots[slot][0] != number.wrapping_add(1) {
            self.make(slot, number, make)?;
        }
        let [_, start, len] = self.slots[slot];
        Ok(self.text.piece(start as usize, len as usize))
    }

    #[cold]
    fn make(&mut self, slot: usize, number: u32, make: impl FnOnce(&mut Text) -> Result<()>) -> Result<()> {
        // Texts that lost their slots are garbage, so start again before there is much of it.
        if self.text.len() > (256 * self.slots.len()).min(1 << 30) {
            self.slots.fill([0; 3]);
            self.text.truncate(0);
        }
        let start = self.text.len();
        make(&mut self.text)?;
        self.slots[slot] = [number.wrapping_add(1), start as u32, (self.text.len() - start) as u32];
        Ok(())
    }
}

/// Item names as a format spells them, each with its separator, and each escaped once.
pub struct Labels<'a> {
    names: &'a Texts,
    spell: fn(&str) -> String,
    memo: Memo,
}

impl<'a> Labels<'a> {
    /// `rows` is about how many results will be written.
    pub fn new(names: &'a Texts, spell: fn(&str) -> String, rows: usize, account: &Account) -> Result<Self> {
        Ok(Self { names, spell, memo: Memo::new(names.len().min(rows.saturating_mul(8)), account)? })
    }

    #[inline(always)]
    pub fn get(&mut self, item: Item) -> Result<Piece<'_>> {
        self.memo.get(item, |text| text.push((self.spell)(self.names.get(item as usize))))
    }
}

/// A list of items as text, which is cheap to change at its end.
pub struct Spelling {
    text: Text,
    /// Where each item starts, and then where the last one ends.
    starts: Vec<usize>,
}

impl Spelling {
    pub fn new(account: &Account) -> Result<Self> {
        let mut text = Text::new(account);
        text.push("")?;
        Ok(Self { text, starts: vec![0] })
    }

    /// Keeps the first `unchanged` items and spells the rest of `items` again.
    #[inline(always)]
    pub fn update(&mut self, items: &[Item], unchanged: usize, labels: &mut Labels) -> Result<()> {
        self.starts.truncate(unchanged + 1);
        self.text.truncate(self.starts[unchanged]);
        for &item in &items[unchanged..] {
            let label = labels.get(item)?;
            self.text.write(
                label.len,
                #[inline(always)]
                |pen| pen.paste::<32>(label),
            )?;
            self.starts.push(self.text.len());
        }
        Ok(())
    }

    #[inline(always)]
    pub fn whole(&self) -> Piece<'_> {
        self.text.piece(0, self.text.len())
    }

    /// The items at `positions`.
    #[inline(always)]
    pub fn part(&self, positions: std::ops::Range<usize>) -> Piece<'_> {
        let start = self.starts[positions.start];
        self.text.piece(start, self.starts[positions.end] - start)
    }

    /// Writes the items whose positions are set in `left`, then `between`, then those in `right`.
    #[inline(always)]
    pub fn write_sides(&self, pen: &mut Pen, left: u32, right: u32, between: impl FnOnce(&mut Pen)) {
        if right.is_power_of_two() {
            let (at, end) = (right.trailing_zeros() as usize, self.starts.len() - 1);
            pen.paste::<64>(self.part(0..at));
            pen.paste::<64>(self.part(at + 1..end));
            between(pen);
            return pen.paste::<32>(self.part(at..at + 1));
        }
        let write = |pen: &mut Pen, mut positions: u32| {
            while positions != 0 {
                let at = positions.trailing_zeros() as usize;
                pen.paste::<32>(self.part(at..at + 1));
                positions &= positions - 1;
            }
        };
        write(pen, left);
        between(pen);
        write(pen, right);
    }
}

/// `name` as a JSON string.
pub fn quoted(name: &str) -> String {
    without_controls(serde_json::Value::from(name).to_string())
}

/// JSON allows some control characters in a string that a terminal would obey, so those are escaped too.
pub fn without_controls(json: String) -> String {
    if !json.contains(char::is_control) {
        return json;
    }
    json.chars()
        .map(|c| if c.is_control() { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() })
        .collect()
}
