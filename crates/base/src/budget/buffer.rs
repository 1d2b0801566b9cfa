//! A vector that reserves its memory before it grows.

use super::{Account, Reservation};
use crate::error::Result;
use std::ops::{Deref, DerefMut};

/// Use this for anything whose size depends on a user's data.
pub struct Buffer<T> {
    values: Vec<T>,
    reservation: Reservation,
}

impl<T> Buffer<T> {
    pub fn new(account: &Account) -> Self {
        Self { values: Vec::new(), reservation: account.nothing() }
    }

    pub fn with_capacity(account: &Account, capacity: usize) -> Result<Self> {
        let reservation = account.reserve(capacity.saturating_mul(size_of::<T>()))?;
        Ok(Self { values: Vec::with_capacity(capacity), reservation })
    }

    /// Zeros come from the allocator untouched, so threads can fault their own parts in.
    pub fn filled(account: &Account, value: T, len: usize) -> Result<Self>
    where
        T: Clone,
    {
        let reservation = account.reserve(len.saturating_mul(size_of::<T>()))?;
        Ok(Self { values: vec![value; len], reservation })
    }

    pub fn collect(account: &Account, values: impl IntoIterator<Item = T>) -> Result<Self> {
        let mut buffer = Self::new(account);
        buffer.extend(values)?;
        Ok(buffer)
    }

    /// The memory that this buffer holds.
    pub fn bytes(&self) -> usize {
        self.reservation.bytes()
    }

    #[inline(always)]
    pub fn reserve(&mut self, additional: usize) -> Result<()> {
        if self.values.capacity() - self.values.len() < additional { self.grow(additional) } else { Ok(()) }
    }

    #[cold]
    fn grow(&mut self, additional: usize) -> Result<()> {
        let len = self.values.len();
        let capacity = len.saturating_add(additional).max(self.values.capacity() / 2 * 3).max(16);
        let bytes = in_huge_pages(capacity.saturating_mul(size_of::<T>()), self.reservation.account());
        self.reservation.resize(bytes)?;
        self.values.reserve_exact(capacity.max(bytes / size_of::<T>().max(1)) - len);
        Ok(())
    }

    #[inline(always)]
    pub fn push(&mut self, value: T) -> Result<()> {
        self.reserve(1)?;
        self.values.push(value);
        Ok(())
    }

    pub fn extend(&mut self, values: impl IntoIterator<Item = T>) -> Result<()> {
        let mut values = values.into_iter();
        let (least, most) = values.size_hint();
        self.reserve(least)?;
        if most != Some(least) {
            return values.try_for_each(|value| self.push(value));
        }
        self.values.extend(values);
        Ok(())
    }

    #[inline]
    pub fn extend_from_slice(&mut self, values: &[T]) -> Result<()>
    where
        T: Clone,
    {
        self.reserve(values.len())?;
        self.values.extend_from_slice(values);
        Ok(())
    }

    #[inline]
    pub fn resize(&mut self, len: usize, value: T) -> Result<()>
    where
        T: Clone,
    {
        self.reserve(len.saturating_sub(self.values.len()))?;
        self.values.resize(len, value);
        Ok(())
    }

    /// The first `len` values, as scratch space that holds whatever was last written there.
    #[inline(always)]
    pub fn scratch(&mut self, len: usize) -> Result<&mut [T]>
    where
        T: Clone + Default,
    {
        if self.values.len() < len {
            self.resize(len, T::default())?;
        }
        Ok(&mut self.values[..len])
    }

    pub fn pop(&mut self) -> Option<T> {
        self.values.pop()
    }

    pub fn truncate(&mut self, len: usize) {
        self.values.truncate(len);
    }

    pub fn clear(&mut self) {
        self.values.clear();
    }

    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.values.retain(keep);
    }

    /// Converts each value to one of the same size, in place.
    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Buffer<U> {
        const { assert!(size_of::<T>() == size_of::<U>()) };
        Buffer { values: self.values.into_iter().map(convert).collect(), reservation: self.reservation }
    }

    /// The values, which the budget then no longer covers.
    pub fn into_vec(self) -> Vec<T> {
        self.values
    }

    pub fn shrink_to_fit(&mut self) {
        self.values.shrink_to_fit();
        self.reservation.shrink_to(self.values.capacity() * size_of::<T>());
    }
}

/// Rounds a large size up to fill whole huge pages, with the allocator's header, if memory is plentiful. The kernel
/// then aligns the block, and keeps it so as it grows. Otherwise most of it would be faulted in 4 KiB at a time.
fn in_huge_pages(bytes: usize, account: &Account) -> usize {
    const HUGE_PAGE: usize = 2 << 20;
    const HEADER: usize = 256;
    let is_worth_it = (HUGE_PAGE / 2..account.most() / 2).contains(&bytes) && account.most() >= 1 << 30;
    if is_worth_it { (bytes + HEADER).next_multiple_of(HUGE_PAGE) - HEADER } else { bytes }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.values
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.values
    }
}
