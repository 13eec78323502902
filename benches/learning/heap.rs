//! An allocator that keeps count of the bytes in use.

#![allow(unsafe_code, reason = "a global allocator cannot be written without it")]
#![allow(dead_code, reason = "the benchmarks that share this file each use a part of it")]

use std::{
    alloc::{GlobalAlloc, Layout, System},
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

static IN_USE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);
static PAUSED: AtomicBool = AtomicBool::new(false);

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(layout.size(), 0);
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(layout.size(), size);
        unsafe { System.realloc(pointer, layout, size) }
    }
}

fn count(freed: usize, taken: usize) {
    if !PAUSED.load(Relaxed) {
        let change = taken.wrapping_sub(freed);
        PEAK.fetch_max(IN_USE.fetch_add(change, Relaxed).wrapping_add(change), Relaxed);
    }
}

/// Counting takes time, which would tell against whatever allocates more. Unless the work
/// frees what it allocates, only differences in [`in_use`] are right afterwards.
pub fn uncounted<T>(work: impl FnOnce() -> T) -> T {
    PAUSED.store(true, Relaxed);
    let result = work();
    PAUSED.store(false, Relaxed);
    result
}

pub fn in_use() -> usize {
    IN_USE.load(Relaxed)
}

/// The work's result, and the most bytes that it held at once.
pub fn peak_during<T>(work: impl FnOnce() -> T) -> (T, usize) {
    let before = IN_USE.load(Relaxed);
    PEAK.store(before, Relaxed);
    let result = work();
    (result, PEAK.load(Relaxed) - before)
}
