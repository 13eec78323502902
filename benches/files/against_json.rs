//! Opening a trace should take no longer than serde_json takes to parse its lines into `Value`s, and less memory.

use playact::internal::trace::Trace;
use serde_json::Value;

use super::{clock, growth, heap};

const RUNS: usize = 7;
/// The whole form is cut after about this many entities, whose `Value`s take a kilobyte each.
const MOST_WRITTEN: usize = 60_000;

pub fn heading() {
    let [a, b, c, d, e, f, g] =
        ["entities", "Values, ms", "trace", "share", "Values, KiB", "trace", "share"];
    println!("{:40}{a:>9}{b:>12}{c:>8}{d:>8}{e:>13}{f:>8}{g:>8}", "Against JSON");
}

/// Prints a row for each form of the trace, which is given as we write it, and says whether both meet the target.
pub fn holds(title: &str, changes: &str) -> bool {
    let trace = open(changes);
    let whole = with_whole_states(&trace, changes);
    assert!(trace.entries.starts_with(&open(&whole).entries), "both forms tell the same");
    let entities = trace.entries.iter().map(|entry| entry.tick.state.entity_count()).sum::<usize>()
        / trace.entries.len();
    row(&format!("{title}: whole"), entities, &whole)
        & row(&format!("{title}: changes"), entities, changes)
}

fn open(text: &str) -> Trace {
    Trace::from_jsonl("", text).expect("the trace reads")
}

fn parse(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).expect("each line is JSON")).collect()
}

/// As a game writes it: every entity in every line, and the ground only in the first.
fn with_whole_states(trace: &Trace, changes: &str) -> String {
    let mut lines = parse(changes);
    lines.truncate(MOST_WRITTEN / trace.entries[0].tick.state.entity_count());
    for (line, entry) in lines.iter_mut().skip(1).zip(&trace.entries).skip(1) {
        let state = &entry.tick.state;
        line["state"] =
            serde_json::json!({"entities": state.entities(), "globals": state.globals()});
    }
    lines.iter().map(|line| line.to_string() + "\n").collect()
}

/// Without the time to free what was made, or to count it.
fn milliseconds<T>(work: impl FnOnce() -> T) -> f64 {
    heap::uncounted(|| {
        // An allocator may leave the tidying of what was freed until a large block is asked for.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(1 << 16)));
        let start = clock::seconds();
        let _made = work();
        (clock::seconds() - start) * 1e3
    })
}

fn row(title: &str, entities: usize, text: &str) -> bool {
    if !growth::is_wanted(&format!("JSON {title}")) {
        return true;
    }
    let runs = (0..RUNS).map(|_| [milliseconds(|| parse(text)), milliseconds(|| open(text))]);
    let [theirs, ours] =
        runs.fold([f64::INFINITY; 2], |least, run| [0, 1].map(|side| least[side].min(run[side])));
    let [values, trace] = [heap::peak_during(|| parse(text)).1, heap::peak_during(|| open(text)).1]
        .map(|it| it / 1024);
    let (time, memory, met) =
        (ours / theirs, trace as f64 / values as f64, ours <= theirs && trace < values);
    let verdict = if met { "" } else { "  over 1" };
    println!(
        "{title:40}{entities:9}{theirs:12.1}{ours:8.1}{time:8.2}{values:13}{trace:8}{memory:8.2}{verdict}"
    );
    met
}
