//! Skips the ticks that cannot change anything. Such a tick allocates nothing.
//!
//! A tick that left every tree as it was, and drew no random number, would do the same again for as
//! long as all that its conditions read stays the same. That time is an idle period. Skipping a
//! tick in it changes no decision, so a save need not keep it.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::{Planner, Status, tree::GoalNode};
use crate::game::{
    State, Tick,
    expr::{Reads, Tracker},
};

#[derive(Clone, Debug, Default)]
pub(super) struct IdleTracker {
    /// The state of the last tick, if that decided nothing. A tick with the very same state is
    /// skipped, so that it does not repeat a random choice.
    pub settled: Option<State>,
    /// What the conditions read in the last tick that was not skipped.
    pub reads: Reads,
    period: Option<IdlePeriod>,
    /// A state that has every actor with an assignment.
    pub checked: Option<State>,
}

#[derive(Clone, Debug)]
struct IdlePeriod {
    state: State,
    until: Option<f64>,
    fingerprint: Fingerprint,
}

/// Enough of a planner to tell whether a tick that began no job changed it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fingerprint {
    progress: u64,
    tickets: u64,
}

impl IdleTracker {
    pub fn settled_in(settled: Option<State>) -> Self {
        Self { settled, ..Self::default() }
    }

    /// Keeps the next tick from being skipped.
    pub fn invalidate(&mut self) {
        self.settled = None;
        self.end_period();
    }

    /// Whether no entity has come or gone since the idle period began. `false` proves nothing.
    fn has_same_entities(&self, state: &State) -> bool {
        self.period.as_ref().is_some_and(|period| period.state.has_same_members_as(state))
    }

    /// When the idle period ends by itself, if there is one.
    pub fn until(&self) -> Option<Option<f64>> {
        self.period.as_ref().map(|period| period.until)
    }

    pub fn end_period(&mut self) {
        (self.period, self.checked) = (None, None);
    }
}

impl Planner {
    /// Whether a tick without ended actions or events can be skipped.
    pub(super) fn can_skip(&mut self, tick: &Tick) -> bool {
        let IdleTracker { settled, reads, period, .. } = &mut self.idle;
        let Some(IdlePeriod { state, until, .. }) = period else {
            return settled.as_ref() == Some(&tick.state);
        };
        if until.is_some_and(|until| tick.time >= until) || !reads.are_same_in(state, &tick.state) {
            return false;
        }
        // The next tick then has only its own changes to compare.
        if state.has_same_members_as(&tick.state) {
            state.clone_from(&tick.state);
        }
        for settled in settled.iter_mut() {
            settled.clone_from(&tick.state);
        }
        let running = self.agents.iter_mut().filter(|agent| agent.root.status == Status::Running);
        for agent in running {
            agent.backoff.advance_tick();
        }
        true
    }

    /// The fingerprint at the start of a tick in which no action ended.
    pub(super) fn fingerprint_before(&self, state: &State) -> Fingerprint {
        self.idle
            .period
            .as_ref()
            .filter(|_| self.idle.has_same_entities(state))
            .map_or_else(|| self.fingerprint(), |period| period.fingerprint)
    }

    fn fingerprint(&self) -> Fingerprint {
        let mut hasher = FxHasher::default();
        for agent in &self.agents {
            hash_progress(&agent.root, &mut hasher);
        }
        self.shared.assignments.hash_ownerships(&mut hasher);
        self.shared.random.get_word_pos().hash(&mut hasher);
        Fingerprint { progress: hasher.finish(), tickets: self.shared.tickets }
    }

    /// Keeps what a tick read, and begins an idle period if the planner is as it was at `before`.
    pub(super) fn begin_idle_period(
        &mut self,
        state: &State,
        before: Option<Fingerprint>,
        tracker: Tracker,
    ) {
        let mut running = self.agents.iter().filter(|agent| agent.root.status == Status::Running);
        let unchanged = before.filter(|before| {
            !running.any(|it| it.backoff.is_active())
                && before.progress == self.fingerprint().progress
        });
        if let Some(before) = unchanged {
            // Subgoals that were tried and dropped used up tickets. Taking those back keeps saves
            // the same whether or not ticks are skipped.
            self.shared.tickets = before.tickets;
            // An action ends with its actor, even one that no agent has any more.
            tracker.note_presence(self.shared.assignments.members());
        }
        self.idle.reads = tracker.finish();
        self.idle.period = unchanged.map(|fingerprint| IdlePeriod {
            state: state.clone(),
            until: self.find_due(),
            fingerprint,
        });
    }
}

fn hash_progress(node: &GoalNode, hasher: &mut FxHasher) {
    (node.status as u8, node.tried.len(), node.rounds, node.attempt.is_some()).hash(hasher);
    let Some(attempt) = &node.attempt else { return };
    (attempt.behavior_index, attempt.acted, attempt.failures_in_a_row, attempt.stalled)
        .hash(hasher);
    for run in &attempt.steps {
        (run.phase as u8, run.jobs.len()).hash(hasher);
        for child in run.jobs.iter().filter_map(|job| job.node()) {
            hash_progress(child, hasher);
        }
    }
}
