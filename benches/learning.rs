//! Learning from ten times the usual should cost at most twelve times the time and the memory.
//!
//! Run it with `cargo bench --bench learning`. Words after `--` choose the rows that have them.

#[path = "learning/battles.rs"]
mod battles;
#[path = "cast/clock.rs"]
mod clock;
#[path = "learning/growth.rs"]
mod growth;
#[path = "learning/heap.rs"]
mod heap;
#[path = "learning/lessons.rs"]
mod lessons;
#[path = "learning/orchard.rs"]
mod orchard;
#[path = "learning/switchboard.rs"]
mod switchboard;

use std::process::ExitCode;

use playact::internal::{
    game::Game,
    learn,
    sandbox::rts,
    trace::{Status, Trace},
};

use self::{
    battles::Battle,
    growth::{FEW, Grown, Play},
    orchard::Harvest,
    switchboard::Switchboard,
};

/// Learns from annotated traces, and from the same without their goals.
fn holds(
    title: &str,
    game: &Game,
    bare: &Grown<Vec<String>>,
    annotated: &Grown<Vec<String>>,
) -> bool {
    let row = |how: &str, files: &Grown<Vec<String>>, suggest| {
        let traces = files.map(|files| lessons::opened(files));
        growth::holds(&format!("{title}, {how}"), &traces, |traces| {
            lessons::learned(game, traces, suggest)
        })
    };
    row("annotated", annotated, false) & row("--suggest", bare, true)
}

fn accepted(game: &Game, mut trace: Trace) -> String {
    learn::suggest(game, &mut trace);
    for it in trace.actions_mut().flat_map(|shown| &mut shown.annotations) {
        it.status = Status::Authored;
    }
    trace.to_jsonl()
}

/// Prints the time alone, which is what an author waits for after a change.
fn time_usual_battles(game: &Game) {
    let row = "RTS, annotated: three traces";
    if !growth::is_wanted(row) {
        return;
    }
    let bare: Vec<String> =
        (0..FEW).map(|number| battles::imported(&Battle::numbered(number).xml())).collect();
    let annotated: Vec<String> =
        lessons::opened(&bare).into_iter().map(|it| accepted(game, it)).collect();
    let traces = lessons::opened(&annotated);
    let mut least = f64::INFINITY;
    for _ in 0..3 {
        let start = clock::seconds();
        lessons::learned(game, &traces, false);
        least = least.min(clock::seconds() - start);
    }
    println!("{row:52}{:10.1}", least * 1e3);
}

fn main() -> ExitCode {
    growth::heading();
    let mut met = true;
    for plays in Harvest::grown() {
        let files =
            |annotated| plays.map(|plays| plays.iter().map(|play| play.jsonl(annotated)).collect());
        met &= holds("Orchard", &orchard::game(), &files(false), &files(true));
    }
    for (how, suggest) in [("annotated", false), ("--suggest", true)] {
        let learn = |it: &Switchboard| lessons::learned(&it.game, &it.traces, suggest);
        met &= growth::holds(&format!("Switchboard, {how}"), &Switchboard::grown(!suggest), learn);
        // Every rule is tried at every moment, so growing both ways at once is held to no target.
        let title = format!("Switchboard, {how}, longer too");
        growth::holds_to(f64::INFINITY, &title, &Switchboard::grown_twice(!suggest), learn);
    }
    let game = rts::game();
    time_usual_battles(&game);
    for plays in Battle::grown() {
        let bare: Grown<Vec<_>> =
            plays.map(|plays| plays.iter().map(|play| battles::imported(&play.xml())).collect());
        let annotated = bare.map(|files| {
            lessons::opened(files).into_iter().map(|it| accepted(&game, it)).collect()
        });
        met &= holds("RTS", &game, &bare, &annotated);
    }
    ExitCode::from(u8::from(!met))
}
