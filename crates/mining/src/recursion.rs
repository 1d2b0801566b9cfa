//! Recursion as deep as the longest transaction.

/// Runs `deeper` on a new stack if this one is nearly full, so that no depth overflows it.
#[inline]
pub fn with_stack<T>(deeper: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(512 << 10, 2 << 20, deeper)
}
