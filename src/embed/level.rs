//! What a runtime or a troupe remembers of the ticks of one level.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{
    game::{Ended, Error, Game, Name, State, StateReader, fog::Memory},
    planner::{Decision, Release},
};

/// What the ticks of one level have shown so far.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(from = "StoredLevel", into = "StoredLevel")]
#[serde(rename = "Level")]
pub(super) struct LevelState {
    states: StateReader,
    time: Option<f64>,
    pub busy: BusyActors,
    pub memory: Memory,
}

/// The actors whose actions have not ended. The planner forgets them when an agent is started while
/// none is running, and the game must still be told to cancel.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Busy")]
pub(super) struct BusyActors {
    actors: BTreeSet<Name>,
    /// In a game with channels, the names of each one's actions.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    actions: BTreeMap<Name, Vec<Name>>,
    pub forgotten: bool,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
struct StoredLevel {
    time: Option<f64>,
    state: State,
    /// The ids that went lately or that the game still names, oldest first.
    vanished: Vec<Name>,
    busy: BusyActors,
    /// What was seen under fog.
    #[serde(default, skip_serializing_if = "Memory::is_empty")]
    memory: Memory,
}

impl LevelState {
    pub fn time(&self) -> Option<f64> {
        self.time
    }

    pub fn state(&self) -> &State {
        self.states.last()
    }

    pub fn has_had(&self, id: &Name) -> bool {
        self.states.has_seen(id)
    }

    /// Moves on to the state that `read` gives, unless `check` misses an id that neither it nor an
    /// earlier one had.
    pub fn advance(
        &mut self,
        time: f64,
        read: impl FnOnce(&mut StateReader) -> Result<State, Error>,
        check: impl Fn(&Self) -> Result<(), Error>,
    ) -> Result<State, Error> {
        // The new state seldom matters to the check, and only then is the old reader kept to go
        // back to.
        let before = check(self).is_err().then(|| self.states.clone());
        let state = read(&mut self.states).map_err(|error| error.at("\"state\""))?;
        if let Some(before) = before {
            check(self).inspect_err(|_| self.states = before)?;
        }
        self.time = Some(time);
        Ok(state)
    }
}

impl BusyActors {
    /// Takes in a tick's decision, and adds to it the actions that the planner forgot.
    pub fn follow(&mut self, game: &Game, state: &State, ended: &[Ended], decision: &mut Decision) {
        for ended in ended {
            self.end(&ended.actor, |name| ended.only.as_ref().is_none_or(|it| it == name));
        }
        for actor in &decision.cancel {
            self.end(actor, |_| true);
        }
        for release in &decision.release {
            self.end(&release.actor, |name| *name == release.name);
        }
        for action in &decision.actions {
            self.end(&action.actor, |name| game.channel_of(name) == game.channel_of(&action.name));
        }
        for gone in self.actors.extract_if(.., |actor| state.entity(actor).is_none()) {
            self.actions.remove(&gone);
        }
        if std::mem::take(&mut self.forgotten) {
            for actor in std::mem::take(&mut self.actors) {
                match self
                    .actions
                    .remove(&actor)
                    .filter(|_| decision.actions.iter().any(|it| it.actor == actor))
                {
                    Some(names) => decision.release.extend(
                        names.into_iter().map(|name| Release { actor: actor.clone(), name }),
                    ),
                    None => decision.cancel.push(actor),
                }
            }
        }
        self.actors.extend(decision.actions.iter().map(|action| action.actor.clone()));
        if !decision.actions.is_empty()
            && game.actions.iter().any(|action| action.channel.is_some())
        {
            for action in &decision.actions {
                self.actions.entry(action.actor.clone()).or_default().push(action.name.clone());
            }
        }
    }

    fn end(&mut self, actor: &Name, is_over: impl Fn(&Name) -> bool) {
        let goes_on = self.actions.get_mut(actor).is_some_and(|names| {
            names.retain(|name| !is_over(name));
            !names.is_empty()
        });
        if !goes_on {
            self.actors.remove(actor);
            self.actions.remove(actor);
        }
    }
}

impl From<LevelState> for StoredLevel {
    fn from(level: LevelState) -> Self {
        Self {
            time: level.time,
            state: level.state().clone(),
            vanished: level.states.vanished(),
            busy: level.busy,
            memory: level.memory,
        }
    }
}

impl From<StoredLevel> for LevelState {
    fn from(StoredLevel { time, state, vanished, busy, memory }: StoredLevel) -> Self {
        Self { states: StateReader::resume(state, vanished), time, busy, memory }
    }
}
