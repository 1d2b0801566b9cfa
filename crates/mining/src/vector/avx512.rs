//! The kernels for x86-64 with the AVX-512 of Ice Lake and Zen 4, which counts bits and compresses lanes.

use super::{avx2, portable};
use bytemuck::{Pod, cast, pod_read_unaligned};
use std::arch::x86_64::*;

pub use avx2::{pack, rerank};

pub fn is_available() -> bool {
    avx2::is_available()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512bitalg")
        && is_x86_feature_detected!("avx512vpopcntdq")
}

/// The 64 bytes at the start of `values`.
#[inline(always)]
fn load<T: Pod>(values: &[T]) -> __m512i {
    pod_read_unaligned(bytemuck::cast_slice(&values[..64 / size_of::<T>()]))
}

#[inline(always)]
fn store<T: Pod>(values: &mut [T], vector: __m512i) {
    bytemuck::cast_slice_mut(&mut values[..64 / size_of::<T>()])
        .copy_from_slice(&cast::<_, [u8; 64]>(vector));
}

/// The same as [`load`], with zeros where `values` are too few.
#[inline]
#[target_feature(enable = "bmi1,bmi2,lzcnt,popcnt,avx512dq,avx512vl,avx512bitalg,avx512vpopcntdq")]
fn load_some<T: Pod>(values: &[T]) -> __m512i {
    let present = _bzhi_u64(u64::MAX, size_of_val(values).min(64) as u32);
    // SAFETY: a masked load reads only the bytes that its mask names, and those are within `values`.
    unsafe { _mm512_maskz_loadu_epi8(present, values.as_ptr().cast()) }
}

#[inline]
#[target_feature(enable = "bmi1,bmi2,lzcnt,popcnt,avx512dq,avx512vl,avx512bitalg,avx512vpopcntdq")]
pub fn run<T>(code: impl FnOnce() -> T) -> T {
    code()
}

#[inline]
#[target_feature(enable = "bmi1,bmi2,lzcnt,popcnt,avx512dq,avx512vl,avx512bitalg,avx512vpopcntdq")]
pub fn gather(cells: &[u32], starts: &[u32], below: u32, room: usize, into: &mut [u32]) -> (usize, usize) {
    let below = _mm512_set1_epi32(below as i32);
    avx2::gather_by(starts, cells, room, into, |cells, into| {
        let cells = load(cells);
        let ends = u32::from(_mm512_movepi32_mask(cells));
        let kept = _mm512_cmplt_epi32_mask(cells, below) & _blsmsk_u32(ends) as u16;
        store(into, _mm512_maskz_compress_epi32(kept, cells));
        (kept.count_ones() as usize, ends != 0)
    })
}

#[inline]
#[target_feature(enable = "bmi1,bmi2,lzcnt,popcnt,avx512dq,avx512vl,avx512bitalg,avx512vpopcntdq")]
pub fn select((masks, weights): (&[u64], &[u32]), need: u64, into: (&mut [u64], &mut [u32])) -> usize {
    // The zeros past the end lack what is needed, so they are not kept.
    let (wanted, mut kept) = (_mm512_set1_epi64(need as i64), 0);
    for (masks, weights) in masks.chunks(16).zip(weights.chunks(16)) {
        let (mut lanes, mut at) = (0, kept);
        for half in 0..2 {
            let eight = load_some(&masks[masks.len().min(8 * half)..]);
            let rows = _mm512_cmpeq_epi64_mask(_mm512_and_si512(eight, wanted), wanted);
            store(&mut into.0[at..], _mm512_maskz_compress_epi64(rows, eight));
            (lanes, at) = (lanes | u16::from(rows) << (8 * half), at + rows.count_ones() as usize);
        }
        store(&mut into.1[kept..], _mm512_maskz_compress_epi32(lanes, load_some(weights)));
        kept = at;
    }
    kept
}

#[inline]
#[target_feature(enable = "bmi1,bmi2,lzcnt,popcnt,avx512dq,avx512vl,avx512bitalg,avx512vpopcntdq")]
pub fn weigh(masks: &[u64], weights: &[u32], width: usize) -> [u32; 64] {
    match width.div_ceil(16) {
        1 => weigh_quarters::<1>(masks, weights),
        2 => weigh_quarters::<2>(masks, weights),
        3 => weigh_quarters::<3>(masks, weights),
        _ => weigh_quarters::<4>(masks, weights),
    }
}

/// Each 16 bits of a mask choose the lanes that its weight is added to. Even and odd rows have sums of their own, so
/// that one addition need not wait for the last.
#[inline]
#[target_feature(enable = "bmi1,bmi2,lzcnt,popcnt,avx512dq,avx512vl,avx512bitalg,avx512vpopcntdq")]
fn weigh_quarters<const QUARTERS: usize>(masks: &[u64], weights: &[u32]) -> [u32; 64] {
    let add = |sums: &mut [__m512i; 4], mask: &[u16; 4], weight: u32| {
        for (sum, &lanes) in sums.iter_mut().zip(mask).take(QUARTERS) {
            *sum = _mm512_mask_add_epi32(*sum, lanes, *sum, _mm512_set1_epi32(weight as i32));
        }
    };
    let [mut even, mut odd] = [[_mm512_setzero_si512(); 4]; 2];
    let ((masks, last_mask), (weights, last_weight)) =
        (bytemuck::cast_slice(masks).as_chunks::<2>(), weights.as_chunks::<2>());
    for (masks, weights) in masks.iter().zip(weights) {
        add(&mut even, &masks[0], weights[0]);
        add(&mut odd, &masks[1], weights[1]);
    }
    last_mask.iter().zip(last_weight).for_each(|(mask, &weight)| add(&mut even, mask, weight));
    cast([0, 1, 2, 3].map(|quarter| _mm512_add_epi32(even[quarter], odd[quarter])))
}

#[inline]
#[target_feature(enable = "bmi1,bmi2,lzcnt,popcnt,avx512dq,avx512vl,avx512bitalg,avx512vpopcntdq")]
pub fn permute(masks: &mut [u64], sources: &[u8]) {
    let (targets, sources) = (_bzhi_u64(u64::MAX, sources.len() as u32), load_some(sources));
    for mask in masks {
        *mask = _mm512_mask_bitshuffle_epi64_mask(targets, _mm512_set1_epi64(*mask as i64), sources);
    }
}

#[inline]
#[target_feature(enable = "bmi1,bmi2,lzcnt,popcnt,avx512dq,avx512vl,avx512bitalg,avx512vpopcntdq")]
pub fn overlap(a: &[u64], b: &[u64]) -> u32 {
    let ones = |a, b| _mm512_popcnt_epi64(_mm512_and_si512(a, b));
    let ((a, last_a), (b, last_b)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let last = ones(load_some(last_a), load_some(last_b));
    let total = a.iter().zip(b).fold(last, |total, (&a, &b)| _mm512_add_epi64(total, ones(cast(a), cast(b))));
    _mm512_reduce_add_epi64(total) as u32
}

#[inline]
#[target_feature(enable = "bmi1,bmi2,lzcnt,popcnt,avx512dq,avx512vl,avx512bitalg,avx512vpopcntdq")]
pub fn overlaps(keep: &[u64], tidsets: &[u64], counts: &mut [u32]) {
    let (len, (whole, last)) = (keep.len(), keep.as_chunks::<8>());
    let (ones, last) = (|a, b| _mm512_popcnt_epi64(_mm512_and_si512(a, b)), load_some(last));
    if len == 2 {
        // A vector holds four of these, and the shortest are the commonest.
        let keep = _mm512_shuffle_i64x2::<0>(last, last);
        let evens = _mm512_setr_epi32(0, 4, 8, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
        for (counts, &four) in counts.as_chunks_mut::<4>().0.iter_mut().zip(tidsets.as_chunks::<8>().0) {
            let halves = ones(keep, cast(four));
            let sums = _mm512_add_epi64(halves, _mm512_unpackhi_epi64(halves, halves));
            *counts = cast(_mm512_castsi512_si128(_mm512_permutexvar_epi32(evens, sums)));
        }
        return;
    }
    // Four at a time share the loads of `keep`, and the steps that add up their lanes.
    for (first, counts) in (0..).step_by(4 * len).zip(counts.as_chunks_mut::<4>().0) {
        let four = &tidsets[first..][..4 * len + 8];
        let tidsets = [0, 1, 2, 3].map(|at| &four[at * len..].as_chunks::<8>().0[..=whole.len()]);
        let mut sums = tidsets.map(|tidset| ones(last, cast(tidset[whole.len()])));
        for (at, &keep) in whole.iter().enumerate() {
            for (sum, tidset) in sums.iter_mut().zip(tidsets) {
                *sum = _mm512_add_epi64(*sum, ones(cast(keep), cast(tidset[at])));
            }
        }
        let [low, high] = [0, 2].map(|at| _mm512_or_si512(sums[at], _mm512_slli_epi64::<32>(sums[at + 1])));
        let quarters = _mm512_add_epi32(_mm512_unpacklo_epi64(low, high), _mm512_unpackhi_epi64(low, high));
        let halves =
            _mm256_add_epi32(_mm512_castsi512_si256(quarters), _mm512_extracti64x4_epi64::<1>(quarters));
        *counts = cast(_mm_add_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256::<1>(halves)));
    }
}

#[inline]
#[target_feature(enable = "bmi1,bmi2,lzcnt,popcnt,avx512dq,avx512vl,avx512bitalg,avx512vpopcntdq")]
pub fn compare_words(words: &[u64], keep: u64, least: u32) -> (u64, u64) {
    let (keep, least) = (_mm512_set1_epi64(keep as i64), _mm512_set1_epi64(least.into()));
    let (mut enough, mut all) = (0, 0);
    for (first, &words) in (0..64).step_by(8).zip(words.as_chunks::<8>().0) {
        let both = _mm512_and_si512(cast(words), keep);
        enough |= u64::from(_mm512_cmpge_epu64_mask(_mm512_popcnt_epi64(both), least)) << first;
        all |= u64::from(_mm512_cmpeq_epi64_mask(both, keep)) << first;
    }
    (enough, all)
}

#[inline]
#[target_feature(enable = "bmi1,bmi2,lzcnt,popcnt,avx512dq,avx512vl,avx512bitalg,avx512vpopcntdq")]
pub fn superset_sums(cells: &mut [u32]) {
    fold_supersets(cells, _mm512_setzero_si512(), |a, b| _mm512_add_epi32(a, b));
}

#[inline]
#[target_feature(enable = "bmi1,bmi2,lzcnt,popcnt,avx512dq,avx512vl,avx512bitalg,avx512vpopcntdq")]
pub fn superset_intersections(cells: &mut [u32]) {
    fold_supersets(cells, _mm512_set1_epi32(-1), |a, b| _mm512_and_si512(a, b));
}

/// The six lowest bits are done in registers, 64 cells at a time. Joining with `neutral` changes nothing.
#[inline]
#[target_feature(enable = "bmi1,bmi2,lzcnt,popcnt,avx512dq,avx512vl,avx512bitalg,avx512vpopcntdq")]
fn fold_supersets(cells: &mut [u32], neutral: __m512i, join: impl Fn(__m512i, __m512i) -> __m512i + Copy) {
    let (vectors, _) = cells.as_chunks_mut::<16>();
    for block in vectors.as_chunks_mut::<4>().0 {
        let mut held = block.map(|cells| {
            [(1, 0x5555), (2, 0x3333), (4, 0x0f0f), (8, 0x00ff)].into_iter().fold(
                cast(cells),
                |lanes, (bit, without)| {
                    let with = cast(std::array::from_fn::<u32, 16, _>(|lane| lane as u32 | bit));
                    join(lanes, _mm512_mask_permutexvar_epi32(neutral, without, with, lanes))
                },
            )
        });
        for (without, with) in [(0, 1), (2, 3), (0, 2), (1, 3)] {
            held[without] = join(held[without], held[with]);
        }
        *block = cast(held);
    }
    portable::fold_supersets(vectors, 4, |a, b| cast(join(cast(a), cast(b))));
}

/// A bit for each of 64 cells that passes `test`, which is also told where its 16 cells start.
#[inline]
#[target_feature(enable = "bmi1,bmi2,lzcnt,popcnt,avx512dq,avx512vl,avx512bitalg,avx512vpopcntdq")]
fn marks_of(cells: &[u32], test: impl Fn(__m512i, usize) -> u16) -> u64 {
    (0..64).step_by(16).fold(0, |marks, at| marks | u64::from(test(load(&cells[at..]), at)) << at)
}

#[inline]
#[target_feature(enable = "bmi1,bmi2,lzcnt,popcnt,avx512dq,avx512vl,avx512bitalg,avx512vpopcntdq")]
pub fn mark_at_least(cells: &[u32], least: u32, marks: &mut [u64]) {
    for (cells, mark) in cells.chunks_exact(64).zip(marks) {
        *mark = marks_of(cells, |cells, _| _mm512_cmpge_epu32_mask(cells, _mm512_set1_epi32(least as i32)));
    }
}

#[inline]
#[target_feature(enable = "bmi1,bmi2,lzcnt,popcnt,avx512dq,avx512vl,avx512bitalg,avx512vpopcntdq")]
pub fn keep_equal(cells: &[u32], to_index: bool, marks: &mut [u64]) {
    let (lanes, used) =
        (cast(std::array::from_fn::<u32, 16, _>(|lane| lane as u32)), if to_index { u16::MAX } else { 0 });
    for (word, (cells, mark)) in cells.chunks_exact(64).zip(marks).enumerate() {
        let index =
            |at: usize| _mm512_maskz_add_epi32(used, lanes, _mm512_set1_epi32((word * 64 + at) as i32));
        *mark &= marks_of(cells, |cells, at| _mm512_cmpeq_epi32_mask(cells, index(at)));
    }
}
