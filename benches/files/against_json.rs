//! Opening a trace, against serde_json's parsing of its lines into `Value`s.
//!
//! A recording of real size must take no longer than that, and less memory. The small traces have
//! no target. They show which kinds of line are costly.

use playact::internal::trace::Trace;
use serde_json::Value;

use super::{clock, growth, heap, herd::Herd};

const RUNS: usize = 7;
/// The whole form is cut after about this many entities, whose `Value`s take a kilobyte each.
const MOST_WRITTEN: usize = 60_000;

pub fn heading() {
    let [a, b, c, d, e, f, g] =
        ["entities", "Values, ms", "trace", "share", "Values, KiB", "trace", "share"];
    println!("{:40}{a:>9}{b:>12}{c:>8}{d:>8}{e:>13}{f:>8}{g:>8}", "Against JSON");
}

/// Prints the row for ten minutes of 500 moving entities, and says whether it meets the target.
pub fn real_size_holds() -> bool {
    const TITLE: &str = "Real size: ten minutes, all move";
    const ENTITIES: usize = 500;
    if !is_wanted(TITLE) {
        return true;
    }
    let mut bytes = Vec::new();
    Herd::new(ENTITIES, true, 0).record(10, &mut bytes);
    let text = String::from_utf8(bytes).expect("a trace is text");
    let [time, memory] = row(TITLE, ENTITIES, &text);
    let met = time <= 1.0 && memory < 1.0;
    println!("{:40}both shares at most 1{}", "Its target", if met { "" } else { ", missed" });
    met
}

/// Prints a row for each form of a small trace, which is given as Playact writes it.
pub fn compare(title: &str, changes: &str) {
    let trace = open(changes);
    let whole = with_whole_states(&trace, changes);
    assert!(trace.entries.starts_with(&open(&whole).entries), "both forms tell the same");
    let entities = trace.entries.iter().map(|entry| entry.tick.state.entity_count()).sum::<usize>()
        / trace.entries.len();
    for (form, text) in [("whole", whole.as_str()), ("changes", changes)] {
        let title = format!("{title}: {form}");
        if is_wanted(&title) {
            row(&title, entities, text);
        }
    }
}

fn is_wanted(title: &str) -> bool {
    growth::is_wanted(&format!("JSON {title}"))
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

/// Prints and returns the trace's share of the time and of the memory that the `Value`s take.
fn row(title: &str, entities: usize, text: &str) -> [f64; 2] {
    let runs = (0..RUNS).map(|_| [milliseconds(|| parse(text)), milliseconds(|| open(text))]);
    let [theirs, ours] =
        runs.fold([f64::INFINITY; 2], |least, run| [0, 1].map(|side| least[side].min(run[side])));
    let [values, trace] = [heap::peak_during(|| parse(text)).1, heap::peak_during(|| open(text)).1]
        .map(|it| it / 1024);
    let (time, memory) = (ours / theirs, trace as f64 / values as f64);
    println!(
        "{title:40}{entities:9}{theirs:12.1}{ours:8.1}{time:8.2}{values:13}{trace:8}{memory:8.2}"
    );
    [time, memory]
}
