//! Which ticks need no thought. Such a tick allocates nothing.
//!
//! A tick that left every tree as it was, and drew no luck, would do so again for as long as all that its conditions
//! read stays the same. That is a lull. Thinking during one would change nothing, so a save need not keep it.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::{Planner, Status, tree::Node};
use crate::game::{
    State, Tick,
    expr::{Reads, Tracker},
};

#[derive(Clone, Debug, Default)]
pub(super) struct Rest {
    /// The state of the last tick, if that decided nothing. The very same state gets no second draw of luck.
    pub settled: Option<State>,
    /// What the last tick that was thought about read.
    pub reads: Reads,
    lull: Option<Lull>,
}

#[derive(Clone, Debug)]
struct Lull {
    state: State,
    until: Option<f64>,
    mark: Mark,
}

/// Enough of a planner to tell whether a tick that began no job changed it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    progress: u64,
    tickets: u64,
}

impl Rest {
    pub fn settled_in(settled: Option<State>) -> Self {
        Self { settled, ..Self::default() }
    }

    /// Makes the next tick be thought about.
    pub fn end(&mut self) {
        (self.settled, self.lull) = (None, None);
    }

    /// Whether nobody has come or gone since a lull began. `false` proves nothing.
    pub fn has_same_cast(&self, state: &State) -> bool {
        self.lull.as_ref().is_some_and(|lull| lull.state.shares_cast_with(state))
    }

    pub fn end_lull(&mut self) {
        self.lull = None;
    }
}

impl Planner {
    /// Whether a tick in which nothing ended or happened can be passed over.
    pub(super) fn rests_through(&mut self, tick: &Tick) -> bool {
        let Rest { settled, reads, lull } = &mut self.rest;
        let Some(Lull { state, until, .. }) = lull else {
            return settled.as_ref() == Some(&tick.state);
        };
        if until.is_some_and(|until| tick.time >= until) || !reads.are_same_in(state, &tick.state) {
            return false;
        }
        for settled in settled.iter_mut() {
            settled.clone_from(&tick.state);
        }
        let running = self.agents.iter_mut().filter(|agent| agent.root.status == Status::Running);
        for agent in running {
            agent.shunned.grow_older();
        }
        true
    }

    /// The mark before thinking about a state in which no action ended.
    pub(super) fn mark_before(&self, state: &State) -> Mark {
        self.rest
            .lull
            .as_ref()
            .filter(|_| self.rest.has_same_cast(state))
            .map_or_else(|| self.mark(), |lull| lull.mark)
    }

    fn mark(&self) -> Mark {
        let mut hasher = FxHasher::default();
        for agent in &self.agents {
            hash_progress(&agent.root, &mut hasher);
        }
        self.shared.crew.hash_duties(&mut hasher);
        self.shared.random.get_word_pos().hash(&mut hasher);
        Mark { progress: hasher.finish(), tickets: self.shared.tickets }
    }

    /// Keeps what a tick read, and begins a lull if the planner is as it was at `before`.
    pub(super) fn begin_lull(&mut self, state: &State, before: Option<Mark>, tracker: Tracker) {
        let mut running = self.agents.iter().filter(|agent| agent.root.status == Status::Running);
        let unchanged = before.filter(|before| {
            !running.any(|it| it.shunned.bars_something())
                && before.progress == self.mark().progress
        });
        if let Some(before) = unchanged {
            // Subgoals that were tried out in vain took some.
            self.shared.tickets = before.tickets;
            // An action ends with its actor, even one that no agent has any more.
            tracker.note_presence(self.shared.crew.members());
        }
        self.rest.reads = tracker.finish();
        self.rest.lull =
            unchanged.map(|mark| Lull { state: state.clone(), until: self.due(), mark });
    }
}

fn hash_progress(node: &Node, hasher: &mut FxHasher) {
    (node.status as u8, node.tried.len(), node.rounds, node.attempt.is_some()).hash(hasher);
    let Some(attempt) = &node.attempt else { return };
    (attempt.play, attempt.acted, attempt.setbacks, attempt.stalled).hash(hasher);
    for run in &attempt.steps {
        (run.phase as u8, run.jobs.len()).hash(hasher);
        for child in run.jobs.iter().filter_map(|job| job.node()) {
            hash_progress(child, hasher);
        }
    }
}
