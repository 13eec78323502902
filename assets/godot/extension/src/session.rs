//! Runs one library's agents, or one cast's characters. An agent has its actor's id as its name.

use godot::prelude::*;
use playact::{
    Cast, Decision, Ended, Error, Library, Runtime, Status, Tick, Troupe,
    internal::{game::Game, library},
};
use rustc_hash::FxHashSet;

use crate::{error_text, scene::PlayactNativeScene};

/// The importer uses it too, in the editor.
#[derive(GodotClass)]
#[class(init, tool)]
pub struct PlayactNativeSession {
    player: Option<Player>,
    library: Option<Library>,
    /// The agents whose success or failure has been reported.
    finished: FxHashSet<String>,
}

enum Player {
    Agents(Box<Runtime>),
    Cast(Box<Troupe>),
}

fn is_cast(text: &str) -> bool {
    #[derive(serde::Deserialize)]
    struct Tagged {
        format: String,
    }

    let text = text.trim_start_matches('\u{feff}');
    serde_json::from_str(text).is_ok_and(|Tagged { format }| format.starts_with("playact-cast/"))
}

#[godot_api]
impl PlayactNativeSession {
    /// Checks a library or an exported cast. Gives `{"text"}` with what a game needs of it, or
    /// `{"error"}`.
    #[func]
    fn for_shipping(&self, text: String) -> VarDictionary {
        let shipped = if is_cast(&text) {
            Cast::from_json(&text).map(|_| text)
        } else {
            library::Library::from_json(&text).map(|library| library.for_shipping().to_json())
        };
        outcome("text", shipped)
    }

    #[func]
    fn check_game(&self, text: String) -> GString {
        error_text(Game::from_json(&text).map(drop))
    }

    #[func]
    fn open(&mut self, text: String, seed: i64) -> GString {
        let seed = seed as u64;
        let opened = if is_cast(&text) {
            Cast::from_json(&text).map(|cast| {
                let troupe = Troupe::with_seed(&cast, seed).with_explanations();
                (cast.library(), Player::Cast(Box::new(troupe)))
            })
        } else {
            Library::from_json(&text).map(|library| {
                let runtime = Runtime::with_seed(&library, seed);
                (library, Player::Agents(Box::new(runtime)))
            })
        };
        error_text(opened.map(|(library, player)| {
            (self.library, self.player) = (Some(library), Some(player));
        }))
    }

    /// The channel of each action that has one.
    #[func]
    fn channels(&self) -> VarDictionary {
        let mut channels = VarDictionary::new();
        for action in self.library.iter().flat_map(|library| &library.source().game.actions) {
            if let Some(channel) = &action.channel {
                channels.set(action.name.as_str(), channel.as_str());
            }
        }
        channels
    }

    /// An empty `goal` is the library's top goal. An empty `role` is the one that the cast gives
    /// this id. `options` are JSON.
    #[func]
    fn start(&mut self, id: String, goal: String, role: String, options: String) -> GString {
        self.finished.remove(&id);
        let source = self.library.as_ref().map(Library::source);
        let top = source.and_then(|it| it.top.clone().or_else(|| it.game.root_goal()));
        error_text(self.player().and_then(|player| match player {
            Player::Agents(_) if !role.is_empty() => {
                Err(Error::new("a role needs an exported cast, and this is a library"))
            }
            Player::Agents(runtime) => {
                let goal = Some(goal).filter(|it| !it.is_empty());
                let goal = goal.or_else(|| top.map(|it| it.to_string()));
                let goal = goal.ok_or_else(|| Error::new("it has no top goal; set the goal"))?;
                // `start` would forget the level if this is the only agent.
                match runtime.status(&id) {
                    Some(_) => runtime.set_goal(&id, &goal),
                    None => runtime.start(&id, &goal, [id.as_str()]),
                }
            }
            Player::Cast(troupe) if !role.is_empty() => {
                troupe.cast(&id, &role, serde_json::from_str(&options).map_err(Error::new)?)
            }
            Player::Cast(troupe) if troupe.actors().any(|actor| actor == id) => Ok(()),
            Player::Cast(_) => Err(Error::new(format!("it has no part for {id}; set the role"))),
        }))
    }

    /// Whether there is anyone to decide for.
    #[func]
    fn has_started(&self) -> bool {
        match &self.player {
            Some(Player::Agents(runtime)) => runtime.agents().next().is_some(),
            Some(Player::Cast(troupe)) => troupe.actors().next().is_some(),
            None => false,
        }
    }

    #[func]
    fn stop(&mut self, id: String) {
        self.finished.remove(&id);
        // It may never have started.
        let _ = self.player().and_then(|player| match player {
            Player::Agents(runtime) => runtime.stop(&id),
            Player::Cast(troupe) => troupe.dismiss(&id),
        });
    }

    /// Decides on the scene's last state. `ended` is JSON, as in the line protocol. The result has
    /// only the fields that are not empty.
    #[func]
    fn tick(&mut self, scene: Gd<PlayactNativeScene>, time: f64, ended: String) -> VarDictionary {
        let scene = scene.bind();
        let decided = self.player().and_then(|player| {
            let mut tick = Tick::new(time, scene.state.clone());
            tick.ended = serde_json::from_str::<Vec<Ended>>(&ended).map_err(Error::new)?;
            tick.events.clone_from(&scene.events);
            match player {
                Player::Agents(runtime) => runtime.tick(&tick),
                Player::Cast(troupe) => troupe.tick(&tick),
            }
        });
        match decided {
            Ok(decision) => self.describe(&decision, &scene),
            Err(error) => outcome("", Err::<bool, _>(error)),
        }
    }

    #[func]
    fn why(&mut self, id: String) -> String {
        let why = self.player().and_then(|player| match player {
            Player::Agents(runtime) => Ok(runtime.why(&id)),
            Player::Cast(troupe) => troupe.why(&id),
        });
        why.unwrap_or_else(|error| error.to_string())
    }

    #[func]
    fn save(&self) -> String {
        match &self.player {
            Some(Player::Agents(runtime)) => runtime.save(),
            Some(Player::Cast(troupe)) => troupe.save(),
            None => String::new(),
        }
    }

    /// Gives the ids of the restored agents as `{"ids"}`, or `{"error"}`.
    #[func]
    fn restore(&mut self, saved: String) -> VarDictionary {
        let ids = self.player().and_then(|player| match player {
            Player::Agents(runtime) => runtime.restore(&saved).map(|()| texts(runtime.agents())),
            Player::Cast(troupe) => troupe.restore(&saved).map(|()| texts(troupe.actors())),
        });
        if let (Ok(_), Some(Player::Agents(runtime))) = (&ids, &self.player) {
            self.finished = runtime.finished().map(String::from).collect();
        }
        outcome("ids", ids)
    }
}

impl PlayactNativeSession {
    fn player(&mut self) -> Result<&mut Player, Error> {
        self.player.as_mut().ok_or_else(|| Error::new("no library is open"))
    }

    fn describe(&mut self, decision: &Decision, scene: &PlayactNativeScene) -> VarDictionary {
        let mut result = VarDictionary::new();
        let mut add = |field: &str, items: VarArray| {
            if !items.is_empty() {
                result.set(field, &items);
            }
        };
        add("cancel", decision.cancel.iter().map(|it| it.as_str().to_variant()).collect());
        let release = decision.release.iter();
        add("release", release.map(|it| varray![&*it.actor, &*it.name].to_variant()).collect());
        let actions = decision.actions.iter();
        let actions = actions.map(|it| varray![&*it.actor, &*it.name, &scene.arguments(&it.args)]);
        add("actions", actions.map(|it| it.to_variant()).collect());
        if let Some(Player::Agents(runtime)) = &self.player {
            let mut finished = VarArray::new();
            for agent in runtime.finished() {
                if !self.finished.contains(agent) {
                    self.finished.insert(agent.into());
                    let has_succeeded = runtime.status(agent) == Some(Status::Succeeded);
                    let failure = runtime.failure(agent).unwrap_or_default();
                    finished.push(&varray![agent, has_succeeded, failure].to_variant());
                }
            }
            add("finished", finished);
        }
        result
    }
}

fn texts<'a>(items: impl Iterator<Item = &'a str>) -> Variant {
    items.map(GString::from).collect::<PackedStringArray>().to_variant()
}

/// `{field: value}`, or `{"error": text}`.
pub fn outcome(field: &str, result: Result<impl ToGodot, Error>) -> VarDictionary {
    let mut outcome = VarDictionary::new();
    match result {
        Ok(value) => outcome.set(field, &value.to_variant()),
        Err(error) => outcome.set("error", error.to_string().as_str()),
    }
    outcome
}
