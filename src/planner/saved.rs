//! Saving running agents, so that a game can be saved and go on identically.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{
    Agent, Planner, SharedState,
    compiled::CompiledLibrary,
    idle::IdleTracker,
    tree::{GoalNode, Work},
};
use crate::{
    game::{
        Error, State,
        json::{self, Format},
    },
    library::Id,
};

const FORMAT: Format = Format { kind: "save", version: 1 };

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
struct Saved {
    format: String,
    /// Running goals point into the behaviors, so a save fits only behaviors of the same shape.
    shape: Id,
    agents: Vec<Agent>,
    /// Every subgoal, those beneath it first. Nested as they run, deep recursion would pass JSON
    /// readers' limits.
    goals: Vec<GoalNode>,
    shared: SharedState,
    settled: Option<State>,
}

/// The random generator, in the terms of ChaCha8 itself and not in the layout of whichever crate
/// provides it.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub(super) struct Random {
    seed: [u8; 32],
    /// How many 32-bit words have been drawn.
    drawn: u64,
}

impl Random {
    pub fn write<S: Serializer>(random: &ChaCha8Rng, serializer: S) -> Result<S::Ok, S::Error> {
        Self { seed: random.get_seed(), drawn: random.get_word_pos() as u64 }.serialize(serializer)
    }

    pub fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ChaCha8Rng, D::Error> {
        let Self { seed, drawn } = Self::deserialize(deserializer)?;
        let mut random = ChaCha8Rng::from_seed(seed);
        random.set_word_pos(drawn.into());
        Ok(random)
    }
}

impl Planner {
    #[cfg(feature = "cli")]
    pub(crate) fn save_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        FORMAT.schema::<Saved>(generator)
    }

    /// One line of JSON.
    pub fn save(&self) -> String {
        let (mut agents, mut goals) = (self.agents.clone(), Vec::new());
        for agent in &mut agents {
            flatten(&mut agent.root, &mut goals);
        }
        json::line(&Saved {
            format: FORMAT.tag(),
            shape: self.library.shape(),
            agents,
            goals,
            shared: self.shared.clone(),
            settled: self.idle.settled.clone(),
        })
    }

    /// Replaces all agents by those that were saved. A save that is refused changes nothing.
    pub fn restore(&mut self, text: &str) -> Result<(), Error> {
        let Saved { shape, mut agents, mut goals, shared, settled, .. } = FORMAT.parse(text)?;
        if shape != self.library.shape() {
            return Err(Error::new(
                "this was saved with other behaviors than the library has; start the agents again",
            ));
        }
        for agent in agents.iter_mut().rev() {
            nest(&mut agent.root, &mut goals, &self.library, 0).ok_or_else(|| {
                Error::new(format!("the saved goals of agent \"{}\" are damaged", agent.name))
            })?;
        }
        let log = std::mem::take(&mut self.shared.log);
        (self.agents, self.shared, self.idle) =
            (agents, SharedState { log, ..shared }, IdleTracker::settled_in(settled));
        Ok(())
    }
}

impl CompiledLibrary {
    fn shape(&self) -> Id {
        let ids = self.behaviors.iter().flat_map(|behavior| {
            behavior.source.steps.iter().map(|step| step.id).chain([behavior.source.id])
        });
        Id::of(ids.map(|id| id.to_string()).collect::<String>())
    }
}

fn works(node: &mut GoalNode) -> impl DoubleEndedIterator<Item = &mut Work> {
    let steps = node.attempt.iter_mut().flat_map(|attempt| &mut attempt.steps);
    steps.flat_map(|step| &mut step.jobs).map(|job| &mut job.work)
}

pub(super) fn flatten(node: &mut GoalNode, goals: &mut Vec<GoalNode>) {
    for work in works(node) {
        match std::mem::replace(work, Work::Stored) {
            Work::Goal(mut child) => {
                flatten(&mut child, goals);
                goals.push(*child);
            }
            other => *work = other,
        }
    }
}

/// The reverse of [`flatten`], which also checks that each goal fits its behavior.
pub(super) fn nest(
    node: &mut GoalNode,
    goals: &mut Vec<GoalNode>,
    library: &CompiledLibrary,
    depth: usize,
) -> Option<()> {
    let fits = node.attempt.as_ref().is_none_or(|attempt| {
        library
            .behaviors
            .get(attempt.behavior_index)
            .is_some_and(|behavior| behavior.source.steps.len() == attempt.steps.len())
    });
    (fits && depth <= super::act::MOST_DEPTH).then_some(())?;
    for work in works(node).rev().filter(|work| matches!(work, Work::Stored)) {
        let mut child = goals.pop()?;
        nest(&mut child, goals, library, depth + 1)?;
        *work = Work::Goal(Box::new(child));
    }
    Some(())
}
