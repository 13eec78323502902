//! What a long trace costs in the window, which runs here without a renderer.
//!
//! Run it with `cargo bench --bench window`, and `-- frames`, `-- edits` or `-- hour` for one part. A number after
//! the part gives other entries than 100,000, or other minutes than 60.

#[path = "window/depot.rs"]
mod depot;
#[path = "window/frames.rs"]
mod frames;
#[path = "learning/heap.rs"]
mod heap;
#[path = "window/hour.rs"]
mod hour;
#[path = "window/stage.rs"]
mod stage;

fn main() {
    let asked: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let wants = |part: &str| asked.is_empty() || asked.iter().any(|word| word == part);
    let number = asked.iter().find_map(|word| word.parse::<usize>().ok());
    if wants("frames") || wants("edits") {
        let long = number.unwrap_or(100_000);
        let mut windows = frames::open(long);
        if wants("frames") {
            frames::steady(&mut windows, long);
        }
        if wants("edits") {
            frames::edits(&mut windows, long);
        }
    }
    if wants("hour") {
        hour::run(number.map_or(1.0, |minutes| minutes as f64 / 60.0));
    }
}
