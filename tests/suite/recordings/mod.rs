//! Recordings as real games make them: cut short, faulty, in other shapes, and large.

mod faults;
pub mod rewriting;
mod shapes;
mod size;

use playact::internal::{game::State, trace::Trace};
use serde_json::Value as Json;

use crate::outside::fixture::{header, lines};

fn text(entries: &[Json]) -> String {
    lines(&[header()]) + &lines(entries)
}

/// The state of a trace whose one entry has this as its state.
fn state(json: &str) -> State {
    let trace = Trace::from_jsonl("", &format!("{}{{\"time\": 0, \"state\": {json}}}", text(&[])));
    trace.unwrap().entries.remove(0).tick.state
}
