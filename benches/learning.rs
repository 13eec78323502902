//! How learning's time and memory grow: ten times the demonstrations should cost at most twelve times as much.
//!
//! Run it with `cargo bench --bench learning`.

#[path = "learning/demonstrations.rs"]
mod demonstrations;
#[path = "learning/heap.rs"]
mod heap;

use std::{sync::atomic::AtomicBool, time::Instant};

use playact::internal::{
    game::Game,
    learn::{Options, learn},
    trace::Trace,
};

const FEW: usize = 3;
const TIMES: usize = 10;
const TARGET: f64 = 12.0;
/// The fastest of these runs counts, since whatever else the machine does can only add time.
const RUNS: usize = 3;

#[derive(Clone, Copy, Default)]
struct Cost {
    entries: f64,
    seconds: f64,
    /// The most that was allocated at once, beyond the traces themselves.
    bytes: f64,
}

fn cost(game: &Game, traces: &[Trace], options: Options) -> Cost {
    let traces: Vec<&Trace> = traces.iter().collect();
    let entries = traces.iter().map(|trace| trace.entries.len() as f64).sum();
    let run = |_| {
        let start = Instant::now();
        let (library, bytes) = heap::peak_during(|| learn(game, &traces, options, &AtomicBool::new(false)));
        let seconds = start.elapsed().as_secs_f64();
        assert!(library.is_ok_and(|library| !library.behaviors.is_empty()));
        Cost { entries, seconds, bytes: bytes as f64 }
    };
    (0..RUNS).map(run).min_by(|a, b| a.seconds.total_cmp(&b.seconds)).unwrap_or_default()
}

/// Demonstrations differ in length, so the cost of a few is the mean over the groups that make up the many.
fn report(title: &str, game: &Game, traces: &[Trace], options: Options) {
    let groups: Vec<Cost> = traces.chunks(FEW).map(|group| cost(game, group, options)).collect();
    let many = cost(game, traces, options);
    println!(
        "{title}\n{:12}{:>12}{:>12}{:>8}",
        "",
        format!("{FEW} traces"),
        format!("{} traces", traces.len()),
        "ratio"
    );
    let row = |name: &str, measure: fn(&Cost) -> f64| {
        let few = groups.iter().map(measure).sum::<f64>() / groups.len() as f64;
        let ratio = measure(&many) / few;
        let verdict = if ratio > TARGET { format!("  over the target of {TARGET}") } else { String::new() };
        println!("  {name:10}{few:12.1}{:12.1}{ratio:8.1}{verdict}", measure(&many));
    };
    row("entries", |cost| cost.entries);
    row("time, ms", |cost| cost.seconds * 1e3);
    row("heap, KiB", |cost| cost.bytes / 1024.0);
}

fn main() {
    let (game, traces) = demonstrations::rts(FEW * TIMES);
    report("RTS, with suggested goals", &game, &traces, Options { suggest: true });
    let (game, traces) = demonstrations::orchard(FEW * TIMES);
    report("Orchard, annotated", &game, &traces, Options::default());
}
