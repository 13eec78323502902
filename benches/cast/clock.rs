//! The time that this thread has run for, which other programs on the machine do not add to.

#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
#[allow(unsafe_code, reason = "the standard library has no such clock")]
pub fn seconds() -> f64 {
    const THREAD_CLOCK: i32 = 3;
    unsafe extern "C" {
        fn clock_gettime(clock: i32, time: *mut [i64; 2]) -> i32;
    }
    let mut time = [0; 2];
    // SAFETY: on these targets a `timespec` is two 64-bit numbers.
    unsafe { clock_gettime(THREAD_CLOCK, &raw mut time) };
    time[0] as f64 + time[1] as f64 * 1e-9
}

/// Elsewhere, the time on the wall.
#[cfg(not(all(target_os = "linux", target_pointer_width = "64")))]
pub fn seconds() -> f64 {
    static START: std::sync::LazyLock<std::time::Instant> =
        std::sync::LazyLock::new(std::time::Instant::now);
    START.elapsed().as_secs_f64()
}
