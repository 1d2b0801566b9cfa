//! The DELTA encodings of strings start with lists of lengths, for which the library allocates as they claim.

use super::damaged;
use super::thrift::Thrift;
use basketry_base::budget::Reservation;
use basketry_base::error::Result;
use parquet::basic::Encoding;

/// Checks the lists in `values`, which holds at most `count` strings, and reserves what decoding takes.
pub fn reserve(encoding: Encoding, values: &[u8], count: usize, memory: &mut Reservation) -> Result<()> {
    memory.grow(2 * size_of::<i32>() * count)?;
    let mut lists = Thrift::new(values);
    let first = sum(&mut lists, count)?;
    if encoding == Encoding::DELTA_BYTE_ARRAY {
        // Each string is built anew, from a prefix of the one before and its own suffix.
        memory.grow(first.saturating_add(sum(&mut lists, count)?))?;
    }
    Ok(())
}

/// Reads one DELTA_BINARY_PACKED list of lengths, and adds them up.
fn sum(list: &mut Thrift<&[u8]>, most: usize) -> Result<usize> {
    let malformed = || damaged("a page's list of lengths is malformed");
    let (block, miniblocks, count) = (list.varint()? as usize, list.varint()? as usize, list.varint()?);
    if count > most as u64 {
        return Err(damaged(format!("a page of {most} values claims {count} lengths")));
    }
    let in_miniblock = block.checked_div(miniblocks).filter(|&len| len > 0).ok_or_else(malformed)?;
    let mut length = list.integer()? as i32;
    let (mut sum, mut left) = (length as u32 as usize, (count as usize).saturating_sub(1));
    while left > 0 {
        let least = list.integer()? as i32;
        for &width in list.bytes.split_off(..miniblocks).ok_or_else(malformed)? {
            let (width, count) = (usize::from(width), left.min(in_miniblock));
            if count == 0 {
                break;
            }
            let size = in_miniblock.checked_mul(width).filter(|_| width <= 32).ok_or_else(malformed)? / 8;
            // Some writers do not pad the last miniblock.
            let packed = list.bytes.split_off(..size.min(list.bytes.len())).unwrap_or_default();
            for bit in (0..count).map(|index| index * width) {
                let word =
                    packed.iter().skip(bit / 8).take(5).rfold(0, |word, &byte| word << 8 | u64::from(byte));
                let delta = word >> (bit % 8) & ((1 << width) - 1);
                length = length.wrapping_add(least).wrapping_add(delta as i32);
                sum = sum.saturating_add(length as u32 as usize);
            }
            left -= count;
        }
    }
    Ok(sum)
}
