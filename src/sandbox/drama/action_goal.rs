//! The goals by which the manager's actions are carried out, each by its actor.

use super::DramaPerformance;
use crate::{
    drama::file::Does,
    game::{Call, Error, Name, Value},
    planner::Status,
    sandbox::stage::{CharacterId, Destination, Kind, TICKS_PER_SECOND},
};

/// The ticks after which an actor gives up its goal.
const PATIENCE: u32 = 90 * TICKS_PER_SECOND;

/// The goal that carries out one of the manager's actions, and the actor who pursues it.
#[derive(Clone, Debug)]
pub(super) struct ActionGoal {
    pub action: usize,
    pub actor: CharacterId,
    goal: Call,
    /// When it was begun, and whether the actor came on stage for it.
    begun: Option<(u32, bool)>,
}

impl ActionGoal {
    pub(super) fn new(action: usize, actor: CharacterId, goal: Call) -> Self {
        Self { action, actor, goal, begun: None }
    }
}

impl DramaPerformance {
    pub(super) fn run_action_goals(&mut self) {
        let mut engaged = Vec::new();
        for mut action_goal in std::mem::take(&mut self.action_goals) {
            let goes_on = if engaged.contains(&action_goal.actor) {
                Ok(true)
            } else {
                self.run(&mut action_goal)
            };
            if goes_on == Ok(true) {
                engaged.push(action_goal.actor);
                self.action_goals.push_back(action_goal);
            } else {
                let name = self.drama.file().actions[action_goal.action].name.clone();
                let outcome = self.dismiss(&action_goal).and(goes_on.map(drop));
                self.note(outcome.map_err(|error| error.at(format!("action {name}"))));
            }
        }
    }

    /// Advances the goal, and returns whether it is still running.
    fn run(&mut self, action_goal: &mut ActionGoal) -> Result<bool, Error> {
        let Some((begun, _)) = action_goal.begun else { return self.begin(action_goal) };
        // The player moves about, so the actor is always told where they are.
        let player = self.stage.id(self.player).clone();
        self.stage.tell(action_goal.actor, &player)?;
        match self.pursuits.status(action_goal.actor) {
            Some(Status::Failed) => Err(Error::new(
                self.pursuits.failure(action_goal.actor).unwrap_or("its goal failed"),
            )),
            Some(Status::Running) if self.stage.time() > begun + PATIENCE => {
                Err(Error::new("it took too long"))
            }
            status => Ok(status == Some(Status::Running)),
        }
    }

    fn begin(&mut self, action_goal: &mut ActionGoal) -> Result<bool, Error> {
        let (drama, actor) = (self.drama.clone(), self.stage.id(action_goal.actor).clone());
        let action = &drama.file().actions[action_goal.action];
        if self.manager.is_over() || self.manager.happened().any(|point| point == action.point) {
            return Ok(false);
        }
        let is_speaking = |who: CharacterId| {
            let speaker = self.stage.entity(self.stage.id(who));
            speaker.is_some_and(|speaker| {
                speaker.attributes.get("saying").and_then(Value::as_text).is_some()
            })
        };
        // Do not interrupt a spoken line, which may be the very plot point that led to this action.
        if self.stage.characters().any(is_speaking) {
            return Ok(true);
        }
        let enters = self.room_of(&actor).is_none();
        action_goal.begun = Some((self.stage.time(), enters));
        if enters {
            self.stage.put(&actor, self.entrance())?;
        }
        if let Some(thing) =
            self.thing(&action.point).cloned().filter(|_| action.does == Does::Cause)
        {
            if thing == actor {
                // The goal replaces the lines that the character had for the player.
                self.stage.set_script(action_goal.actor, Vec::new());
            } else if action_goal.goal.mentions(&thing)
                && self.stage.scene().piece(&thing).is_some_and(|it| it.kind == Kind::Prop)
            {
                self.stage.put(&thing, Destination::Inside(actor))?;
            }
        }
        self.pursuits.pursue(&mut self.stage, action_goal.actor, &action_goal.goal).map(|()| true)
    }

    /// Ends a goal. An actor who came on stage for it leaves, and leaves behind the things that it
    /// carried.
    fn dismiss(&mut self, action_goal: &ActionGoal) -> Result<(), Error> {
        self.pursuits.release(&mut self.stage, action_goal.actor);
        let (Some((_, true)), actor) =
            (action_goal.begun, self.stage.id(action_goal.actor).clone())
        else {
            return Ok(());
        };
        for thing in self.things.iter().flatten() {
            let holder =
                self.stage.entity(&thing.id).and_then(|it| it.attributes.get("holder")?.as_text());
            if holder == Some(&actor) {
                self.stage.put(&thing.id, thing.home.clone())?;
            }
        }
        self.stage.put(&actor, Destination::Offstage)
    }

    fn room_of(&self, id: &str) -> Option<&Name> {
        self.stage.entity(id).filter(|it| it.position.is_some())?.attributes.get("room")?.as_text()
    }

    /// A room next to the player's on the drama's map, or else the player's own.
    fn entrance(&self) -> Destination {
        let (file, here) = (self.drama.file(), self.room_of(self.stage.id(self.player)));
        let room = |index: usize| self.stage.scene().room_called(&file.rooms[index].name);
        let index =
            (0..file.rooms.len()).find(|it| room(*it).is_some_and(|it| Some(&it.id) == here));
        let neighbours = index.map_or(&[][..], |index| self.drama.map.neighbours(index));
        let next_door = neighbours.iter().find_map(|index| room(*index));
        next_door
            .map(|room| &room.id)
            .or(here)
            .cloned()
            .map_or(Destination::Offstage, Destination::Inside)
    }
}
