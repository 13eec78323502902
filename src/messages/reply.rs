//! What the replies of all sessions share. Their JSON Schemas are derived from these types, so
//! their comments are for a game's programmer, and the order of the fields is that on the wire.

use serde::{Serialize, Serializer};

use crate::{
    game::{Action, Game, Name, ParamType, State, Value},
    planner::Decision,
};

// A session's own answer, or one of those that any session gives.
#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub(crate) enum Reply<Usual> {
    Usual(Usual),
    /// The answer to `why`, where there is such a request.
    Explained {
        why: String,
    },
    /// The answer to `save`: text to keep, and to give back to `restore`.
    // As text, so that no game's JSON library rounds or reorders it.
    Saved {
        saved: String,
    },
    /// The request was refused, and changed nothing.
    // The C interface reports a refusal by its return value.
    #[cfg(feature = "cli")]
    Refused {
        error: String,
    },
}

/// The line that tells a game why its request was refused.
#[cfg(feature = "cli")]
pub fn refusal(error: &crate::game::Error) -> String {
    crate::game::json::line(&Reply::<()>::Refused { error: error.to_string() })
}

/// An entity's id in the form in which the game gave it: 7 or "7".
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum WireId {
    Number(serde_json::Number),
    Text(Name),
}

impl WireId {
    pub fn new(id: &Name, state: &State) -> Self {
        let is_numbered = state.entity(id).is_some_and(|entity| entity.numbered);
        match is_numbered.then(|| id.parse()) {
            Some(Ok(number)) => Self::Number(number),
            _ => Self::Text(id.clone()),
        }
    }
}

/// A JSON object whose keys stay in the order in which they were added.
pub(crate) struct OrderedMap<V>(pub Vec<(Name, V)>);

impl<V> Default for OrderedMap<V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<V: Serialize> Serialize for OrderedMap<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// Something that an actor is told to do. It replaces whatever that actor was doing.
#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Action")]
pub(crate) struct WireAction {
    actor: WireId,
    name: Name,
    /// By the names of the action's parameters.
    #[cfg_attr(feature = "cli", schemars(default, with = "crate::game::Record"))]
    args: OrderedMap<WireArgument>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum WireArgument {
    Entity(WireId),
    Other(Value),
}

impl WireAction {
    /// The actions of a decision. `state_of` gives the state that an actor went by.
    pub fn all<'a>(
        decision: &Decision,
        game: &Game,
        state_of: impl Fn(&Name) -> &'a State,
    ) -> Vec<Self> {
        let actions = decision.actions.iter();
        actions.map(|action| Self::new(action, game, state_of(&action.actor))).collect()
    }

    fn new(action: &Action, game: &Game, state: &State) -> Self {
        let params = game.action(&action.name).map_or(&[][..], |known| &known.params);
        let is_entity = |name: &Name| {
            params.iter().any(|param| param.name == *name && param.kind == ParamType::Entity)
        };
        let args = action.args.iter().map(|(name, value)| {
            let argument = match value.as_text() {
                Some(id) if is_entity(name) => WireArgument::Entity(WireId::new(id, state)),
                _ => WireArgument::Other(value.clone()),
            };
            (name.clone(), argument)
        });
        Self {
            actor: WireId::new(&action.actor, state),
            name: action.name.clone(),
            args: OrderedMap(args.collect()),
        }
    }
}

/// One of the things that an actor does at once, which is to stop.
#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Release")]
struct WireRelease {
    actor: WireId,
    /// The action's name.
    name: Name,
}

/// A step that was started without its learned guard.
#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Fallback")]
struct WireFallback {
    /// Null for a subgoal that was given to the team.
    actor: Option<WireId>,
    /// The goal whose behavior has the step.
    goal: String,
    /// The step as the script has it.
    step: String,
}

// The lists of a decision that a reply leaves out when they are empty.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub(crate) struct OptionalLists {
    /// The actors that are to stop what they are doing.
    #[serde(skip_serializing_if = "Option::is_none")]
    cancel: Option<Vec<WireId>>,
    /// The actions that are to stop, of actors who go on with others on other channels.
    #[serde(skip_serializing_if = "Option::is_none")]
    release: Option<Vec<WireRelease>>,
    /// The steps that were forced in this tick, because their behaviors had stalled.
    #[serde(skip_serializing_if = "Option::is_none")]
    fallback: Option<Vec<WireFallback>>,
}

impl OptionalLists {
    /// `state_of` gives the state that an actor went by.
    pub fn new<'a>(decision: &Decision, state_of: impl Fn(&Name) -> &'a State) -> Self {
        let id = |actor: &Name| WireId::new(actor, state_of(actor));
        Self {
            cancel: non_empty(decision.cancel.iter().map(id)),
            release: non_empty(decision.release.iter().map(|release| WireRelease {
                actor: id(&release.actor),
                name: release.name.clone(),
            })),
            fallback: non_empty(decision.fallback.iter().map(|fallback| WireFallback {
                actor: fallback.actor.as_ref().map(id),
                goal: fallback.goal.clone(),
                step: fallback.step.clone(),
            })),
        }
    }
}

pub(super) fn non_empty<T>(items: impl Iterator<Item = T>) -> Option<Vec<T>> {
    Some(Vec::from_iter(items)).filter(|items| !items.is_empty())
}
