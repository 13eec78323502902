//! What a game asks of a cast.

use std::collections::BTreeMap;

use serde::{Deserialize, de::IgnoredAny};

use crate::{
    cast::Part,
    game::{Ended, Error, Name, RawState, Record, State},
    messages,
};

/// The fields of every request, so that a line is parsed once, whichever it is.
#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub(super) struct CastRequest<'a> {
    pub time: Option<f64>,
    #[serde(borrow)]
    pub state: Option<RawState<'a>>,
    /// By actor, what that character alone knows in this tick.
    pub views: Option<BTreeMap<String, CharacterView>>,
    pub ended: Option<Vec<Ended>>,
    #[cfg_attr(feature = "cli", schemars(with = "Option<Vec<crate::game::schema::Event>>"))]
    pub events: Option<Vec<Record>>,
    /// Begins again as the file has it.
    pub start: Option<StartRequest>,
    /// Gives an actor a part from the next tick on.
    pub cast: Option<Part>,
    /// Takes an actor out of the cast.
    pub dismiss: Option<ActorRequest>,
    /// Interrupts a character, and gives it no actions.
    pub take_over: Option<ActorRequest>,
    /// Lets a character that was taken over resume.
    pub hand_back: Option<ActorRequest>,
    pub why: Option<ActorRequest>,
    pub inspect: Option<InspectRequest>,
    #[cfg_attr(feature = "cli", schemars(with = "Option<serde_json::Value>"))]
    pub save: Option<IgnoredAny>,
    pub restore: Option<String>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(
    deny_unknown_fields,
    expecting = "a view: an object with \"state\", and perhaps \"events\""
)]
#[serde(rename = "View")]
pub(super) struct CharacterView {
    pub state: State,
    #[serde(default)]
    pub events: Vec<Record>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(expecting = "an empty object")]
#[serde(rename = "Start")]
pub(super) struct StartRequest {
    #[cfg_attr(feature = "cli", schemars(with = "Option<()>"))]
    pub goal: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object with \"actor\"")]
#[serde(rename = "About")]
pub(super) struct ActorRequest {
    pub actor: Name,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object, perhaps with \"actor\"")]
#[serde(rename = "Inspect")]
pub(super) struct InspectRequest {
    pub actor: Option<Name>,
}

impl CastRequest<'_> {
    /// Which request this is. A line must hold exactly one.
    pub fn name(&self) -> Result<&'static str, Error> {
        let given = [
            ("state", self.state.is_some() || self.views.is_some()),
            ("start", self.start.is_some()),
            ("cast", self.cast.is_some()),
            ("dismiss", self.dismiss.is_some()),
            ("take_over", self.take_over.is_some()),
            ("hand_back", self.hand_back.is_some()),
            ("why", self.why.is_some()),
            ("inspect", self.inspect.is_some()),
            ("save", self.save.is_some()),
            ("restore", self.restore.is_some()),
        ];
        let names = given.into_iter().filter_map(|(name, given)| given.then_some(name));
        messages::only(
            names,
            "the line holds no request: a tick has \"time\" and \"state\" or \"views\", and a cast's others are \
                 \"start\", \"cast\", \"dismiss\", \"take_over\", \"hand_back\", \"why\", \"inspect\", \
                 \"save\" and \"restore\"",
        )
    }
}
