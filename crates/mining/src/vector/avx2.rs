//! The kernels for x86-64 with AVX2 and BMI2. Memory is reached through checked slices alone.

use super::{DROPPED, END, portable, prefetch};
use bytemuck::{Pod, cast, pod_read_unaligned};
use std::arch::x86_64::*;

pub fn is_available() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

/// The 32 bytes at the start of `values`.
#[inline(always)]
fn load<T: Pod>(values: &[T]) -> __m256i {
    pod_read_unaligned(bytemuck::cast_slice(&values[..32 / size_of::<T>()]))
}

#[inline(always)]
fn store<T: Pod>(values: &mut [T], vector: __m256i) {
    bytemuck::cast_slice_mut(&mut values[..32 / size_of::<T>()])
        .copy_from_slice(&cast::<_, [u8; 32]>(vector));
}

/// For each set of lanes, the shuffle that moves them to the front.
static TO_FRONT: [[u32; 8]; 256] = {
    let (mut shuffles, mut lanes) = ([[0; 8]; 256], 0usize);
    while lanes < 256 {
        let (mut rest, mut at) = (lanes, 0);
        while rest != 0 {
            shuffles[lanes][at] = rest.trailing_zeros();
            (rest, at) = (rest & (rest - 1), at + 1);
        }
        lanes += 1;
    }
    shuffles
};

#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub fn run<T>(code: impl FnOnce() -> T) -> T {
    code()
}

/// The top bit of each 32-bit lane.
#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn signs(lanes: __m256i) -> u32 {
    _mm256_movemask_ps(_mm256_castsi256_ps(lanes)) as u32
}

#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn to_front(values: __m256i, lanes: u32) -> __m256i {
    _mm256_permutevar8x32_epi32(values, load(&TO_FRONT[lanes as u8 as usize]))
}

/// How many rows before its turn a row is fetched from memory.
const AHEAD: usize = 32;

#[inline(always)]
fn fetch_row(cells: &[u32], start: u32) {
    let row = &cells[start as usize..][..16];
    prefetch(&row[0]);
    prefetch(&row[15]);
}

/// The loop of [`gather`]. `copy` copies what is wanted of 16 cells, and says how many that is and whether the row ended.
#[inline(always)]
pub fn gather_by(
    starts: &[u32],
    cells: &[u32],
    room: usize,
    into: &mut [u32],
    copy: impl Fn(&[u32], &mut [u32]) -> (usize, bool),
) -> (usize, usize) {
    // As a signed number `END` is -1, so it is below any bound, and no rank has its sign.
    const { assert!(END as i32 == -1) };
    for &start in starts.iter().take(AHEAD) {
        fetch_row(cells, start);
    }
    let mut written = 0;
    for (done, &start) in starts.iter().enumerate() {
        if into.len() - written < room {
            return (done, written);
        }
        fetch_row(cells, starts[(done + AHEAD).min(starts.len() - 1)]);
        let mut at = start as usize;
        loop {
            let (kept, has_ended) = copy(&cells[at..], &mut into[written..]);
            (at, written) = (at + 16, written + kept);
            if has_ended {
                break;
            }
        }
    }
    (starts.len(), written)
}

#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub fn gather(cells: &[u32], starts: &[u32], below: u32, room: usize, into: &mut [u32]) -> (usize, usize) {
    let below = _mm256_set1_epi32(below as i32);
    gather_by(starts, cells, room, into, |cells, into| {
        let (first, second) = (load(cells), load(&cells[8..]));
        let ends = signs(first) | signs(second) << 8;
        let wanted = signs(_mm256_cmpgt_epi32(below, first)) | signs(_mm256_cmpgt_epi32(below, second)) << 8;
        let kept = wanted & _blsmsk_u32(ends);
        store(into, to_front(first, kept));
        store(&mut into[(kept & 255).count_ones() as usize..], to_front(second, kept >> 8));
        (kept.count_ones() as usize, ends != 0)
    })
}

#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub fn rerank(cells: &[u32], ranks: &[u32], into: &mut [u32]) -> (usize, usize) {
    let (whole, rest) = cells.as_chunks::<8>();
    let last: [u32; 8] = std::array::from_fn(|at| rest.get(at).copied().unwrap_or(END));
    let (mut rows, mut written, mut is_empty) = (0, 0, 1);
    for cells in whole.iter().chain([&last]) {
        let new: __m256i = cast(cells.map(|cell| ranks[cell.wrapping_add(1) as usize]));
        let [ends, dropped] =
            [END, DROPPED].map(|mark| signs(_mm256_cmpeq_epi32(new, _mm256_set1_epi32(mark as i32))));
        // A carry starts after each end and runs through dropped cells. An end that it reaches is an
        // empty row's.
        let reached = (ends << 1 | is_empty) + dropped;
        let kept = !(dropped | (reached & ends)) & 255;
        store(&mut into[written..], to_front(new, kept));
        (rows, written) = (rows + (kept & ends).count_ones() as usize, written + kept.count_ones() as usize);
        is_empty = reached >> 8;
    }
    (rows, written)
}

#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub fn select((masks, weights): (&[u64], &[u32]), need: u64, into: (&mut [u64], &mut [u32])) -> usize {
    let (wanted, mut kept) = (_mm256_set1_epi64x(need as i64), 0);
    for (masks, weights) in masks.chunks_exact(8).zip(weights.chunks_exact(8)) {
        let (mut lanes, mut at) = (0, kept);
        for half in 0..2 {
            let four = load(&masks[4 * half..]);
            let has = _mm256_cmpeq_epi64(_mm256_and_si256(four, wanted), wanted);
            let rows = _mm256_movemask_pd(_mm256_castsi256_pd(has)) as u32;
            store(&mut into.0[at..], to_front(four, signs(has)));
            (lanes, at) = (lanes | rows << (4 * half), at + rows.count_ones() as usize);
        }
        store(&mut into.1[kept..], to_front(load(weights), lanes));
        kept = at;
    }
    let whole = masks.len() / 8 * 8;
    kept + portable::select(
        (&masks[whole..], &weights[whole..]),
        need,
        (&mut into.0[kept..], &mut into.1[kept..]),
    )
}

#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub fn weigh(masks: &[u64], weights: &[u32], width: usize) -> [u32; 64] {
    let mut totals = [0; 64];
    for (half, totals) in totals.chunks_exact_mut(32).enumerate().take(width.div_ceil(32)) {
        match (width - 32 * half).div_ceil(8) {
            1 => weigh_half::<1>(masks, weights, half, totals),
            2 => weigh_half::<2>(masks, weights, half, totals),
            3 => weigh_half::<3>(masks, weights, half, totals),
            _ => weigh_half::<4>(masks, weights, half, totals),
        }
    }
    totals
}

/// Weighs the first `BYTES` bytes of one half of each mask, eight bits to a vector.
#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn weigh_half<const BYTES: usize>(masks: &[u64], weights: &[u32], half: usize, totals: &mut [u32]) {
    let mut sums = [_mm256_setzero_si256(); BYTES];
    for (&mask, &weight) in masks.iter().zip(weights) {
        let (bits, weight) =
            (_mm256_set1_epi32(cast::<_, [i32; 2]>(mask)[half & 1]), _mm256_set1_epi32(weight as i32));
        for (byte, sum) in sums.iter_mut().enumerate() {
            let own = cast(std::array::from_fn::<u32, 8, _>(|bit| 1 << (8 * byte + bit)));
            let has = _mm256_cmpeq_epi32(_mm256_and_si256(bits, own), own);
            *sum = _mm256_add_epi32(*sum, _mm256_and_si256(has, weight));
        }
    }
    totals.chunks_exact_mut(8).zip(sums).for_each(|(totals, sum)| store(totals, sum));
}

#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub fn permute(masks: &mut [u64], sources: &[u8]) {
    // Each target bit gets a byte lane, which fetches its source's byte and tests one bit of it.
    let mut all = [0u8; 64];
    all[..sources.len()].copy_from_slice(sources);
    let powers = _mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64);
    let lanes = [load(&all), load(&all[32..])].map(|sources| {
        let seven = _mm256_set1_epi8(7);
        (
            _mm256_and_si256(_mm256_srli_epi16::<3>(sources), seven),
            _mm256_shuffle_epi8(powers, _mm256_and_si256(sources, seven)),
        )
    });
    let moved = |mask: u64, (bytes, bits): (__m256i, __m256i)| {
        let fetched = _mm256_shuffle_epi8(_mm256_set1_epi64x(mask as i64), bytes);
        u64::from(_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_and_si256(fetched, bits), bits)) as u32)
    };
    let targets = _bzhi_u64(u64::MAX, sources.len() as u32);
    if sources.len() <= 32 {
        masks.iter_mut().for_each(|mask| *mask = moved(*mask, lanes[0]) & targets);
    } else {
        masks
            .iter_mut()
            .for_each(|mask| *mask = (moved(*mask, lanes[0]) | moved(*mask, lanes[1]) << 32) & targets);
    }
}

/// The bits that are set in each byte, by looking up its nibbles.
#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn ones_by_byte(bytes: __m256i) -> __m256i {
    let ones: __m256i = cast(std::array::from_fn::<u8, 32, _>(|value| (value % 16).count_ones() as u8));
    let look_up = |bytes| _mm256_shuffle_epi8(ones, _mm256_and_si256(bytes, _mm256_set1_epi8(15)));
    _mm256_add_epi8(look_up(bytes), look_up(_mm256_srli_epi16::<4>(bytes)))
}

#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub fn overlap(a: &[u64], b: &[u64]) -> u32 {
    let (zero, mut total) = (_mm256_setzero_si256(), _mm256_setzero_si256());
    // A byte can take the counts of 31 vectors before it overflows.
    for (a, b) in a.chunks(4 * 31).zip(b.chunks(4 * 31)) {
        let mut bytes = zero;
        for (a, b) in a.chunks_exact(4).zip(b.chunks_exact(4)) {
            bytes = _mm256_add_epi8(bytes, ones_by_byte(_mm256_and_si256(load(a), load(b))));
        }
        total = _mm256_add_epi64(total, _mm256_sad_epu8(bytes, zero));
    }
    let whole = a.len() / 4 * 4;
    let rest = (whole..a.len()).take(3).map(|at| (a[at] & b[at]).count_ones());
    cast::<_, [u64; 4]>(total).iter().sum::<u64>() as u32 + rest.sum::<u32>()
}

#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub fn overlaps(keep: &[u64], tidsets: &[u64], counts: &mut [u32]) {
    // Short tidsets are quicker a word at a time, in loops whose length is known.
    match keep.len() {
        2 => portable::overlaps(&keep[..2], tidsets, counts),
        3 => portable::overlaps(&keep[..3], tidsets, counts),
        len @ ..8 => portable::overlaps(&keep[..len.min(7)], tidsets, counts),
        len => counts
            .iter_mut()
            .zip(tidsets.chunks_exact(len))
            .for_each(|(count, tidset)| *count = overlap(keep, tidset)),
    }
}

#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub fn compare_words(words: &[u64], keep: u64, least: u32) -> (u64, u64) {
    let (keep, too_few) = (_mm256_set1_epi64x(keep as i64), _mm256_set1_epi64x(i64::from(least) - 1));
    let marks = |lanes| _mm256_movemask_pd(_mm256_castsi256_pd(lanes)) as u64;
    words.chunks_exact(4).rev().fold((0, 0), |(enough, all), words| {
        let both = _mm256_and_si256(load(words), keep);
        let counts = _mm256_sad_epu8(ones_by_byte(both), _mm256_setzero_si256());
        (
            enough << 4 | marks(_mm256_cmpgt_epi64(counts, too_few)),
            all << 4 | marks(_mm256_cmpeq_epi64(both, keep)),
        )
    })
}

#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub fn pack(tidsets: [&[u64]; 2], keep: &[u64], into: [&mut [u64]; 2]) {
    portable::pack_with(tidsets, keep, into, |word, keep| _pext_u64(word, keep));
}

#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub fn superset_sums(cells: &mut [u32]) {
    fold_supersets(cells, _mm256_setzero_si256(), |a, b| _mm256_add_epi32(a, b));
}

#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub fn superset_intersections(cells: &mut [u32]) {
    fold_supersets(cells, _mm256_set1_epi32(-1), |a, b| _mm256_and_si256(a, b));
}

/// The six lowest bits are done in registers, 64 cells at a time. Joining with `neutral` changes nothing.
#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn fold_supersets(cells: &mut [u32], neutral: __m256i, join: impl Fn(__m256i, __m256i) -> __m256i + Copy) {
    let (vectors, _) = cells.as_chunks_mut::<8>();
    for block in vectors.as_chunks_mut::<8>().0 {
        let mut held = block.map(|cells| {
            let mut lanes = cast(cells);
            lanes = join(lanes, _mm256_blend_epi32::<0b1010_1010>(_mm256_srli_epi64::<32>(lanes), neutral));
            lanes = join(lanes, _mm256_unpackhi_epi64(lanes, neutral));
            join(lanes, _mm256_permute2x128_si256::<0x21>(lanes, neutral))
        });
        for (without, with) in
            [(0, 1), (2, 3), (4, 5), (6, 7), (0, 2), (1, 3), (4, 6), (5, 7), (0, 4), (1, 5), (2, 6), (3, 7)]
        {
            held[without] = join(held[without], held[with]);
        }
        *block = cast(held);
    }
    portable::fold_supersets(vectors, 8, |a, b| cast(join(cast(a), cast(b))));
}

/// A bit for each of 64 cells that passes `test`, which is also told where its eight cells start.
#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn marks_of(cells: &[u32], test: impl Fn(__m256i, usize) -> __m256i) -> u64 {
    (0..64).step_by(8).fold(0, |marks, at| marks | u64::from(signs(test(load(&cells[at..]), at))) << at)
}

#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub fn mark_at_least(cells: &[u32], least: u32, marks: &mut [u64]) {
    let least = _mm256_set1_epi32(least as i32);
    for (cells, mark) in cells.chunks_exact(64).zip(marks) {
        *mark = marks_of(cells, |cells, _| _mm256_cmpeq_epi32(_mm256_max_epu32(cells, least), cells));
    }
}

#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub fn keep_equal(cells: &[u32], to_index: bool, marks: &mut [u64]) {
    let (lanes, used) = (_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), _mm256_set1_epi32(-i32::from(to_index)));
    for (word, (cells, mark)) in
        cells.chunks_exact(64).zip(marks).enumerate().filter(|(_, (_, mark))| **mark != 0)
    {
        let index = |at: usize| _mm256_add_epi32(lanes, _mm256_set1_epi32((word * 64 + at) as i32));
        *mark &= marks_of(cells, |cells, at| _mm256_cmpeq_epi32(cells, _mm256_and_si256(index(at), used)));
    }
}
