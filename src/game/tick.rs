use serde::{Deserialize, Serialize};

use super::{Error, Game, Name, Record, State, did_you_mean};

/// What a game reports at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tick {
    /// In any unit, as long as it never runs backwards and is the one that the demonstrations used.
    pub time: f64,
    pub state: State,
    /// The actions that finished or failed since the last tick. A replaced action is not reported.
    pub ended: Vec<Ended>,
    /// What happened since the last tick. Each has a `name`, and any other attributes.
    pub events: Vec<Record>,
}

impl Tick {
    pub fn new(time: impl Into<f64>, state: State) -> Self {
        Self { time: time.into(), state, ended: Vec::new(), events: Vec::new() }
    }

    /// Reports that an actor's action is over, and whether it worked.
    #[must_use]
    pub fn with_ended(mut self, actor: impl Into<Name>, ok: bool) -> Self {
        self.ended.push(Ended::new(actor, ok));
        self
    }

    /// The same for just one of the actions of an actor who does several things at once.
    #[must_use]
    pub fn with_ended_action(
        mut self,
        actor: impl Into<Name>,
        action: impl Into<Name>,
        ok: bool,
    ) -> Self {
        self.ended.push(Ended::new(actor, ok).only(action));
        self
    }

    /// Reports an event, such as something said or a door slammed.
    #[must_use]
    pub fn with_event(mut self, name: &str, mut attributes: Record) -> Self {
        attributes.set("name", name);
        self.events.push(attributes);
        self
    }
}

/// The end of an actor's action.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(expecting = "an ended action: an object with \"actor\" and \"ok\"")]
#[non_exhaustive]
pub struct Ended {
    pub actor: Name,
    /// It finished, and did not fail.
    #[serde(default = "Ended::worked")]
    pub ok: bool,
    /// Of an actor that does several things at once, the name of the one that ended. Left out, they all did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only: Option<Name>,
}

impl Ended {
    /// The default for `ok`.
    pub(crate) fn worked() -> bool {
        true
    }

    /// Refuses the end of an action that the game does not have, which would leave the real one
    /// running for ever.
    pub(crate) fn check(&self, game: &Game) -> Result<(), Error> {
        let Some(name) = self.only.as_ref().filter(|name| game.action(name).is_none()) else {
            return Ok(());
        };
        let hint = did_you_mean(name, game.actions.iter().map(|action| action.name.as_str()));
        Err(Error::new(format!("{} has no action called {name}; {hint}", game.name))
            .at("\"ended\""))
    }

    pub fn new(actor: impl Into<Name>, ok: bool) -> Self {
        Self { actor: actor.into(), ok, only: None }
    }

    /// The end of just this action. What the actor does on other channels goes on.
    #[must_use]
    pub fn only(self, action: impl Into<Name>) -> Self {
        Self { only: Some(action.into()), ..self }
    }
}
