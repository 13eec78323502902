//! Lifts one side of a replay from primitive actions to the orders that they served.
//!
//! `steps` lists what each unit did whenever it was free. `evidence` says how well each order that
//! the unit could have had explains each step. `explain` finds the cheapest explanation of the
//! unit's steps, where every change of order has a cost, and `orders` turns that into timed orders.
//! `write` then makes the entries that a recording would have had.

mod evidence;
mod explain;
mod frames;
mod orders;
mod path_search;
mod steps;
mod write;

use self::frames::Viewpoint;
use super::Replay;
use crate::{
    game::Error,
    sandbox::rts::{NAME, Side},
    trace::Trace,
};

/// A replay's side as a demonstration.
#[derive(Clone, Debug)]
pub struct LiftedReplay {
    /// Unannotated.
    pub trace: Trace,
    /// The side's primitive actions, waits apart.
    pub primitives: usize,
    /// How many of those serve their unit's order in the trace: they do its work, or lead toward
    /// its target.
    pub explained: usize,
}

/// Makes a trace called `name` from one side of a replay. The states are the replay's own, so this
/// works even if its rules are random.
pub fn import(replay: &Replay, side: Side, name: &str) -> Result<LiftedReplay, Error> {
    lift(Viewpoint { replay, side, fog: false }, name)
}

/// As [`import`], with only what the side had seen in each state.
pub fn import_under_fog(replay: &Replay, side: Side, name: &str) -> Result<LiftedReplay, Error> {
    if replay.table.types.iter().all(|kind| kind.sight == 0) {
        let cause = "no unit type has a sightRadius, so under fog nothing would be seen";
        return Err(Error::new(cause).at("the unit table"));
    }
    lift(Viewpoint { replay, side, fog: true }, name)
}

fn lift(viewpoint: Viewpoint<'_>, name: &str) -> Result<LiftedReplay, Error> {
    let Viewpoint { replay, side, fog } = viewpoint;
    if !replay.entries.iter().flat_map(|entry| &entry.units).any(|unit| unit.owner == Some(side)) {
        return Err(Error::new(format!(
            "player {side} has no units in this replay; the players are 0 and 1"
        )));
    }
    let mut log = steps::Log::of(viewpoint)?;
    evidence::weigh(viewpoint, &mut log)?;
    let (mut given, mut primitives, mut explained) = (Vec::new(), 0, 0);
    for (unit, steps) in &log.steps {
        let explanation = explain::cheapest_explanation(steps);
        for (_, hypothesis) in steps.iter().zip(&explanation).filter(|(step, _)| !step.is_wait()) {
            primitives += 1;
            explained += usize::from(hypothesis.serves);
        }
        given.extend(orders::of_unit(*unit, steps, &explanation));
    }
    given.sort_by_key(|given| (given.frame, given.unit));
    orders::remove_training_lag(&mut given, &log, &replay.table);
    let mut trace = Trace::new(name, NAME);
    let fog = if fog { " under fog" } else { "" };
    trace.header.about = format!(
        "Player {side} of a microRTS replay{fog}, lifted from primitive actions to orders."
    );
    trace.entries = write::entries(viewpoint, &given)?;
    Ok(LiftedReplay { trace, primitives, explained })
}
