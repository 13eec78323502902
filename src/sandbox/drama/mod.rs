//! A drama played on the stage, with the manager live.
//!
//! Plot points are seen through their conditions. An action's goal goes to its actor, who pursues it by learned
//! behaviors. Denials and relocations must hold at once, so the stage itself moves their things.

mod staging;

use std::{collections::VecDeque, sync::Arc};

pub use staging::{DUNGEON_SCENE, Staging};

use super::stage::{Kind, Pursuits, Scene, Spot, Stage, TICKS_PER_SECOND, Who};
use crate::{
    drama::{
        Drama,
        file::{Action, Does},
    },
    embed::{DramaDirection, DramaManager},
    game::{Call, Error, Name, Value},
    library::Library,
    planner::Status,
};

/// An actor who has not met its goal by then gives up.
const PATIENCE: u32 = 90 * TICKS_PER_SECOND;

/// A line of the story so far.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Beat {
    Happened(usize),
    Took(usize),
    /// The plot point's denial ran out.
    Lapsed(usize),
    /// Something could not be carried out.
    Fault(String),
}

#[derive(Clone, Debug)]
pub struct Performance {
    pub stage: Stage,
    pub manager: DramaManager,
    pub drama: Arc<Drama>,
    pub player: Who,
    pub beats: Vec<Beat>,
    pursuits: Pursuits,
    /// One for each plot point that has a thing.
    things: Vec<Option<Thing>>,
    /// An actor does one at a time, in this order.
    errands: VecDeque<Errand>,
}

#[derive(Clone, Debug)]
struct Thing {
    id: Name,
    home: Spot,
    waits: bool,
    is_away: bool,
}

#[derive(Clone, Debug)]
struct Errand {
    action: usize,
    actor: Who,
    goal: Call,
    /// When it was begun, and whether the actor came on stage for it.
    begun: Option<(u32, bool)>,
}

impl Performance {
    /// Refuses a scene that could not carry out all that the drama may ask for.
    pub fn new(scene: &Scene, library: Arc<Library>, mut manager: DramaManager) -> Result<Self, Error> {
        let (staging, stage, drama) = (Staging::of(scene)?, Stage::new(scene)?, manager.drama());
        let mut things = vec![None; drama.file().points.len()];
        for (point, id) in staging.things.iter().filter_map(|(name, id)| Some((drama.file().point(name)?, id))) {
            let piece = scene.piece(id).ok_or_else(|| Error::new(format!("the scene has no {id}")))?;
            let home = piece.inside.clone().map(Spot::Inside).or(piece.at.map(Spot::At)).unwrap_or(Spot::Offstage);
            let waits = staging.waiting.iter().any(|name| name == drama.point_name(point));
            things[point] = Some(Thing { id: id.clone(), home, waits, is_away: false });
        }
        manager.restart();
        let (player, pursuits) = (stage.cast_as(&staging.player)?, Pursuits::new(library, 0));
        let (beats, errands) = (Vec::new(), VecDeque::new());
        let mut performance = Self { stage, manager, drama, player, beats, pursuits, things, errands };
        let file = performance.drama.file();
        if let Some(point) = file.points.iter().find(|point| point.when.is_none()) {
            let cause = "it has no condition, so the stage cannot tell when it happens";
            return Err(Error::new(cause).at(format!("plot point {}", point.name)));
        }
        for action in &file.actions {
            performance.try_out(action).map_err(|error| error.at(format!("action {}", action.name)))?;
        }
        performance.dress()?;
        Ok(performance)
    }

    /// The id of a plot point's thing.
    pub fn thing(&self, point: &str) -> Option<&Name> {
        Some(&self.things[self.drama.file().point(point)?].as_ref()?.id)
    }

    fn try_out(&self, action: &Action) -> Result<(), Error> {
        let mut stage = self.stage.clone();
        if let Some(goal) = &action.goal {
            let actor = action.actor.as_ref().ok_or_else(|| Error::new("its goal needs an actor"))?;
            self.pursuits.clone().pursue(&mut stage, self.stage.cast_as(actor)?, goal)?;
        }
        let thing = || self.thing(&action.point).ok_or_else(|| Error::new(format!("{} has no thing", action.point)));
        match (action.does, &action.to) {
            (Does::Deny, _) => stage.put(thing()?, Spot::Offstage),
            (Does::Relocate, Some(room)) => stage.put(thing()?, Spot::Inside(room.as_str().into())),
            (Does::Cause, _) if action.goal.is_none() => Err(Error::new("a cause needs a goal to bring it about")),
            _ => Ok(()),
        }
    }

    /// Has the player walk to a cell.
    pub fn walk(&mut self, [x, y]: [i32; 2]) -> Result<(), Error> {
        self.order("Walk", "to", crate::game::Point::new(x, y).into())
    }

    /// Has the player do the plain thing with something: use it, take it, strike a `foe`, or walk up to it.
    pub fn approach(&mut self, id: &Name) -> Result<(), Error> {
        self.stage.tell(self.player, id)?;
        let (name, param) = match self.stage.scene().piece(id) {
            Some(piece) if piece.purpose.is_some() || piece.kind.shuts() => ("Use", "thing"),
            Some(piece) if piece.kind == Kind::Prop => ("Take", "item"),
            Some(piece) if piece.attributes.get("foe") == Some(&Value::Bool(true)) => ("Strike", "target"),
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
        self.errands.is_empty()
            && self.stage.events().is_empty()
            && !self.stage.characters().any(|who| self.stage.is_busy(who))
    }

    pub fn step(&mut self) {
        self.run_errands();
        self.pursuits.play(&mut self.stage);
        self.stage.step();
        // Nobody reads the player's news, which would pile up.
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
        self.beats.extend(outcome.err().map(|error| Beat::Fault(error.to_string())));
    }

    fn follow(&mut self, direction: DramaDirection) {
        if direction == DramaDirection::default() {
            return;
        }
        let drama = self.drama.clone();
        let file = drama.file();
        self.beats.extend(direction.happened.iter().filter_map(|name| file.point(name)).map(Beat::Happened));
        self.beats.extend(direction.lapsed.iter().filter_map(|name| file.point(name)).map(Beat::Lapsed));
        let taken = direction.action.and_then(|taken| file.actions.iter().position(|it| it.name == taken.name));
        if let Some(index) = taken {
            self.beats.push(Beat::Took(index));
            let outcome = self.carry_out(index, &file.actions[index]);
            self.note(outcome);
        }
        let outcome = self.dress();
        self.note(outcome);
    }

    fn carry_out(&mut self, index: usize, action: &Action) -> Result<(), Error> {
        if let Some((goal, actor)) = action.goal.clone().zip(action.actor.as_ref()) {
            self.errands.push_back(Errand { action: index, actor: self.stage.cast_as(actor)?, goal, begun: None });
        }
        match (&action.to, &mut self.things[self.drama.point_named(&action.point)?]) {
            (Some(room), Some(thing)) => {
                thing.home = Spot::Inside(room.as_str().into());
                if thing.is_away { Ok(()) } else { self.stage.put(&thing.id, thing.home.clone()) }
            }
            _ => Ok(()),
        }
    }

    /// Takes offstage the things of the plot points that may not happen now, and brings back the others.
    fn dress(&mut self) -> Result<(), Error> {
        for (point, thing) in self.drama.file().points.iter().zip(&mut self.things) {
            let (Some(thing), manager) = (thing, &self.manager) else { continue };
            let is_due = manager.available().chain(manager.happened()).any(|name| name == point.name);
            let is_away = manager.denied().any(|name| name == point.name) || thing.waits && !is_due;
            if !manager.is_over() && std::mem::replace(&mut thing.is_away, is_away) != is_away {
                self.stage.put(&thing.id, if is_away { Spot::Offstage } else { thing.home.clone() })?;
            }
        }
        Ok(())
    }

    fn run_errands(&mut self) {
        let mut engaged = Vec::new();
        for mut errand in std::mem::take(&mut self.errands) {
            let goes_on = if engaged.contains(&errand.actor) { Ok(true) } else { self.run(&mut errand) };
            if goes_on == Ok(true) {
                engaged.push(errand.actor);
                self.errands.push_back(errand);
            } else {
                let name = self.drama.file().actions[errand.action].name.clone();
                let outcome = self.dismiss(&errand).and(goes_on.map(drop));
                self.note(outcome.map_err(|error| error.at(format!("action {name}"))));
            }
        }
    }

    /// Says whether the errand goes on.
    fn run(&mut self, errand: &mut Errand) -> Result<bool, Error> {
        let Some((begun, _)) = errand.begun else { return self.begin(errand) };
        // The player does not stand still, and the manager's people always know where to look.
        let player = self.stage.id(self.player).clone();
        self.stage.tell(errand.actor, &player)?;
        match self.pursuits.status(errand.actor) {
            Some(Status::Failed) => Err(Error::new(self.pursuits.failure(errand.actor).unwrap_or("its goal failed"))),
            Some(Status::Running) if self.stage.time() > begun + PATIENCE => Err(Error::new("it took too long")),
            status => Ok(status == Some(Status::Running)),
        }
    }

    fn begin(&mut self, errand: &mut Errand) -> Result<bool, Error> {
        let (drama, actor) = (self.drama.clone(), self.stage.id(errand.actor).clone());
        let action = &drama.file().actions[errand.action];
        if self.manager.is_over() || self.manager.happened().any(|point| point == action.point) {
            return Ok(false);
        }
        let is_speaking = |who: Who| {
            let speaker = self.stage.entity(self.stage.id(who));
            speaker.is_some_and(|speaker| speaker.attributes.get("saying").and_then(Value::as_text).is_some())
        };
        // It does not break in on a line, which may well be the plot point that led to it.
        if self.stage.characters().any(is_speaking) {
            return Ok(true);
        }
        let enters = self.room_of(&actor).is_none();
        errand.begun = Some((self.stage.time(), enters));
        if enters {
            self.stage.put(&actor, self.entrance())?;
        }
        if let Some(thing) = self.thing(&action.point).cloned().filter(|_| action.does == Does::Cause) {
            if thing == actor {
                // Its goal takes the place of the lines that it had for the player.
                self.stage.set_script(errand.actor, Vec::new());
            } else if errand.goal.mentions(&thing)
                && self.stage.scene().piece(&thing).is_some_and(|it| it.kind == Kind::Prop)
            {
                self.stage.put(&thing, Spot::Inside(actor))?;
            }
        }
        self.pursuits.pursue(&mut self.stage, errand.actor, &errand.goal).map(|()| true)
    }

    /// One who came on stage for an errand leaves it, and leaves behind what was to be handed over.
    fn dismiss(&mut self, errand: &Errand) -> Result<(), Error> {
        self.pursuits.release(&mut self.stage, errand.actor);
        let (Some((_, true)), actor) = (errand.begun, self.stage.id(errand.actor).clone()) else { return Ok(()) };
        for thing in self.things.iter().flatten() {
            let holder = self.stage.entity(&thing.id).and_then(|it| it.attributes.get("holder")?.as_text());
            if holder == Some(&actor) {
                self.stage.put(&thing.id, thing.home.clone())?;
            }
        }
        self.stage.put(&actor, Spot::Offstage)
    }

    fn room_of(&self, id: &str) -> Option<&Name> {
        self.stage.entity(id).filter(|it| it.position.is_some())?.attributes.get("room")?.as_text()
    }

    /// A room next to the player's on the drama's map, or else the player's own.
    fn entrance(&self) -> Spot {
        let (file, here) = (self.drama.file(), self.room_of(self.stage.id(self.player)));
        let neighbours = here.and_then(|here| file.room(here)).map_or(&[][..], |room| self.drama.map.neighbours(room));
        let next_door = neighbours.iter().find_map(|room| self.stage.scene().piece(&file.rooms[*room].name));
        next_door.map(|room| &room.id).or(here).cloned().map_or(Spot::Offstage, Spot::Inside)
    }
}
