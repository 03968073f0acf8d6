//! Counting the memory that Rust code takes.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::AtomicIsize;
use std::sync::atomic::Ordering::Relaxed;

static IN_USE: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);
/// The measurements under way. Counting is off without one, so that it slows no peer.
static MEASUREMENTS: AtomicIsize = AtomicIsize::new(0);

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn record(change: isize) {
    if MEASUREMENTS.load(Relaxed) > 0 {
        PEAK.fetch_max(IN_USE.fetch_add(change, Relaxed) + change, Relaxed);
    }
}

// SAFETY: every call is passed unchanged to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        record(-(layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        record(size as isize - layout.size() as isize);
        unsafe { System.realloc(pointer, layout, size) }
    }
}

/// In bytes.
pub struct Usage {
    pub peak: isize,
    /// What the result holds on to.
    pub kept: isize,
}

pub fn measure<R>(work: impl FnOnce() -> R) -> (R, Usage) {
    let before = IN_USE.load(Relaxed);
    let outer_peak = PEAK.swap(before, Relaxed);
    let is_nested = MEASUREMENTS.fetch_add(1, Relaxed) > 0;
    let result = work();
    MEASUREMENTS.fetch_sub(1, Relaxed);
    let peak = PEAK.fetch_max(if is_nested { outer_peak } else { 0 }, Relaxed);
    (result, Usage { peak: peak - before, kept: IN_USE.load(Relaxed) - before })
}
