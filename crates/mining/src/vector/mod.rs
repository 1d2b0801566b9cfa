//! The inner loops, in a portable form and in vector code that is chosen at run time.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;

use std::sync::LazyLock;

/// Ends a row in an array of ranks.
pub const END: u32 = u32::MAX;
/// Stands for the new rank of an item that has none.
pub const DROPPED: u32 = END - 1;
/// How far past its data a kernel may read or write.
pub const SLACK: usize = 16;

/// Starts to bring `value` into the cache.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch has no effect that a program can see.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

/// A mask of the first `count` bits.
#[inline(always)]
pub fn first_bits(count: usize) -> u64 {
    u64::MAX.unbounded_shr(64 - count as u32)
}

/// The positions of the bits that are set, lowest first.
#[inline(always)]
pub fn ones(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// An instruction set that this processor is known to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vector(Level);

impl Default for Vector {
    /// The best available, unless `BASKETRY_VECTOR` names a plainer one: `portable` or `avx2`.
    fn default() -> Self {
        static CHOSEN: LazyLock<Vector> = LazyLock::new(|| {
            let (levels, wanted) =
                (Vector::available(), std::env::var("BASKETRY_VECTOR").unwrap_or_default());
            let named = levels.iter().find(|level| format!("{:?}", level.0).eq_ignore_ascii_case(&wanted));
            *named.unwrap_or(&levels[levels.len() - 1])
        });
        *CHOSEN
    }
}

/// Calls the function of this name in the module of a level.
macro_rules! dispatch {
    ($vector:expr, $name:ident($($argument:expr),*)) => {
        match $vector.0 {
            Level::Portable => portable::$name($($argument),*),
            // SAFETY: only `available` makes a level, and only when the processor has its features.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { avx2::$name($($argument),*) },
            // SAFETY: the same.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { avx512::$name($($argument),*) },
        }
    };
}

/// Declares the kernels, which every level has.
macro_rules! kernels {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $type:ty),*) $(-> $output:ty)?;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub(crate) fn $name(self, $($argument: $type),*) $(-> $output)? {
            dispatch!(self, $name($($argument),*))
        }
    )*};
}

impl Vector {
    /// Every level that this processor can run, the portable one first.
    pub fn available() -> Vec<Self> {
        let levels = [
            (Level::Portable, true),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx2, avx2::is_available()),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx512, avx512::is_available()),
        ];
        levels.into_iter().filter(|(_, is_available)| *is_available).map(|(level, _)| Self(level)).collect()
    }

    /// Runs `code` compiled for this level, as far as it is inlined.
    #[inline(always)]
    pub fn run<T>(self, code: impl FnOnce() -> T) -> T {
        dispatch!(self, run(code))
    }

    /// About how many words [`Self::overlap`] handles in the time that [`Self::pack`] takes for one.
    #[inline(always)]
    pub(crate) fn overlaps_in_a_pack(self) -> usize {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => 10,
            _ => 4,
        }
    }

    kernels! {
        /// Copies rows of `cells`, from each of `starts` to its [`END`], leaving out ranks from `below` up.
        /// Stops when `into` has less than `room` left. Gives the rows done and the cells written.
        fn gather(cells: &[u32], starts: &[u32], below: u32, room: usize, into: &mut [u32]) -> (usize, usize);
        /// Copies rows with each cell replaced by `ranks[cell + 1]`, where [`END`] wraps to the first.
        /// Leaves out [`DROPPED`] cells and empty rows. Gives the rows and the cells written.
        fn rerank(cells: &[u32], ranks: &[u32], into: &mut [u32]) -> (usize, usize);
        /// Copies the weighted masks that have every bit of `need`, and gives their number.
        fn select(rows: (&[u64], &[u32]), need: u64, into: (&mut [u64], &mut [u32])) -> usize;
        /// For each of the first `width` bits, at least, the total weight of the masks that have it.
        fn weigh(masks: &[u64], weights: &[u32], width: usize) -> [u32; 64];
        /// Rewrites each mask so that its bit `i` is its old bit `sources[i]`.
        fn permute(masks: &mut [u64], sources: &[u8]);
        /// The number of bits that two sets share.
        fn overlap(a: &[u64], b: &[u64]) -> u32;
        /// The same for a tidset for each of `counts`, whose number is a multiple of 4. `tidsets` has 8 words to spare.
        fn overlaps(keep: &[u64], tidsets: &[u64], counts: &mut [u32]);
        /// A bit for each of at most 64 `words` that shares `least` bits with `keep`, and one for each that has all of
        /// them. The number of words is a multiple of 8.
        fn compare_words(words: &[u64], keep: u64, least: u32) -> (u64, u64);
        /// Packs the bits that `keep` marks, in each of two tidsets. Each of `into` has a word to spare.
        fn pack(tidsets: [&[u64]; 2], keep: &[u64], into: [&mut [u64]; 2]);
        /// Adds to each cell the cells of its supersets. The length is a power of two, 64 or more.
        fn superset_sums(cells: &mut [u32]);
        /// The same with bitwise and.
        fn superset_intersections(cells: &mut [u32]);
        /// Sets a bit for each cell that reaches `least`, and clears the others.
        fn mark_at_least(cells: &[u32], least: u32, marks: &mut [u64]);
        /// Clears the bit of each cell that differs from its own number or, if not `to_index`, from zero.
        fn keep_equal(cells: &[u32], to_index: bool, marks: &mut [u64]);
    }
}
