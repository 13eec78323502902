//! How keys and sticks move an actor, and the skills (steering, walking somewhere) that Playact
//! carries out by pressing them.

mod pose;
mod problems;
mod vector;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Entity, Expr, Game, Name, Value, json, limits};

pub use pose::{Cell, Lattice, Pose, observable_values};
pub use vector::Vector;

/// What the keys and sticks do. Whatever a game leaves out is learned.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Controls {
    /// The inputs that move or turn the actor.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<Movement>,
    /// How the actor says which way it faces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<Heading>,
    /// The width of a cell, where the actor goes from one to the next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<f64>,
    /// The distance that the actor covers in one unit of time.
    #[serde(skip_serializing_if = "json::is_default")]
    pub speed: f64,
    /// The share of its velocity that the actor keeps from one tick to the next, from 0 to 1.
    #[serde(skip_serializing_if = "json::is_default")]
    pub inertia: f64,
    /// How to treat each kind of entity on the way. On a grid, one that is not listed blocks its cell.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub obstacles: Vec<Obstacle>,
}

/// What one input does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Movement {
    pub action: Name,
    /// The parameter that is the input, if the action as a whole is not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub param: Option<Name>,
    /// That parameter's value. Without one it is a stick's axis, and `by` is what a value of 1 does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<Value>,
    /// The direction in which it moves the actor. On a grid, in cells.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub by: [f64; 2],
    /// `by` is in the actor's own frame, in which `[1, 0]` is ahead.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub relative: bool,
    /// The degrees by which it turns the actor in a tick, from the x axis toward the y axis.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub turn: f64,
    /// It turns the actor to face along `by`, even where that way is blocked.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub faces: bool,
}

/// An attribute that gives a direction, in degrees from the x axis toward the y axis.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Heading {
    pub attribute: Name,
    /// The degrees that each value stands for, where it is a word or one of a few numbers.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub words: BTreeMap<Name, f64>,
    /// A number is multiplied by this, and `offset` is added.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub scale: f64,
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub offset: f64,
}

/// How one kind of entity bears on the way to somewhere.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Obstacle {
    pub kind: Name,
    /// Its cell can be entered where this holds of `it`. Without a condition, never.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub passable: Option<Expr>,
    /// It moves by itself, and so may get out of the way.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub moves: bool,
    /// The distance to keep from it.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub clearance: f64,
}

/// Marks an action that the game never sees, since Playact carries it out with the controls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Skill {
    /// Gives the input that agrees best with its first argument, a direction. Further arguments are passed on.
    Steer,
    /// Finds the way to its first argument, or to any cell that suits the stance, and there gives `then` with the others.
    Go {
        stance: Stance,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        then: Option<Name>,
        /// `then` is given until it changes something, for this long at most. Left out, it is given once.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        patience: Option<f64>,
    },
}

/// Where an actor stands when it has arrived.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Stance {
    /// No farther from the target than this. On a grid, 0 is on its cell.
    Within(f64),
    /// The target is in the cell ahead.
    Facing,
    /// The cell ahead is free, and next to the target.
    FacingBeside,
    /// The cell ahead is free.
    FacingFree,
    /// The cell ahead holds no entity, and cannot be entered.
    FacingWall,
}

impl Stance {
    pub fn has_target(self) -> bool {
        !matches!(self, Self::FacingFree | Self::FacingWall)
    }
}

impl Heading {
    /// The entity's heading in degrees, or `None` for an unknown word. If three of the four
    /// directions along the axes have words, any other word is taken as the fourth.
    pub fn of(&self, entity: &Entity) -> Option<f64> {
        match entity.attributes.value(&self.attribute)? {
            Value::Number(number) if self.words.is_empty() => {
                Some(number * self.scale + self.offset)
            }
            Value::Number(number) => self.words.get(&number.to_string().as_str().into()).copied(),
            Value::Text(word) => self.words.get(word).copied().or_else(|| {
                let is_unnamed = |way: &f64| {
                    self.words.values().all(|known| (known - way).rem_euclid(360.0) != 0.0)
                };
                [0.0, 90.0, 180.0, 270.0]
                    .into_iter()
                    .find(is_unnamed)
                    .filter(|_| self.words.len() == 3)
            }),
            _ => None,
        }
    }
}

impl Movement {
    /// Its direction in the world, for an actor with this heading.
    pub fn direction(&self, heading: Option<f64>) -> Vector {
        let by = Vector::from(self.by);
        if self.relative { heading.map_or(Vector::ZERO, |heading| by.rotated(heading)) } else { by }
    }

    pub fn is_axis(&self) -> bool {
        self.param.is_some() && self.value.is_none()
    }
}

/// Inputs that can be given together, as indices into [`Controls::moves`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Combination {
    pub moves: Vec<usize>,
    /// The unit direction of the combined moves, or zero if they cancel. It is in the actor's frame
    /// if any of the moves is.
    pub direction: Vector,
}

impl Controls {
    pub fn heading_of(&self, entity: &Entity) -> Option<f64> {
        self.heading.as_ref()?.of(entity)
    }

    pub fn obstacle(&self, kind: &Name) -> Option<&Obstacle> {
        self.obstacles.iter().find(|obstacle| obstacle.kind == *kind)
    }
}

impl Game {
    /// Whether some action is held, is on a channel, or is a skill.
    pub fn has_controls(&self) -> bool {
        self.actions
            .iter()
            .any(|action| action.is_key() || action.channel.is_some() || action.skill.is_some())
    }

    pub fn channel_of(&self, action: &Name) -> Option<&Name> {
        self.action(action)?.channel.as_ref()
    }

    /// Every way to give the moves that neither turn nor are axes: at most one from each channel,
    /// and one value of each parameter. The first moves nothing, if any does.
    pub fn combinations(&self) -> Vec<Combination> {
        let moves = &self.controls.moves;
        let mut inputs: BTreeMap<_, Vec<Option<usize>>> = BTreeMap::new();
        for (index, own) in
            moves.iter().enumerate().filter(|(_, it)| it.turn == 0.0 && !it.is_axis())
        {
            let released = if own.param.is_none() { vec![None] } else { Vec::new() };
            inputs
                .entry((self.channel_of(&own.action), &own.param))
                .or_insert(released)
                .push(Some(index));
        }
        let mut all = vec![Vec::new()];
        for options in inputs.values() {
            let extended = |others: &Vec<usize>| -> Vec<Vec<usize>> {
                options.iter().map(|own| others.iter().chain(own).copied().collect()).collect()
            };
            all = all.iter().flat_map(extended).take(limits::COMBINATIONS.max).collect();
        }
        let direction =
            |own: &[usize]| own.iter().map(|it| Vector::from(moves[*it].by)).sum::<Vector>().unit();
        let mut all: Vec<_> = all
            .into_iter()
            .map(|moves| Combination { direction: direction(&moves), moves })
            .collect();
        all.sort_by_key(|it| (it.direction != Vector::ZERO, it.moves.len()));
        all
    }

    /// A copy of this game in which the controls that it leaves unstated are filled in from
    /// `learned`.
    #[must_use]
    pub fn with_controls_of(&self, learned: &Self) -> Self {
        let mut game = self.clone();
        for action in &mut game.actions {
            let Some(known) = learned.action(&action.name) else { continue };
            action.held = action.held.or(known.held);
            action.channel = action.channel.take().or_else(|| known.channel.clone());
        }
        let skills = learned
            .actions
            .iter()
            .filter(|it| it.skill.is_some() && self.action(&it.name).is_none());
        game.actions.extend(skills.cloned());
        let (own, known) = (&mut game.controls, &learned.controls);
        let is_stated =
            |it: &&Movement| self.controls.moves.iter().any(|own| own.action == it.action);
        own.moves.extend(known.moves.iter().filter(|it| !is_stated(it)).cloned());
        own.obstacles.extend(
            known.obstacles.iter().filter(|it| self.controls.obstacle(&it.kind).is_none()).cloned(),
        );
        own.heading = own.heading.take().or_else(|| known.heading.clone());
        own.cell = own.cell.or(known.cell);
        for (own, known) in [(&mut own.speed, known.speed), (&mut own.inertia, known.inertia)] {
            *own = if *own == 0.0 { known } else { *own };
        }
        game
    }
}
