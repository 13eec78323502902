//! What learning makes and the planner runs: behaviors, the cases that they were drawn from, and
//! their script.

mod behavior;
mod case;
mod edits;
mod expression_slot;
mod findings;
mod id;
mod outcome;
mod report;
pub mod script;
mod setting;
mod situation;
mod step;
pub mod terms;
mod timing;
mod validate;
mod warnings;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use behavior::{Behavior, Question};
pub use case::{Case, CaseStep, CaseTask, Moment, Snapshot};
pub use edits::{Change, Edit, EditNotation, Edits, Named, NamedKind, Renames, Revision};
pub use expression_slot::ExpressionSlot;
pub use findings::{Finding, FindingKind, Findings, Fit};
pub use id::Id;
pub use outcome::Outcome;
pub use report::{Divergence, Report, TraceFit};
pub use setting::Setting;
pub use situation::Situation;
pub use step::{Argument, Evidence, Flag, Performer, Step, Task};
pub use timing::{GuardEnd, Recurrence};
pub use warnings::Warning;

use crate::game::{
    Call, Error, Game, Metric, Name, State,
    json::{self, Format},
};

/// Everything learned for one game. It runs with no other file beside it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Library {
    pub game: Game,
    /// The goal of the top behavior, which calls the rest.
    pub top: Option<Call>,
    /// What `nearest` measures.
    pub nearest: Metric,
    /// It was learned from suggested goals too.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub suggested: bool,
    /// Callers before those that they call.
    pub behaviors: Vec<Behavior>,
    /// The author's word, which learning again leaves alone.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub edits: Edits,
    /// How behaviors fared, which learning again leaves alone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outcomes: Vec<Outcome>,
    /// How the behaviors fared beside the demonstrations when they were learned.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub report: Report,
    /// The demonstrations as they were given. Decisions need neither these nor `states`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cases: Vec<Case>,
    /// By trace, the states in which the cases' steps were shown.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[serde(
        serialize_with = "case::snapshots::serialize",
        deserialize_with = "case::snapshots::deserialize"
    )]
    #[cfg_attr(
        feature = "cli",
        schemars(with = "Vec<(String, Vec<(usize, crate::game::RawState<'static>)>)>")
    )]
    pub states: BTreeMap<String, Vec<Snapshot>>,
}

impl Library {
    /// Version 2 only adds optional fields and kinds of edit, so the same types read version 1.
    pub const FORMAT: Format = Format { kind: "library", version: 2 };

    /// A library that knows no behavior, and so does nothing.
    pub fn empty(game: Game) -> Self {
        Self {
            top: game.root_goal(),
            nearest: game.nearest.unwrap_or_default(),
            game,
            ..Self::default()
        }
    }

    /// The game's root goal, or for a game without one, a goal added for the top behavior to have.
    pub fn with_top(game: &Game) -> (Game, Call) {
        let mut game = game.clone();
        if let Some(root) = game.root_goal().and_then(|root| game.conform_goal(&root).ok()) {
            return (game, root);
        }
        let main = game.add_main_goal();
        (game, main)
    }

    /// Reads a library file, and refuses one with any of [`Self::problems`].
    pub fn from_json(text: &str) -> Result<Self, Error> {
        let library: Self = Self::FORMAT.parse(text)?;
        library.problems().into_iter().next().map_or(Ok(library), Err)
    }

    /// A line for each behavior, case and trace, so that a change shows as a small difference.
    pub fn to_json(&self) -> String {
        // The cases and states go straight to text, since as values they take twenty times its
        // size.
        let rest = Self { cases: Vec::new(), states: BTreeMap::new(), ..self.clone() };
        let serde_json::Value::Object(parts) = serde_json::to_value(rest).unwrap_or_default()
        else {
            return String::new();
        };
        let lines = parts.iter().map(|(key, part)| {
            match part.as_array().filter(|items| !items.is_empty()) {
                Some(items) => format!(
                    "\"{key}\": [\n{}\n]",
                    items.iter().map(json::line).collect::<Vec<_>>().join(",\n")
                ),
                None => format!("\"{key}\": {part}"),
            }
        });
        let lists = [
            ("cases", self.cases.iter().map(json::line).collect()),
            ("states", case::snapshots::lines(&self.states)),
        ];
        let lists = lists.into_iter().filter(|(_, items)| !items.is_empty());
        let lines = lines
            .chain(lists.map(|(key, items)| format!("\"{key}\": [\n{}\n]", items.join(",\n"))));
        format!(
            "{{\n\"format\": \"{}\",\n{}\n}}\n",
            Self::FORMAT.tag(),
            lines.collect::<Vec<_>>().join(",\n")
        )
    }

    /// The library that a game ships: it decides exactly as this one does, without the
    /// demonstrations.
    #[must_use]
    pub fn for_shipping(&self) -> Self {
        let mut shipped = Self {
            cases: Vec::new(),
            states: BTreeMap::new(),
            report: Report::default(),
            ..self.clone()
        };
        // Edits can depend on the cases, so they are applied for good.
        (shipped.behaviors, shipped.edits) = (self.edited_behaviors(), Edits::default());
        for behavior in &mut shipped.behaviors {
            behavior.cases.clear();
            behavior.questions.clear();
            for step in &mut behavior.steps {
                step.sources.clear();
            }
        }
        shipped
    }

    /// The behaviors as they run: with the author's edits, and without those that are switched off.
    pub fn edited_behaviors(&self) -> Vec<Behavior> {
        self.revision().behaviors
    }

    pub fn behaviors_for<'a>(&'a self, goal: &'a Name) -> impl Iterator<Item = &'a Behavior> {
        self.behaviors.iter().filter(move |behavior| behavior.goal == *goal)
    }

    pub fn case(&self, id: Id) -> Option<&Case> {
        self.cases.iter().find(|case| case.id == id)
    }

    /// The state in which something was shown.
    pub fn state_at(&self, moment: &Moment) -> Option<&State> {
        let snapshots = self.states.get(moment.trace.as_str())?;
        let index =
            snapshots.binary_search_by_key(&moment.entry, |snapshot| snapshot.entry).ok()?;
        Some(&snapshots[index].state)
    }
}
