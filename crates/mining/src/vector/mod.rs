//! The inner loops, in a portable form and in vector code that is chosen at run time.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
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

/// The positions of the bits that are set, lowest first.
#[inline(always)]
pub fn ones(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

/// An instruction set that this processor is known to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vector {
    avx2: bool,
}

impl Default for Vector {
    /// The best available, unless `BASKETRY_VECTOR=portable` asks for the plainest.
    fn default() -> Self {
        static CHOSEN: LazyLock<Vector> = LazyLock::new(|| {
            let portable = std::env::var_os("BASKETRY_VECTOR").is_some_and(|name| name == "portable");
            let levels = Vector::available();
            levels[if portable { 0 } else { levels.len() - 1 }]
        });
        *CHOSEN
    }
}

/// Declares a kernel that runs the function of the same name in `avx2` or in `portable`.
macro_rules! kernels {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $type:ty),*) $(-> $output:ty)?;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub(crate) fn $name(self, $($argument: $type),*) $(-> $output)? {
            #[cfg(target_arch = "x86_64")]
            if self.avx2 {
                // SAFETY: only `available` sets `avx2`, and only when the processor has these features.
                return unsafe { avx2::$name($($argument),*) };
            }
            portable::$name($($argument),*)
        }
    )*};
}

impl Vector {
    /// Every level that this processor can run, the portable one first.
    pub fn available() -> Vec<Self> {
        let mut levels = vec![Self { avx2: false }];
        #[cfg(target_arch = "x86_64")]
        levels.extend(avx2::is_available().then_some(Self { avx2: true }));
        levels
    }

    /// Runs `code` compiled for this level, as far as it is inlined.
    #[inline(always)]
    pub fn run<T>(self, code: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            // SAFETY: as for the kernels.
            return unsafe { avx2::run(code) };
        }
        code()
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
        /// Packs the bits of `tidset` that `keep` marks. `into` has a word to spare.
        fn pack(tidset: &[u64], keep: &[u64], into: &mut [u64]);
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
