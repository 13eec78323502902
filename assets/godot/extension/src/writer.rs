//! Writes the lines of one trace, or of one level over the line protocol.

use godot::prelude::*;
use playact::{
    Action, Ended, Error, Tick,
    internal::trace::{ActionId, Entry, EntryWriter, ShownAction, Status, Trace},
};
use serde::Deserialize;

use crate::{scene::PlayactNativeScene, session::outcome};

#[derive(GodotClass)]
#[class(init)]
pub struct PlayactNativeWriter {
    entries: EntryWriter,
    actions: u32,
}

/// What an entry has beside the scene's state and events.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Extras {
    ended: Vec<Ended>,
    actions: Vec<Annotated>,
    image: Option<String>,
}

#[derive(Deserialize)]
struct Annotated {
    #[serde(flatten)]
    action: Action,
    goals: Vec<String>,
}

#[godot_api]
impl PlayactNativeWriter {
    /// Begins a trace's file, in which the numbers of a large game are sampled.
    #[func]
    fn begin_file(&mut self, game: String) -> String {
        self.entries = EntryWriter::for_recording();
        Trace::new("", game.as_str()).header.line()
    }

    /// Gives the line for the scene's last state as `{"line"}`, or `{"error"}`.
    #[func]
    fn entry(&mut self, scene: Gd<PlayactNativeScene>, time: f64, extras: String) -> VarDictionary {
        outcome("line", self.line(&scene.bind(), time, &extras))
    }
}

impl PlayactNativeWriter {
    fn line(&mut self, scene: &PlayactNativeScene, time: f64, json: &str) -> Result<String, Error> {
        let Extras { ended, actions, image } = serde_json::from_str(json).map_err(Error::new)?;
        let mut tick = Tick::new(time, scene.state.clone());
        (tick.ended, tick.events) = (ended, scene.events.clone());
        let mut entry = Entry { tick, image, ..Entry::default() };
        for Annotated { action, goals } in actions {
            let mut shown = ShownAction::new(ActionId(self.actions), action);
            self.actions += 1;
            for goal in goals {
                shown.annotate(goal.parse()?, Status::Authored);
            }
            entry.actions.push(shown);
        }
        self.entries.checked_line(&entry)
    }
}
