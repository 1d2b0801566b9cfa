//! The system allocator, set up so that the process's resident memory follows the budget.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

/// Blocks of this size or more get a mapping of their own, which goes back to the system when freed. It is one huge
/// page, less room for a header.
const LARGE: usize = (2 << 20) - 4096;

/// Asks for huge pages under large blocks: faulting small ones in costs more than filling them.
pub struct Allocator;

impl Allocator {
    /// Call once, at start. Left alone, glibc learns to keep freed blocks of up to 32 MiB, in each of
    /// many arenas.
    pub fn return_freed_memory() {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        // SAFETY: `mallopt` only sets parameters, under the allocator's own lock.
        unsafe {
            libc::mallopt(libc::M_MMAP_THRESHOLD, LARGE as i32);
            libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * LARGE as i32);
            libc::mallopt(libc::M_ARENA_MAX, 4);
        }
    }

    /// Gives the system the free pages between small blocks, which stay resident otherwise.
    pub fn trim() {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        // SAFETY: `malloc_trim` touches only free memory, under the allocator's own locks.
        unsafe {
            libc::malloc_trim(0);
        }
    }
}

#[inline]
fn with_huge_pages(block: *mut u8, size: usize) -> *mut u8 {
    // A block with a mapping of its own starts a header past a page. Any other lies among small
    // blocks, where huge pages would keep freed memory resident.
    let header = block.addr() % 4096;
    if size >= LARGE && (1..=64).contains(&header) {
        #[cfg(target_os = "linux")]
        // SAFETY: the block came from `malloc`, and this advice changes no contents. It covers the
        // whole mapping, because a mapping that advice has split can no longer grow in place.
        unsafe {
            let length = header + libc::malloc_usable_size(block.cast());
            libc::madvise(block.wrapping_sub(header).cast(), length, libc::MADV_HUGEPAGE);
        }
    }
    block
}

// SAFETY: every call goes to `System` with its arguments unchanged.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise is passed on.
        with_huge_pages(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise is passed on.
        with_huge_pages(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's promise is passed on.
        with_huge_pages(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise is passed on.
        unsafe { System.dealloc(block, layout) }
    }
}
