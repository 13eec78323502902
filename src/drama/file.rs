//! The drama file, in which plot points, actions and rooms refer to each other by name.

use serde::{Deserialize, Serialize};

use crate::game::{
    Call, Error, Expr,
    json::{self, Format, Whole, is_default},
};

pub const FORMAT: Format = Format { kind: "drama", version: 2 };

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct DramaFile {
    #[serde(rename = "$schema", default, skip_serializing_if = "Option::is_none")]
    pub schema: Option<String>,
    pub format: String,
    pub name: String,
    /// The player that the manager expects.
    #[serde(default)]
    pub player: Player,
    /// Left out, each of the seven features of a single story has a weight of 1.
    #[serde(default = "Weights::even")]
    pub weights: Weights,
    /// The author's own measures of a story's quality.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub features: Vec<OwnFeature>,
    /// What can happen.
    pub points: Vec<PlotPoint>,
    /// What the manager can do about it.
    #[serde(default)]
    pub actions: Vec<Action>,
    /// The room in which the player starts; otherwise the first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    /// The map, for players who explore it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rooms: Vec<Room>,
}

/// A simulated player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Player {
    /// Picks evenly among the plot points that can happen.
    Even,
    /// Comes on a plot point the sooner the fewer doors lie between, and follows hints.
    #[default]
    Explorer,
    /// Walks from room to room, preferring those not yet seen, and follows hints. The manager takes it for an explorer.
    Wanderer,
}

impl Player {
    pub const ALL: [Self; 3] = [Self::Even, Self::Explorer, Self::Wanderer];

    pub fn name(self) -> &'static str {
        ["even", "explorer", "wanderer"][self as usize]
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a room: an object with a \"name\"")]
pub struct Room {
    pub name: String,
    /// Where it is drawn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<[f32; 2]>,
    /// A door leads both ways, and is listed at either end.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doors: Vec<String>,
}

/// Something important that can happen in a story.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a plot point: an object with a \"name\"")]
pub struct PlotPoint {
    pub name: String,
    /// What happens, in words.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// The thread of the story that it belongs to.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub quest: String,
    /// Without one, it happens wherever the player is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    /// All of these must be met first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<Need>,
    /// It can no longer happen once one of these has.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub before: Vec<String>,
    /// No story has both it and one of these. Either of the two may list the other.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub excludes: Vec<String>,
    /// The plot points that give the player a reason for it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub motivated_by: Vec<String>,
    /// The story is over once it has happened.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ending: bool,
    /// How often an ending should come, against the shares of the others. Left out, it is 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub share: Option<f64>,
    /// The condition on a game's state that means it has happened.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub when: Option<Expr>,
}

impl PlotPoint {
    pub fn wanted_share(&self) -> f64 {
        self.share.unwrap_or(1.0)
    }
}

/// One ordering constraint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "\"after\" lists plot points' names, and {\"any\": [names]} for a choice"
)]
pub enum Need {
    One(String),
    Any { any: Vec<String> },
}

impl Need {
    /// Any one of these meets it.
    pub fn names(&self) -> &[String] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::Any { any } => any,
        }
    }

    /// `None` if there are no names.
    pub fn any_of(mut names: Vec<String>) -> Option<Self> {
        if names.len() > 1 { Some(Self::Any { any: names }) } else { names.pop().map(Self::One) }
    }
}

/// Something that the manager can do after a plot point.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(
    deny_unknown_fields,
    expecting = "an action: an object with \"name\", \"does\" and \"point\""
)]
pub struct Action {
    pub name: String,
    pub does: Does,
    /// The plot point that it acts on.
    pub point: String,
    /// How many plot points a denial lasts; otherwise until it is re-enabled.
    #[serde(
        default,
        rename = "for",
        skip_serializing_if = "Option::is_none",
        deserialize_with = "whole"
    )]
    pub lasts: Option<i32>,
    /// The room that a relocation moves the plot point to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    /// How many times as likely a hint makes its plot point.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub strength: Option<f64>,
    /// How railroaded it makes the player feel, from 0 to 1.
    #[serde(default)]
    pub manipulation: f64,
    /// It may be taken before its plot point's ordering constraints are met.
    #[serde(default, skip_serializing_if = "is_default")]
    pub early: bool,
    /// The goal that carries it out in the game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub goal: Option<Call>,
    /// Who pursues the goal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actor: Option<String>,
}

impl Action {
    pub const USUAL_STRENGTH: f64 = 6.0;
    /// The name of doing nothing.
    pub const NONE: &str = "none";
}

fn whole<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<i32>, D::Error> {
    Ok(Option::<Whole>::deserialize(deserializer)?.map(|Whole(number)| number))
}

/// What an action does to its plot point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Does {
    /// Makes it happen next.
    Cause,
    /// Makes it likelier.
    #[default]
    Hint,
    /// Keeps it from happening, for a time or until it is re-enabled.
    Deny,
    /// Lifts a denial.
    ReEnable,
    /// Moves it to another room.
    Relocate,
}

impl Does {
    /// As in a drama file.
    pub fn name(self) -> &'static str {
        ["cause", "hint", "deny", "re-enable", "relocate"][self as usize]
    }
}

/// The weights of the built-in features. One that is left out is 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Weights {
    /// How many of a plot point's motives came before it.
    motivation: f64,
    /// How often a plot point keeps to the quest of the one before.
    thought_flow: f64,
    /// How few doors lie between one plot point and the next.
    location_flow: f64,
    /// How many quests the opening touches.
    plot_mixing: f64,
    /// How few quests the close touches.
    plot_homing: f64,
    /// How many options the player has at each step.
    choices: f64,
    /// How little the manager railroads the player.
    manipulativity: f64,
    /// How near the endings of many stories come to their shares. It is no part of one story's quality.
    #[serde(skip_serializing_if = "is_default")]
    pub ending_balance: f64,
}

impl Weights {
    pub const BALANCE: &str = "ending_balance";
    /// The features of a single story.
    pub const NAMES: [&str; 7] = [
        "motivation",
        "thought_flow",
        "location_flow",
        "plot_mixing",
        "plot_homing",
        "choices",
        "manipulativity",
    ];

    pub fn even() -> Self {
        let mut weights = Self::default();
        for weight in weights.each_mut() {
            *weight = 1.0;
        }
        weights
    }

    /// In the order of [`Self::NAMES`].
    pub fn each_mut(&mut self) -> [&mut f64; 7] {
        let Self {
            motivation,
            thought_flow,
            location_flow,
            plot_mixing,
            plot_homing,
            choices,
            manipulativity,
            ..
        } = self;
        [motivation, thought_flow, location_flow, plot_mixing, plot_homing, choices, manipulativity]
    }

    pub fn each(&self) -> [f64; 7] {
        self.clone().each_mut().map(|weight| *weight)
    }
}

/// A feature of the author's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(
    deny_unknown_fields,
    expecting = "a feature: an object with \"name\", \"weight\" and \"score\""
)]
pub struct OwnFeature {
    pub name: String,
    pub weight: f64,
    /// A formula over the plot points' places in the story, and its `length`.
    pub score: Expr,
}

impl DramaFile {
    /// A drama with nothing but an ending.
    pub fn new(name: &str) -> Self {
        let ending = PlotPoint { name: "the_end".into(), ending: true, ..PlotPoint::default() };
        let (format, weights) = (FORMAT.tag(), Weights::even());
        Self { format, name: name.into(), weights, points: vec![ending], ..Self::default() }
    }

    /// Parses the file. [`super::check`] then finds what is wrong with its content.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        // Version 2 only added fields.
        Ok(Self { format: FORMAT.tag(), ..FORMAT.parse(text)? })
    }

    pub fn to_json(&self) -> String {
        item_a_line(self)
    }

    pub fn point(&self, name: &str) -> Option<usize> {
        self.points.iter().position(|point| point.name == name)
    }

    pub fn room(&self, name: &str) -> Option<usize> {
        self.rooms.iter().position(|room| room.name == name)
    }

    /// Every feature's name and weight, the built-in ones first.
    pub fn weights(&self) -> impl Iterator<Item = (&str, f64)> {
        let own = self.features.iter().map(|feature| (feature.name.as_str(), feature.weight));
        Weights::NAMES.into_iter().zip(self.weights.each()).chain(own)
    }

    /// In the order of [`Self::weights`].
    pub fn weights_mut(&mut self) -> impl Iterator<Item = &mut f64> {
        self.weights
            .each_mut()
            .into_iter()
            .chain(self.features.iter_mut().map(|feature| &mut feature.weight))
    }
}

/// Formats an object with one list item to a line, so that an edit makes a small diff.
pub(super) fn item_a_line(object: &impl Serialize) -> String {
    let object = serde_json::to_value(object).unwrap_or_default();
    let fields =
        object.as_object().into_iter().flatten().map(|(name, value)| match value.as_array() {
            Some(items) if !items.is_empty() => {
                format!(
                    "  \"{name}\": [\n    {}\n  ]",
                    items.iter().map(json::line).collect::<Vec<_>>().join(",\n    ")
                )
            }
            _ => format!("  \"{name}\": {value}"),
        });
    format!("{{\n{}\n}}\n", fields.collect::<Vec<_>>().join(",\n"))
}
