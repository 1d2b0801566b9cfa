//! Each kernel in plain Rust. This is the definition that the vector code must match.

use super::{DROPPED, END};

#[inline(always)]
pub fn run<T>(code: impl FnOnce() -> T) -> T {
    code()
}

pub fn gather(cells: &[u32], starts: &[u32], below: u32, room: usize, into: &mut [u32]) -> (usize, usize) {
    let mut written = 0;
    for (done, &start) in starts.iter().enumerate() {
        if into.len() - written < room {
            return (done, written);
        }
        for &cell in cells[start as usize..].iter().take_while(|&&cell| cell != END) {
            into[written] = cell;
            written += usize::from(cell < below);
        }
        into[written] = END;
        written += 1;
    }
    (starts.len(), written)
}

pub fn rerank(cells: &[u32], ranks: &[u32], into: &mut [u32]) -> (usize, usize) {
    let (mut rows, mut written, mut is_empty) = (0, 0, true);
    for &cell in cells {
        let rank = ranks[cell.wrapping_add(1) as usize];
        let ends_a_row = (rank == END) & !is_empty;
        into[written] = rank;
        written += usize::from((rank < DROPPED) | ends_a_row);
        rows += usize::from(ends_a_row);
        is_empty = (rank == END) | (is_empty & (rank == DROPPED));
    }
    (rows, written)
}

#[inline]
pub fn select((masks, weights): (&[u64], &[u32]), need: u64, into: (&mut [u64], &mut [u32])) -> usize {
    let mut kept = 0;
    for (&mask, &weight) in masks.iter().zip(weights) {
        (into.0[kept], into.1[kept]) = (mask, weight);
        kept += usize::from(mask & need == need);
    }
    kept
}

pub fn weigh(masks: &[u64], weights: &[u32], width: usize) -> [u32; 64] {
    let mut totals = [0; 64];
    for (nibble, totals) in totals.chunks_exact_mut(4).enumerate().take(width.div_ceil(4)) {
        let mut by_value = [0u32; 16];
        masks
            .iter()
            .zip(weights)
            .for_each(|(mask, weight)| by_value[(mask >> (4 * nibble) & 15) as usize] += weight);
        for (bit, total) in totals.iter_mut().enumerate() {
            *total = (0..16).map(|value| by_value[value] * (value as u32 >> bit & 1)).sum();
        }
    }
    totals
}

pub fn permute(masks: &mut [u64], sources: &[u8]) {
    let mut tables = [[0u64; 16]; 16];
    for (target, &source) in sources.iter().enumerate() {
        let table = tables[usize::from(source / 4)].iter_mut().zip(0u64..);
        table.for_each(|(moved, value)| *moved |= (value >> (source % 4) & 1) << target);
    }
    let tables = &tables[..sources.iter().max().map_or(0, |&last| usize::from(last / 4) + 1)];
    for mask in masks {
        *mask = tables
            .iter()
            .zip(0..)
            .fold(0, |new, (table, nibble)| new | table[(*mask >> (4 * nibble) & 15) as usize]);
    }
}

#[inline]
pub fn overlap(a: &[u64], b: &[u64]) -> u32 {
    a.iter().zip(b).map(|(a, b)| (a & b).count_ones()).sum()
}

#[inline(always)]
pub fn overlaps(keep: &[u64], tidsets: &[u64], counts: &mut [u32]) {
    counts
        .iter_mut()
        .zip(tidsets.chunks_exact(keep.len()))
        .for_each(|(count, tidset)| *count = overlap(keep, tidset));
}

pub fn compare_words(words: &[u64], keep: u64, least: u32) -> (u64, u64) {
    words.iter().rev().fold((0, 0), |(enough, all), word| {
        (
            enough << 1 | u64::from((word & keep).count_ones() >= least),
            all << 1 | u64::from(word & keep == keep),
        )
    })
}

pub fn pack(tidsets: [&[u64]; 2], keep: &[u64], into: [&mut [u64]; 2]) {
    pack_with(tidsets, keep, into, |word, keep| {
        let (mut packed, mut bits) = (0, word & keep);
        while bits != 0 {
            packed |= 1 << (keep & (bits - 1) & !bits).count_ones();
            bits &= bits - 1;
        }
        packed
    });
}

/// Two at once share the work of finding where each word's bits go.
#[inline(always)]
pub fn pack_with(
    [a, b]: [&[u64]; 2],
    keep: &[u64],
    into: [&mut [u64]; 2],
    extract: impl Fn(u64, u64) -> u64,
) {
    let ([into_a, into_b], mut at, mut pending) = (into, 0usize, [0u64; 2]);
    let into_b = &mut into_b[..into_a.len()];
    for ((&a, &b), &keep) in a.iter().zip(b).zip(keep) {
        let (word, used) = (at / 64, at % 64);
        at += keep.count_ones() as usize;
        let add = |pending: &mut u64, bits: u64| {
            // The bits that do not fit come round to the bottom, where the next word wants them.
            let turned = extract(bits, keep).rotate_left(used as u32);
            let (fitting, filled) = (turned >> used << used, *pending | turned >> used << used);
            *pending = std::hint::select_unpredictable(at / 64 > word, turned ^ fitting, filled);
            filled
        };
        (into_a[word], into_b[word]) = (add(&mut pending[0], a), add(&mut pending[1], b));
    }
    [into_a[at / 64], into_b[at / 64]] = pending;
}

pub fn superset_sums(cells: &mut [u32]) {
    fold_supersets(cells, 1, u32::wrapping_add);
}

pub fn superset_intersections(cells: &mut [u32]) {
    fold_supersets(cells, 1, |a, b| a & b);
}

/// For each bit from `first_bit` up, joins every cell that has it into the cell that lacks it.
#[inline(always)]
pub fn fold_supersets<T: Copy>(cells: &mut [T], first_bit: usize, join: impl Fn(T, T) -> T) {
    let mut bit = first_bit;
    while bit < cells.len() {
        for pair in cells.chunks_exact_mut(2 * bit) {
            let (without, with) = pair.split_at_mut(bit);
            without.iter_mut().zip(with).for_each(|(without, with)| *without = join(*without, *with));
        }
        bit *= 2;
    }
}

pub fn mark_at_least(cells: &[u32], least: u32, marks: &mut [u64]) {
    for (cells, mark) in cells.chunks_exact(64).zip(marks) {
        *mark = cells.iter().rev().fold(0, |bits, &cell| bits << 1 | u64::from(cell >= least));
    }
}

pub fn keep_equal(cells: &[u32], to_index: bool, marks: &mut [u64]) {
    for (word, mark) in marks.iter_mut().enumerate().filter(|(_, mark)| **mark != 0) {
        let is_equal = |cell: usize| cells[cell] as usize == if to_index { cell } else { 0 };
        *mark &=
            (word * 64..word * 64 + 64).rev().fold(0, |bits, cell| bits << 1 | u64::from(is_equal(cell)));
    }
}
