//! The context in which the passes of a tick walk one agent's goal tree.

use std::{cell::OnceCell, sync::Arc};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    SharedState, Status,
    assignments::JobLink,
    backoff::FailureBackoff,
    compiled::{CompiledBehavior, CompiledLibrary},
    tree::{GoalNode, Job},
};
use crate::{
    game::{
        Call, Context, Entity, Game, Name, State, Tick,
        expr::{PositionCache, Tracker},
    },
    library::Id,
};

/// Bounds the passes in one tick, each of which must have moved some step on.
const MOST_PASSES: usize = 1000;
/// Bounds the goals that one agent expands in one tick, however its behaviors branch and recur.
const MOST_EXPANSIONS: u32 = 20_000;
/// Up to this many are as quickly searched one by one.
const FEW_ACTORS: usize = 64;

/// Everything that one agent's tree sees and changes during one tick.
pub(super) struct TreeVisitor<'a> {
    pub library: &'a CompiledLibrary,
    pub game: &'a Game,
    pub state: &'a State,
    pub now: f64,
    pub actors: &'a [&'a Entity],
    /// Is told what the conditions read.
    pub tracker: Option<&'a Tracker>,
    pub positions: Option<&'a PositionCache>,
    /// The actors by id, once one of many is asked for.
    by_id: OnceCell<FxHashMap<Name, usize>>,
    pub shared: &'a mut SharedState,
    pub backoff: &'a mut FailureBackoff,
    /// What this tick's actions have taken from each stock.
    pub spent: &'a mut Vec<(Name, f64)>,
    /// From the agent down to the job being visited.
    pub path: SmallVec<[JobLink; 8]>,
    /// The goal and actor at each level of `path`.
    pub goals: SmallVec<[(Arc<Call>, Option<Name>); 8]>,
    pub forced: Option<Id>,
    /// A step moved on in a way that calls for another pass.
    pub changed: bool,
    /// Something is counted in ticks or time, so the next tick may differ even with the same state.
    pub needs_next_tick: bool,
    pub first_pass: bool,
    pub expansions_left: u32,
    /// The jobs that were begun, without those of a subgoal that came to nothing.
    pub launches: usize,
    /// How often a `when` that may not be forced was found waiting.
    pub written_waits: usize,
}

impl<'a> TreeVisitor<'a> {
    pub fn new(
        library: &'a CompiledLibrary,
        tick: &'a Tick,
        actors: &'a [&'a Entity],
        shared: &'a mut SharedState,
        backoff: &'a mut FailureBackoff,
        spent: &'a mut Vec<(Name, f64)>,
    ) -> Self {
        Self {
            library,
            game: &library.source.game,
            state: &tick.state,
            now: tick.time,
            actors,
            tracker: None,
            positions: None,
            by_id: OnceCell::new(),
            shared,
            backoff,
            spent,
            path: SmallVec::new(),
            goals: SmallVec::new(),
            forced: None,
            changed: false,
            needs_next_tick: false,
            first_pass: true,
            expansions_left: MOST_EXPANSIONS,
            launches: 0,
            written_waits: 0,
        }
    }

    /// Brings an agent's tree up to date. Returns whether the next tick may differ even with the
    /// same state.
    pub fn update(&mut self, root: &mut GoalNode, ticket: u64, forced: Option<Id>) -> bool {
        self.forced = forced;
        self.backoff.advance_tick();
        self.within(JobLink { ticket, ..JobLink::default() }, root, Self::run);
        if self.library.has_patience {
            self.within(JobLink { ticket, ..JobLink::default() }, root, Self::check_stalls);
        }
        if root.status != Status::Running {
            self.shared.assignments.dismiss(ticket, true);
        }
        self.needs_next_tick || !self.backoff.is_empty()
    }

    /// Settles and acts on a tree until it is at rest.
    pub fn run(&mut self, node: &mut GoalNode) {
        let (outer_changed, outer_first) = (self.changed, self.first_pass);
        for _ in 0..MOST_PASSES {
            self.settle(node, false);
            self.changed = false;
            if node.status == Status::Running {
                self.act(node);
            }
            self.first_pass = false;
            if !self.changed || node.status != Status::Running {
                break;
            }
        }
        (self.changed, self.first_pass) = (outer_changed, outer_first);
    }

    /// Visits a goal one level down.
    #[inline]
    pub fn within<T>(
        &mut self,
        link: JobLink,
        node: &mut GoalNode,
        visit: impl FnOnce(&mut Self, &mut GoalNode) -> T,
    ) -> T {
        self.path.push(link);
        self.goals.push((node.goal.clone(), node.actor.clone()));
        let result = visit(self, node);
        self.goals.pop();
        self.path.pop();
        result
    }

    #[inline]
    pub fn context<'b>(&'b self, node: &'b GoalNode, actor: Option<&'b Entity>) -> Context<'b> {
        Context {
            params: &node.params,
            actor,
            team: self.shared.assignments.team(),
            history: Some(&self.shared.history),
            now: self.now,
            metric: self.library.source.nearest,
            tracker: self.tracker,
            position_cache: self.positions,
            ..Context::new(self.game, self.state)
        }
    }

    /// The context of a goal's own conditions. An agent with one actor has it as `actor`
    /// throughout.
    #[inline]
    pub fn own_context<'b>(&'b self, node: &'b GoalNode) -> Context<'b> {
        let only = if let [only] = self.actors { Some(*only) } else { None };
        self.context(node, node.actor.as_ref().map_or(only, |id| self.actor(id)))
    }

    #[inline]
    pub fn actor(&self, id: &Name) -> Option<&'a Entity> {
        if self.actors.len() <= FEW_ACTORS {
            return self.actors.iter().copied().find(|actor| actor.id == *id);
        }
        let by_id = self
            .by_id
            .get_or_init(|| self.actors.iter().map(|actor| actor.id.clone()).zip(0..).collect());
        by_id.get(id).map(|index| self.actors[*index])
    }
}

impl JobLink {
    pub fn to(behavior: &CompiledBehavior, index: usize, ticket: u64, solo: bool) -> Self {
        let (interrupt, channel, continuous) = (
            behavior.source.steps[index].interrupt,
            behavior.channels[index],
            behavior.continuous[index],
        );
        Self { ticket, step: index, interrupt, solo, yielded: false, channel, continuous }
    }

    pub fn of(behavior: &CompiledBehavior, index: usize, job: &Job) -> Self {
        Self::to(behavior, index, job.ticket, job.actor.is_some())
    }
}
