//! A drama played on the stage, with the manager live.
//!
//! Plot points are seen through their conditions. An action's goal goes to its actor, who pursues
//! it by learned behaviors. Denials and relocations must hold at once, so the stage itself moves
//! their things.

mod action_goal;
mod staging;

use std::{collections::VecDeque, sync::Arc};

pub use staging::{DUNGEON_SCENE, Staging};

use self::action_goal::ActionGoal;
use super::stage::{CharacterId, Destination, Kind, Pursuits, Scene, Stage};
use crate::{
    drama::{
        Drama,
        file::{Action, Does},
    },
    embed::{DramaDirection, DramaManager},
    game::{Error, Name, Value},
    library::Library,
};

/// An entry in the log of the story so far.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LogEntry {
    Happened(usize),
    Took(usize),
    /// The plot point's denial ran out.
    Lapsed(usize),
    /// Something could not be carried out.
    Fault(String),
}

/// A drama running on a stage, with the player controlled by the caller.
#[derive(Clone, Debug)]
pub struct DramaPerformance {
    pub stage: Stage,
    pub manager: DramaManager,
    pub drama: Arc<Drama>,
    pub player: CharacterId,
    pub beats: Vec<LogEntry>,
    pub pursuits: Pursuits,
    /// One for each plot point that has a thing.
    things: Vec<Option<PlotThing>>,
    /// An actor pursues one at a time, in this order.
    action_goals: VecDeque<ActionGoal>,
}

/// The thing on stage that stands for a plot point.
#[derive(Clone, Debug)]
struct PlotThing {
    id: Name,
    home: Destination,
    waits: bool,
    is_away: bool,
}

impl DramaPerformance {
    /// Refuses a scene that could not carry out all that the drama may ask for.
    pub fn new(
        scene: &Scene,
        library: Arc<Library>,
        mut manager: DramaManager,
    ) -> Result<Self, Error> {
        let (staging, stage, drama) = (Staging::of(scene)?, Stage::new(scene)?, manager.drama());
        let mut things = vec![None; drama.file().points.len()];
        for (point, id) in
            staging.things.iter().filter_map(|(name, id)| Some((drama.file().point(name)?, id)))
        {
            let piece =
                scene.piece(id).ok_or_else(|| Error::new(format!("the scene has no {id}")))?;
            let home = piece
                .inside
                .clone()
                .map(Destination::Inside)
                .or(piece.at.map(Destination::At))
                .unwrap_or(Destination::Offstage);
            let waits = staging.waiting.iter().any(|name| name == drama.point_name(point));
            things[point] = Some(PlotThing { id: id.clone(), home, waits, is_away: false });
        }
        manager.restart();
        let (player, pursuits) =
            (stage.require_character(&staging.player)?, Pursuits::new(library, 0));
        let (beats, action_goals) = (Vec::new(), VecDeque::new());
        let mut performance =
            Self { stage, manager, drama, player, beats, pursuits, things, action_goals };
        let file = performance.drama.file();
        if let Some(point) = file.points.iter().find(|point| point.when.is_none()) {
            let cause = "it has no condition, so the stage cannot tell when it happens";
            return Err(Error::new(cause).at(format!("plot point {}", point.name)));
        }
        for action in &file.actions {
            performance
                .check_action(action)
                .map_err(|error| error.at(format!("action {}", action.name)))?;
        }
        performance.place_things()?;
        Ok(performance)
    }

    /// The id of a plot point's thing.
    pub fn thing(&self, point: &str) -> Option<&Name> {
        Some(&self.things[self.drama.file().point(point)?].as_ref()?.id)
    }

    /// The manager's action that a character is carrying out, or will carry out next.
    pub fn action_of(&self, who: CharacterId) -> Option<&Action> {
        let goal = self.action_goals.iter().find(|goal| goal.actor == who)?;
        self.drama.file().actions.get(goal.action)
    }

    fn check_action(&self, action: &Action) -> Result<(), Error> {
        let mut stage = self.stage.clone();
        if let Some(goal) = &action.goal {
            let actor =
                action.actor.as_ref().ok_or_else(|| Error::new("its goal needs an actor"))?;
            self.pursuits.clone().pursue(&mut stage, self.stage.require_character(actor)?, goal)?;
        }
        let thing = || {
            self.thing(&action.point)
                .ok_or_else(|| Error::new(format!("{} has no thing", action.point)))
        };
        match (action.does, &action.to) {
            (Does::Deny, _) => stage.put(thing()?, Destination::Offstage),
            (Does::Relocate, Some(room)) => stage.put(thing()?, inside(self.stage.scene(), room)),
            (Does::Cause, _) if action.goal.is_none() => {
                Err(Error::new("a cause needs a goal to bring it about"))
            }
            _ => Ok(()),
        }
    }

    /// Has the player walk to a cell.
    pub fn walk(&mut self, [x, y]: [i32; 2]) -> Result<(), Error> {
        self.order("Walk", "to", crate::game::Point::new(x, y).into())
    }

    /// Has the player do the obvious thing with something: use it, take it, strike a `foe`, or walk
    /// up to it.
    pub fn approach(&mut self, id: &Name) -> Result<(), Error> {
        self.stage.tell(self.player, id)?;
        let (name, param) = match self.stage.scene().piece(id) {
            Some(piece) if piece.purpose.is_some() || piece.kind.shuts() => ("Use", "thing"),
            Some(piece) if piece.kind == Kind::Prop => ("Take", "item"),
            Some(piece) if piece.attributes.get("foe") == Some(&Value::Bool(true)) => {
                ("Strike", "target")
            }
            _ => ("Walk", "to"),
        };
        self.order(name, param, id.clone().into())
    }

    fn order(&mut self, name: &str, param: &str, value: Value) -> Result<(), Error> {
        let action = crate::game::Action::new(self.stage.id(self.player), name).with(param, value);
        self.stage.order(self.player, &action)
    }

    /// Whether nothing will change until the player does something.
    pub fn is_at_rest(&self) -> bool {
        self.action_goals.is_empty()
            && self.stage.events().is_empty()
            && !self.stage.characters().any(|who| self.stage.is_busy(who))
    }

    pub fn step(&mut self) {
        self.run_action_goals();
        self.pursuits.play(&mut self.stage);
        self.stage.step();
        // Nothing else reads the player's events, which would pile up.
        self.stage.tick_for(self.player);
        let direction = self.manager.observe(&self.stage.world());
        self.follow(direction);
    }

    /// Asks the manager to lift a denial that is in the player's way.
    pub fn relent(&mut self) {
        let direction = self.manager.relent();
        self.follow(direction);
    }

    fn note(&mut self, outcome: Result<(), Error>) {
        self.beats.extend(outcome.err().map(|error| LogEntry::Fault(error.to_string())));
    }

    fn follow(&mut self, direction: DramaDirection) {
        if direction == DramaDirection::default() {
            return;
        }
        let drama = self.drama.clone();
        let file = drama.file();
        self.beats.extend(
            direction.happened.iter().filter_map(|name| file.point(name)).map(LogEntry::Happened),
        );
        self.beats.extend(
            direction.lapsed.iter().filter_map(|name| file.point(name)).map(LogEntry::Lapsed),
        );
        let taken = direction
            .action
            .and_then(|taken| file.actions.iter().position(|it| it.name == taken.name));
        if let Some(index) = taken {
            self.beats.push(LogEntry::Took(index));
            let outcome = self.carry_out(index, &file.actions[index]);
            self.note(outcome);
        }
        let outcome = self.place_things();
        self.note(outcome);
    }

    fn carry_out(&mut self, index: usize, action: &Action) -> Result<(), Error> {
        if let Some((goal, actor)) = action.goal.clone().zip(action.actor.as_ref()) {
            self.action_goals.push_back(ActionGoal::new(
                index,
                self.stage.require_character(actor)?,
                goal,
            ));
        }
        match (&action.to, &mut self.things[self.drama.point_named(&action.point)?]) {
            (Some(room), Some(thing)) => {
                thing.home = inside(self.stage.scene(), room);
                if thing.is_away { Ok(()) } else { self.stage.put(&thing.id, thing.home.clone()) }
            }
            _ => Ok(()),
        }
    }

    /// Takes offstage the things of the plot points that may not happen now, and brings back the
    /// others.
    fn place_things(&mut self) -> Result<(), Error> {
        let course = self.manager.course();
        let ids: Vec<Option<Name>> =
            self.things.iter().map(|it| Some(it.as_ref()?.id.clone())).collect();
        for (point, thing) in self.things.iter_mut().enumerate() {
            let Some(thing) = thing else { continue };
            // Sparing a foe and slaying it have the same thing, which the one that is left needs.
            let is_shared = |other| ids[other] == ids[point] && !course.closed().has(other);
            let is_away = if course.closed().has(point) {
                !(0..ids.len()).any(is_shared)
            } else {
                let is_due = (course.available() | course.happened()).has(point);
                course.denied().has(point) || thing.waits && !is_due
            };
            if !course.is_over() && std::mem::replace(&mut thing.is_away, is_away) != is_away {
                self.stage.put(
                    &thing.id,
                    if is_away { Destination::Offstage } else { thing.home.clone() },
                )?;
            }
        }
        Ok(())
    }
}

/// A drama calls a room of the scene by its id or by its name.
fn inside(scene: &Scene, room: &str) -> Destination {
    Destination::Inside(scene.room_called(room).map_or(room.into(), |room| room.id.clone()))
}
