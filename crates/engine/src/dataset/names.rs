//! Lists of text, and the one spelling that a name is stored and looked up in.

use basketry_base::budget::{Account, Buffer, Reservation};
use basketry_base::error::{Code, Result};
use std::borrow::Cow;
use unicode_normalization::UnicodeNormalization;

/// Trims `name`, composes its accents (NFC), and turns no-break spaces into spaces.
pub fn normalize(name: &str) -> Cow<'_, str> {
    let name = name.trim();
    if name.is_ascii() {
        return name.into();
    }
    name.nfc().map(|c| if matches!(c, '\u{a0}' | '\u{2007}' | '\u{202f}') { ' ' } else { c }).collect()
}

/// Many short texts in one allocation.
pub struct Texts {
    text: String,
    text_memory: Reservation,
    ends: Buffer<u32>,
}

impl Texts {
    pub fn collect<T: AsRef<str>>(account: &Account, texts: impl IntoIterator<Item = T>) -> Result<Self> {
        let mut all = Self::new(account);
        texts.into_iter().try_for_each(|text| all.push(text.as_ref()))?;
        all.shrink_to_fit();
        Ok(all)
    }

    pub fn new(account: &Account) -> Self {
        Self { text: String::new(), text_memory: account.nothing(), ends: Buffer::new(account) }
    }

    /// `ends` holds where each text ends in `text`.
    pub fn from_parts(account: &Account, text: String, ends: Buffer<u32>) -> Result<Self> {
        Ok(Self { text_memory: account.reserve(text.capacity())?, text, ends })
    }

    /// The two arguments of [`Self::from_parts`].
    pub fn parts(&self) -> (&str, &[u32]) {
        (&self.text, &self.ends)
    }

    #[inline]
    pub fn push(&mut self, text: &str) -> Result<()> {
        let end = self.push_bytes(text)?;
        self.ends.push(end)
    }

    /// Pushes all of `other`, in one copy.
    pub fn append(&mut self, other: &Self) -> Result<()> {
        let start = self.push_bytes(&other.text)? - other.text.len() as u32;
        self.ends.extend(other.ends.iter().map(|end| start + end))
    }

    /// Adds to the text, and says where it now ends.
    #[inline]
    fn push_bytes(&mut self, text: &str) -> Result<u32> {
        let end = self.text.len() + text.len();
        if end > self.text.capacity() {
            self.text_memory.resize(end + end / 2)?;
            self.text.reserve_exact(self.text_memory.bytes() - self.text.len());
        }
        self.text.push_str(text);
        u32::try_from(end).map_err(|_| Code::TooLarge.because("The names take more than 4 GiB"))
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
    }

    pub fn shrink_to_fit(&mut self) {
        self.text.shrink_to_fit();
        self.text_memory.shrink_to(self.text.capacity());
        self.ends.shrink_to_fit();
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.text_memory.bytes() + self.ends.bytes()
    }

    #[inline]
    pub fn get(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..self.ends[index] as usize]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Where `text` is, in a list that is in byte order.
    pub fn position(&self, text: &str) -> Option<u32> {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            if self.get(middle) < text { low = middle + 1 } else { high = middle }
        }
        (low < self.len() && self.get(low) == text).then_some(low as u32)
    }
}

/// Column names match in any letter case, but an exact match wins.
pub(super) fn position_of<'a>(
    mut columns: impl Iterator<Item = &'a String> + Clone,
    name: &str,
) -> Option<usize> {
    let name = normalize(name);
    let exact = columns.clone().position(|column| *column == name);
    exact.or_else(|| columns.position(|column| column.to_lowercase() == name.to_lowercase()))
}
