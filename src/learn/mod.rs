//! From annotated demonstrations to a library.

mod demo;
mod outline;
mod suggest;

pub use outline::{Allen, Interval, Outline, Reduced};
pub use suggest::suggest;

/// The middle one, or the lower of the two in the middle. Zero if there are none.
fn median(mut numbers: Vec<f64>) -> f64 {
    numbers.sort_by(f64::total_cmp);
    numbers.get(numbers.len().saturating_sub(1) / 2).copied().unwrap_or(0.0)
}
