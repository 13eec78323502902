//! What a cast answers.

use serde::Serialize;

use crate::{
    cast::{Beat, CharacterSnapshot, Happening, Outcome},
    game::{Game, Name, Record, State, json},
    messages::reply::{OptionalLists, WireAction, WireId, non_empty},
    planner::{Decision, Status},
};

#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub(crate) enum CastAnswer {
    Decided(CastDecision),
    /// The answer to `inspect`.
    Inspected {
        characters: Vec<WireCharacter>,
    },
}

/// The answer to a tick. That to any other order has no actions.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub(crate) struct CastDecision {
    actions: Vec<WireAction>,
    /// A cast is always running.
    status: Status,
    #[serde(flatten)]
    lists: OptionalLists,
    #[serde(skip_serializing_if = "Option::is_none")]
    happenings: Option<Vec<WireHappening>>,
}

impl CastDecision {
    /// `state_of` gives the state that an actor went by.
    pub(super) fn new<'a>(
        decision: &Decision,
        happenings: &[Happening],
        game: &Game,
        state_of: impl Fn(&Name) -> &'a State,
    ) -> Self {
        Self {
            actions: WireAction::all(decision, game, &state_of),
            status: Status::Running,
            lists: OptionalLists::new(decision, &state_of),
            happenings: non_empty(
                happenings.iter().map(|it| WireHappening::new(it, state_of(&it.actor))),
            ),
        }
    }
}

/// A behavior that began, stopped or went on, or a role that was taken.
#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Happening")]
struct WireHappening {
    #[serde(serialize_with = "json::number")]
    time: f64,
    actor: WireId,
    event: Beat,
    /// Of the behavior or the role.
    name: Name,
    /// The partner in a collaboration.
    #[serde(skip_serializing_if = "Option::is_none")]
    with: Option<WireId>,
    /// How a behavior finished.
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<Outcome>,
}

impl WireHappening {
    fn new(happening: &Happening, state: &State) -> Self {
        let Happening { time, actor, event, name, with, outcome } = happening;
        Self {
            time: *time,
            actor: WireId::new(actor, state),
            event: *event,
            name: name.clone(),
            with: with.as_ref().map(|partner| WireId::new(partner, state)),
            outcome: *outcome,
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Character")]
pub(crate) struct WireCharacter {
    actor: WireId,
    role: Name,
    /// Those that have begun and not finished.
    behaviors: Vec<Name>,
    #[cfg_attr(feature = "cli", schemars(with = "std::collections::BTreeMap<String, f64>"))]
    motives: Record,
}

impl WireCharacter {
    pub(super) fn new(character: CharacterSnapshot, state: &State) -> Self {
        Self {
            actor: WireId::new(&character.actor, state),
            role: character.role,
            behaviors: character.stack.into_iter().map(|entry| entry.behavior).collect(),
            motives: character.motives.into_iter().map(|it| (it.name, it.level)).collect(),
        }
    }
}
