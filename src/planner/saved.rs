//! Saving running agents, so that a game can be saved and go on identically.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{
    Agent, Planner, Shared,
    playbook::Playbook,
    rest::Rest,
    tree::{Node, Work},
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
    /// Every subgoal, those beneath it first. Nested as they run, deep recursion would pass JSON readers' limits.
    goals: Vec<Node>,
    shared: Shared,
    settled: Option<State>,
}

/// The random generator, in the terms of ChaCha8 itself and not in the layout of whichever crate provides it.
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
            shape: self.playbook.shape(),
            agents,
            goals,
            shared: self.shared.clone(),
            settled: self.rest.settled.clone(),
        })
    }

    /// Replaces all agents by those that were saved. A save that is refused changes nothing.
    pub fn restore(&mut self, text: &str) -> Result<(), Error> {
        let Saved { shape, mut agents, mut goals, shared, settled, .. } = FORMAT.parse(text)?;
        if shape != self.playbook.shape() {
            return Err(Error::new(
                "this was saved with other behaviors than the library has; start the agents again",
            ));
        }
        for agent in agents.iter_mut().rev() {
            nest(&mut agent.root, &mut goals, &self.playbook, 0).ok_or_else(|| {
                Error::new(format!("the saved goals of agent \"{}\" are damaged", agent.name))
            })?;
        }
        let journal = std::mem::take(&mut self.shared.journal);
        (self.agents, self.shared, self.rest) =
            (agents, Shared { journal, ..shared }, Rest::settled_in(settled));
        Ok(())
    }
}

impl Playbook {
    fn shape(&self) -> Id {
        let ids = self.plays.iter().flat_map(|play| {
            play.behavior.steps.iter().map(|step| step.id).chain([play.behavior.id])
        });
        Id::of(ids.map(|id| id.to_string()).collect::<String>())
    }
}

fn works(node: &mut Node) -> impl DoubleEndedIterator<Item = &mut Work> {
    let steps = node.attempt.iter_mut().flat_map(|attempt| &mut attempt.steps);
    steps.flat_map(|step| &mut step.jobs).map(|job| &mut job.work)
}

pub(super) fn flatten(node: &mut Node, goals: &mut Vec<Node>) {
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
    node: &mut Node,
    goals: &mut Vec<Node>,
    playbook: &Playbook,
    depth: usize,
) -> Option<()> {
    let fits = node.attempt.as_ref().is_none_or(|attempt| {
        playbook
            .plays
            .get(attempt.play)
            .is_some_and(|play| play.behavior.steps.len() == attempt.steps.len())
    });
    (fits && depth <= super::act::MOST_DEPTH).then_some(())?;
    for work in works(node).rev().filter(|work| matches!(work, Work::Stored)) {
        let mut child = goals.pop()?;
        nest(&mut child, goals, playbook, depth + 1)?;
        *work = Work::Goal(Box::new(child));
    }
    Some(())
}
