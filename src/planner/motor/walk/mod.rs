//! Takes one actor to where an order can be carried out, and carries it out there.

mod grid;
mod open;

use serde::{Deserialize, Serialize};

use self::grid::MakingWay;
use super::{Inputs, ground::Walls};
use crate::{
    game::{
        Call, Context, Entity, Name, Point, Value,
        controls::{Cell, Skill, Stance, Vector, visible_signs},
    },
    planner::playbook::Playbook,
};

/// A walk fails once it has come no nearer for as long as it takes to cover this many cells.
const MOST_STEPS_IN_VAIN: f64 = 60.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub(super) struct Walk {
    pub order: Call,
    stage: Stage,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    making_way: Option<MakingWay>,
    progress: Option<Progress>,
    #[serde(skip)]
    pub course: Vec<Point>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
enum Stage {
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

/// The length of the way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
struct Progress {
    left: f64,
    /// The least that was ever left, and when.
    least: f64,
    since: f64,
}

/// An order's skill, as it applies now.
struct Aim<'a> {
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
        Self { order, stage: Stage::Going, making_way: None, progress: None, course: Vec::new() }
    }

    pub fn is_pressing(&self, name: &Name) -> bool {
        matches!(&self.stage, Stage::Pressing { action, .. } if action == name)
    }

    pub fn note_press(&mut self, ok: bool) {
        if let Stage::Pressing { ended, .. } = &mut self.stage {
            *ended = Some(ok);
        }
    }

    /// `None` if the target is gone.
    fn aim<'a>(&self, playbook: &'a Playbook, context: &Context<'a>) -> Option<Aim<'a>> {
        let Some(Skill::Go { stance, then, patience }) = &playbook.action(&self.order.name)?.skill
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
        Some(Aim { stance: *stance, then: then.as_ref(), patience: *patience, actor, entity, at })
    }

    /// Takes in a new state. Says whether the order worked, if it is over.
    pub fn review(
        &mut self,
        playbook: &Playbook,
        context: &Context<'_>,
        walls: &mut Walls,
    ) -> Option<bool> {
        let controls = &context.game.controls;
        if self.making_way.take_if(|it| context.now >= it.until).is_some_and(|it| it.has_failed) {
            return Some(false);
        }
        let aim = match (&self.stage, self.aim(playbook, context)) {
            (Stage::Over(ok), _) => return Some(*ok),

            // What is picked up or touched may vanish, and there is then no more to do about it.
            (Stage::Pressing { ended, .. }, None) => return Some(ended.unwrap_or(true)),
            (_, None) => {
                let skill =
                    playbook.action(&self.order.name).and_then(|action| action.skill.as_ref());
                return Some(matches!(skill, Some(Skill::Go { then: None, .. })));
            }
            (_, Some(aim)) => aim,
        };
        match &mut self.stage {
            Stage::Pressing { since, signs, ended, .. } => {
                let result = match (ended.take(), aim.patience) {
                    (Some(false), _) => Some(false),
                    (ended, None) => ended,
                    _ if *signs != visible_signs(context.state, aim.actor, aim.entity) => {
                        Some(true)
                    }
                    (_, Some(patience)) => (context.now - *since > patience).then_some(false),
                };
                let is_beside = |other: &&Entity| {
                    let apart = aim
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
                    && let Some((lattice, pose)) = controls.pose_of(aim.actor)
                    && let Some(other) =
                        context.state.of_kind(None).find(is_beside).and_then(|it| it.position)
                {
                    self.making_way =
                        Some(MakingWay::new(context, [pose.cell, lattice.cell(other)], true));
                    self.stage = Stage::Going;
                    return None;
                }
                return result;
            }
            Stage::Stepping { from, to, since, is_contested } => {
                let is_overdue =
                    (context.now - *since) * controls.speed >= 0.99 * controls.cell.unwrap_or(0.0);
                if controls.pose_of(aim.actor).is_none_or(|(_, pose)| pose.cell != *from) {
                    walls.note_success(*from, *to);
                    self.stage = Stage::Going;
                } else if is_overdue && walls.note_failure(*from, *to, *is_contested) {
                    (self.stage, self.progress) = (Stage::Going, None);
                } else if is_overdue {
                    self.stage = Stage::Jostled;
                }
            }
            _ => {}
        }
        let has_arrived = || match controls.pose_of(aim.actor) {
            Some((lattice, pose)) => pose.suits(aim.stance, lattice.cell(aim.at), lattice),
            None => aim.is_within_reach(),
        };
        (aim.then.is_none() && has_arrived()).then_some(true)
    }

    pub fn inputs(
        &mut self,
        playbook: &Playbook,
        context: &Context<'_>,
        walls: &mut Walls,
    ) -> Inputs {
        let Some(aim) = self.aim(playbook, context) else {
            self.stage = Stage::Over(false);
            return Inputs::new();
        };
        let going = match (&self.stage, context.game.controls.pose_of(aim.actor)) {
            (Stage::Pressing { .. }, _) => None,
            (_, Some((lattice, pose))) => {
                self.on_a_grid(playbook, context, &aim, (lattice, pose), walls)
            }
            _ => self.in_the_open(playbook, context, &aim),
        };
        if let Some(inputs) = going {
            return inputs;
        }
        self.course.clear();
        let Some(then) = aim.then else { return Inputs::new() };
        if !self.is_pressing(then) {
            let signs = visible_signs(context.state, aim.actor, aim.entity);
            self.stage =
                Stage::Pressing { action: then.clone(), since: context.now, signs, ended: None };
        }
        let args =
            self.order.args.iter().skip(usize::from(aim.stance.has_target())).cloned().collect();
        Inputs::from_iter([Call::new(then, args)])
    }

    /// Says whether the way has grown longer since the last tick.
    fn note_progress(&mut self, context: &Context<'_>, left: f64, step: f64) -> bool {
        let progress =
            self.progress.get_or_insert(Progress { least: left, since: context.now, left });
        if left < progress.least {
            (progress.least, progress.since) = (left, context.now);
        }
        if (context.now - progress.since) * context.game.controls.speed > MOST_STEPS_IN_VAIN * step
        {
            self.stage = Stage::Over(false);
        }
        std::mem::replace(&mut progress.left, left) < left
    }
}

impl Aim<'_> {
    fn is_within_reach(&self) -> bool {
        let reach = if let Stance::Within(reach) = self.stance { reach } else { f64::INFINITY };
        self.actor.position.is_some_and(|here| Vector::between(here, self.at).length() <= reach)
    }
}
