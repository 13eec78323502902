//! Takes one actor to where an order can be carried out, and carries it out there.

mod grid;
mod open;

use serde::{Deserialize, Serialize};

use self::grid::MakingWay;
use super::{Inputs, obstacles::BlockedSteps};
use crate::{
    game::{
        Call, Context, Entity, Name, Point, Value,
        controls::{Cell, Skill, Stance, Vector, observable_values},
    },
    planner::compiled::CompiledLibrary,
};

/// A walk fails once it has come no nearer for as long as it takes to cover this many cells.
const MOST_STEPS_WITHOUT_PROGRESS: f64 = 60.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub(super) struct Walk {
    pub order: Call,
    stage: WalkStage,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    making_way: Option<MakingWay>,
    progress: Option<WalkProgress>,
    #[serde(skip)]
    pub route: Vec<Point>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Stage")]
enum WalkStage {
    Going,
    /// A key is down that should take it to the next cell.
    Stepping {
        from: Cell,
        to: Cell,
        since: f64,
        is_contested: bool,
    },
    /// Something that moves got in the way of the last step.
    Jostled,
    Pressing {
        action: Name,
        since: f64,
        signs: Vec<Value>,
        ended: Option<bool>,
    },

    Over(bool),
}

/// How much of the route is left.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Progress")]
struct WalkProgress {
    left: f64,
    /// The least that was ever left, and when.
    least: f64,
    since: f64,
}

/// Where an order takes its actor in the present state, and what it does there.
struct Destination<'a> {
    stance: Stance,
    then: Option<&'a Name>,
    patience: Option<f64>,
    actor: &'a Entity,
    entity: Option<&'a Entity>,
    /// The actor's own position where the stance has no target.
    at: Point,
}

impl Walk {
    pub fn new(order: Call) -> Self {
        Self { order, stage: WalkStage::Going, making_way: None, progress: None, route: Vec::new() }
    }

    pub fn is_pressing(&self, name: &Name) -> bool {
        matches!(&self.stage, WalkStage::Pressing { action, .. } if action == name)
    }

    pub fn note_press(&mut self, ok: bool) {
        if let WalkStage::Pressing { ended, .. } = &mut self.stage {
            *ended = Some(ok);
        }
    }

    /// `None` if the target is gone.
    fn destination<'a>(
        &self,
        library: &'a CompiledLibrary,
        context: &Context<'a>,
    ) -> Option<Destination<'a>> {
        let Some(Skill::Go { stance, then, patience }) = &library.action(&self.order.name)?.skill
        else {
            return None;
        };
        let (actor, target) =
            (context.actor?, self.order.args.first().filter(|_| stance.has_target()));
        let entity = target.and_then(|target| context.state.entity(target.as_text()?));
        let at = match target {
            Some(target) => target.as_point().or_else(|| entity?.position)?,
            None => actor.position?,
        };
        Some(Destination {
            stance: *stance,
            then: then.as_ref(),
            patience: *patience,
            actor,
            entity,
            at,
        })
    }

    /// Takes in a new state. Says whether the order worked, if it is over.
    pub fn observe(
        &mut self,
        library: &CompiledLibrary,
        context: &Context<'_>,
        walls: &mut BlockedSteps,
    ) -> Option<bool> {
        let controls = &context.game.controls;
        if self.making_way.take_if(|it| context.now >= it.until).is_some_and(|it| it.has_failed) {
            return Some(false);
        }
        let destination = match (&self.stage, self.destination(library, context)) {
            (WalkStage::Over(ok), _) => return Some(*ok),

            // What is picked up or touched may vanish, and there is then no more to do about it.
            (WalkStage::Pressing { ended, .. }, None) => return Some(ended.unwrap_or(true)),
            (_, None) => {
                let skill =
                    library.action(&self.order.name).and_then(|action| action.skill.as_ref());
                return Some(matches!(skill, Some(Skill::Go { then: None, .. })));
            }
            (_, Some(destination)) => destination,
        };
        match &mut self.stage {
            WalkStage::Pressing { since, signs, ended, .. } => {
                let result = match (ended.take(), destination.patience) {
                    (Some(false), _) => Some(false),
                    (ended, None) => ended,
                    _ if *signs
                        != observable_values(
                            context.state,
                            destination.actor,
                            destination.entity,
                        ) =>
                    {
                        Some(true)
                    }
                    (_, Some(patience)) => (context.now - *since > patience).then_some(false),
                };
                let is_beside = |other: &&Entity| {
                    let apart = destination
                        .actor
                        .position
                        .zip(other.position)
                        .map(|(a, b)| Vector::between(a, b).length());
                    controls.obstacle(&other.kind).is_some_and(|it| it.moves)
                        && apart.is_some()
                        && apart == controls.cell
                };
                // Another who stands by may have better luck here.
                if result == Some(false)
                    && let Some((lattice, pose)) = controls.pose_of(destination.actor)
                    && let Some(other) =
                        context.state.of_kind(None).find(is_beside).and_then(|it| it.position)
                {
                    self.making_way =
                        Some(MakingWay::new(context, [pose.cell, lattice.cell(other)], true));
                    self.stage = WalkStage::Going;
                    return None;
                }
                return result;
            }
            WalkStage::Stepping { from, to, since, is_contested } => {
                let is_overdue =
                    (context.now - *since) * controls.speed >= 0.99 * controls.cell.unwrap_or(0.0);
                if controls.pose_of(destination.actor).is_none_or(|(_, pose)| pose.cell != *from) {
                    walls.note_success(*from, *to);
                    self.stage = WalkStage::Going;
                } else if is_overdue && walls.note_failure(*from, *to, *is_contested) {
                    (self.stage, self.progress) = (WalkStage::Going, None);
                } else if is_overdue {
                    self.stage = WalkStage::Jostled;
                }
            }
            _ => {}
        }
        let has_arrived = || match controls.pose_of(destination.actor) {
            Some((lattice, pose)) => {
                pose.suits(destination.stance, lattice.cell(destination.at), lattice)
            }
            None => destination.is_within_reach(),
        };
        (destination.then.is_none() && has_arrived()).then_some(true)
    }

    pub fn inputs(
        &mut self,
        library: &CompiledLibrary,
        context: &Context<'_>,
        walls: &mut BlockedSteps,
    ) -> Inputs {
        let Some(destination) = self.destination(library, context) else {
            self.stage = WalkStage::Over(false);
            return Inputs::new();
        };
        let going = match (&self.stage, context.game.controls.pose_of(destination.actor)) {
            (WalkStage::Pressing { .. }, _) => None,
            (_, Some((lattice, pose))) => {
                self.on_a_grid(library, context, &destination, (lattice, pose), walls)
            }
            _ => self.in_the_open(library, context, &destination),
        };
        if let Some(inputs) = going {
            return inputs;
        }
        self.route.clear();
        let Some(then) = destination.then else { return Inputs::new() };
        if !self.is_pressing(then) {
            let signs = observable_values(context.state, destination.actor, destination.entity);
            self.stage = WalkStage::Pressing {
                action: then.clone(),
                since: context.now,
                signs,
                ended: None,
            };
        }
        let args = self
            .order
            .args
            .iter()
            .skip(usize::from(destination.stance.has_target()))
            .cloned()
            .collect();
        Inputs::from_iter([Call::new(then, args)])
    }

    /// Fails a walk that gets no nearer. Says whether the route has grown longer since the last
    /// tick.
    fn note_progress(&mut self, context: &Context<'_>, left: f64, step: f64) -> bool {
        let progress =
            self.progress.get_or_insert(WalkProgress { least: left, since: context.now, left });
        if left < progress.least {
            (progress.least, progress.since) = (left, context.now);
        }
        if (context.now - progress.since) * context.game.controls.speed
            > MOST_STEPS_WITHOUT_PROGRESS * step
        {
            self.stage = WalkStage::Over(false);
        }
        std::mem::replace(&mut progress.left, left) < left
    }
}

impl Destination<'_> {
    fn is_within_reach(&self) -> bool {
        let reach = if let Stance::Within(reach) = self.stance { reach } else { f64::INFINITY };
        self.actor.position.is_some_and(|here| Vector::between(here, self.at).length() <= reach)
    }
}
