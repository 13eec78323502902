//! What each unit did whenever it was free to act.

use std::collections::BTreeMap;

use super::{
    evidence::Hypothesis,
    frames::{self, Frame, Viewpoint},
};
use crate::{
    game::Error,
    sandbox::rts::{Cell, Direction, Primitive, Unit, UnitId, UnitKind, World},
};

/// Bots wait this long, or a cycle at a time. Shorter waits are joined up to it, so that both weigh
/// the same.
pub(super) const WAIT: i32 = 10;

/// What a unit did in one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ObservedAction {
    /// Also whatever the rules refused or cancelled, a move apart.
    Wait,
    /// Even a move that was cancelled shows where the unit wanted to go.
    Move(Direction),
    Harvest(UnitId),
    Return,
    Produce(UnitKind, Cell),
    Strike(UnitId),
}

/// One moment at which a unit was free to act.
#[derive(Clone, Debug)]
pub(super) struct Step {
    pub frame: usize,
    pub time: i32,
    pub from: Cell,
    pub action: ObservedAction,
    /// The frame at which a produce's unit appears.
    pub delivered: Option<usize>,
    /// The candidate explanations.
    pub hypotheses: Vec<Hypothesis>,
}

impl Step {
    pub fn is_wait(&self) -> bool {
        self.action == ObservedAction::Wait
    }

    /// Whether it shows beyond doubt what the unit's order was.
    pub fn is_unambiguous(&self) -> bool {
        !matches!(self.action, ObservedAction::Wait | ObservedAction::Move(_))
    }
}

/// One side's game.
#[derive(Default)]
pub(super) struct Log {
    pub steps: BTreeMap<UnitId, Vec<Step>>,
    /// By frame.
    pub times: Vec<i32>,
    pub stocks: Vec<i32>,
    /// Produces whose result is not yet seen.
    open: Vec<Attempt>,
}

struct Attempt {
    unit: UnitId,
    step: usize,
    end: i32,
    /// Whether our engine accepts it. This may be wrong if a clash is settled at random.
    accepted: bool,
}

impl Log {
    pub fn of(viewpoint: Viewpoint<'_>) -> Result<Self, Error> {
        let (mut log, side) = (Self::default(), viewpoint.side);
        frames::for_each(viewpoint, |frame, last| {
            log.times.push(frame.world.time());
            log.stocks.push(frame.world.stock(side));
            if let Some(last) = last {
                log.settle_attempts(frame, &last.world);
            }
            for unit in frame.world.units_of(side).filter(|unit| unit.pending.is_none()) {
                log.add_step(frame, unit);
            }
        })?;
        for attempt in std::mem::take(&mut log.open).iter().filter(|attempt| !attempt.accepted) {
            if let Some(step) = log.step_of(attempt) {
                step.action = ObservedAction::Wait;
            }
        }
        Ok(log)
    }

    fn step_of(&mut self, attempt: &Attempt) -> Option<&mut Step> {
        self.steps.get_mut(&attempt.unit)?.get_mut(attempt.step)
    }

    fn add_step(&mut self, frame: &Frame, unit: &Unit) {
        let (world, time) = (&frame.world, frame.world.time());
        let asked =
            frame.actions.iter().rfind(|(id, _)| *id == unit.id).map(|(_, primitive)| *primitive);
        let action = asked.map_or(ObservedAction::Wait, |asked| action(world, unit, asked));
        let steps = self.steps.entry(unit.id).or_default();
        if action == ObservedAction::Wait
            && steps.last().is_some_and(|last| last.is_wait() && time - last.time < WAIT)
        {
            return;
        }
        if let ObservedAction::Produce(kind, _) = action {
            let accepted =
                frame.issued.unit(unit.id).and_then(|unit| unit.pending).map(|it| it.primitive)
                    == asked;
            let end = time + world.table()[kind].produce_time;
            self.open.push(Attempt { unit: unit.id, step: steps.len(), end, accepted });
        }
        steps.push(Step {
            frame: frame.index,
            time,
            from: unit.cell,
            action,
            delivered: None,
            hypotheses: Vec::new(),
        });
    }

    /// A produce counts only if its unit appears, or its maker dies first. Any other was refused,
    /// cancelled or unpaid, and the maker's next try must not look like a second order.
    fn settle_attempts(&mut self, frame: &Frame, before: &World) {
        let world = &frame.world;
        for attempt in std::mem::take(&mut self.open) {
            let maker = world.unit(attempt.unit);
            let acts = frame.actions.iter().any(|(id, _)| *id == attempt.unit);
            if world.time() < attempt.end && maker.is_some() && !acts {
                self.open.push(attempt);
                continue;
            }
            let Some(step) = self.step_of(&attempt) else { continue };
            let ObservedAction::Produce(kind, cell) = step.action else { continue };
            let made = world
                .unit_at(cell)
                .is_some_and(|it| it.kind == kind && before.unit(it.id).is_none());
            if made && world.time() >= attempt.end {
                step.delivered = Some(frame.index);
            } else if maker.is_some() || !attempt.accepted {
                step.action = ObservedAction::Wait;
            }
        }
    }
}

fn action(world: &World, unit: &Unit, asked: Primitive) -> ObservedAction {
    let Some(cell) = asked.aim(unit.cell).filter(|_| world.allows(unit, asked)) else {
        return ObservedAction::Wait;
    };
    let there = world.unit_at(cell).map(|it| it.id);
    match asked {
        Primitive::Wait(_) => ObservedAction::Wait,
        Primitive::Move(way) => ObservedAction::Move(way),
        Primitive::Harvest(_) => there.map_or(ObservedAction::Wait, ObservedAction::Harvest),
        Primitive::Return(_) => ObservedAction::Return,
        Primitive::Produce(_, kind) => ObservedAction::Produce(kind, cell),
        Primitive::Attack(_) => there.map_or(ObservedAction::Wait, ObservedAction::Strike),
    }
}
