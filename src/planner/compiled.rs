//! A library, prepared once for running.

use std::{collections::BTreeSet, sync::Arc};

use rustc_hash::FxHashMap;

use super::strongest;
use crate::{
    game::{
        Action, ActionType, Call, Error, Expr, GoalType, Name, Param, Record,
        controls::Combination,
        expr::{Function, Rank},
    },
    library::{Behavior, Id, Library, Outcome, Step, Task},
};

/// A library arranged for running: edits applied, and everything that a decision needs one look-up
/// away.
#[derive(Debug)]
pub(super) struct CompiledLibrary {
    pub source: Arc<Library>,
    pub behaviors: Vec<CompiledBehavior>,
    /// The indices of the game's goals.
    goals: FxHashMap<Name, usize>,
    /// The indices of the game's actions, with the names of their parameters.
    actions: FxHashMap<Name, (usize, Arc<[Name]>)>,
    /// For each of the game's goals, the indices of its behaviors.
    by_goal: Vec<Vec<usize>>,
    /// Some condition asks how long ago something happened, and so can change while the state does
    /// not.
    pub uses_history: bool,
    pub has_pauses: bool,
    /// Some behavior falls back when it stalls.
    pub has_patience: bool,
    /// The game has keys, channels or skills, so decisions go through the motor.
    pub has_controls: bool,
    /// Something needs the state of the tick before.
    pub uses_velocity: bool,
    pub combinations: Vec<Combination>,
}

/// A behavior, with what the planner needs to know of each step worked out ahead.
#[derive(Debug)]
pub(super) struct CompiledBehavior {
    /// With the author's edits, and with `strongest` expanded.
    pub source: Behavior,
    /// What must hold for it to begin: its precondition, and what it needs to go on.
    pub entry: Option<Expr>,
    /// For each step, the indices of those that it follows.
    pub after: Vec<Vec<usize>>,
    /// For each step, whether its guard speaks of its arguments, and so has to wait for them.
    pub guard_needs_args: Vec<bool>,
    /// For each step, whether its guard speaks of a random entity.
    pub guard_is_random: Vec<bool>,
    /// For each step, whether it calls a goal that never finishes, and so holds nothing up.
    pub ongoing: Vec<bool>,
    /// For each step, the number of its action's channel, or 0.
    pub channels: Vec<usize>,
    /// For each step, whether it is a key or steering, and so is decided anew in every tick.
    pub continuous: Vec<bool>,
    /// For each step, the index of its action or goal among the game's.
    callees: Vec<Option<usize>>,
    pub outcomes: Vec<Outcome>,
    /// The behavior's patience, if it has a step that may be forced.
    pub patience: Option<f64>,
}

impl CompiledBehavior {
    /// Whether, for a goal that is kept up, it goes round again, whatever may interrupt it.
    pub fn is_routine(&self) -> bool {
        let steps = || self.source.steps.iter();
        steps().any(|step| !step.repeats()) && steps().all(|step| !step.repeats() || step.interrupt)
    }
}

/// The parts of `while` that speak of an argument which a step names can only be asked once that
/// step has begun.
fn entry_condition(behavior: &Behavior) -> Option<Expr> {
    let aliases: Vec<&Name> =
        behavior.steps.iter().flat_map(|step| &step.args).flat_map(|arg| &arg.alias).collect();
    let is_known = |part: &&Expr| {
        !part.contains(|it| matches!(it, Expr::Name(name) if aliases.contains(&name)))
    };
    let alive = behavior.alive.iter().flat_map(Expr::conjuncts).filter(is_known);
    Expr::all(behavior.precondition.iter().chain(alive).cloned())
}

/// What a step calls.
#[derive(Clone, Copy)]
pub(super) enum Callee<'a> {
    Action(&'a ActionType),
    Goal(&'a GoalType),
    Wait,
}

impl<'a> Callee<'a> {
    pub fn params(self) -> &'a [Param] {
        match self {
            Self::Action(action) => &action.params,
            Self::Goal(goal) => &goal.params,
            Self::Wait => &[],
        }
    }

    pub fn name(self) -> Name {
        match self {
            Self::Action(action) => action.name.clone(),
            Self::Goal(goal) => goal.name.clone(),
            Self::Wait => Task::Wait(0.0).name().into(),
        }
    }
}

impl CompiledLibrary {
    pub fn new(library: Arc<Library>) -> Self {
        let game = &library.game;
        // In reverse, so that the first of two of one name counts.
        let goals: FxHashMap<_, _> = game
            .goals
            .iter()
            .enumerate()
            .rev()
            .map(|(index, goal)| (goal.name.clone(), index))
            .collect();
        let slots =
            |action: &ActionType| action.params.iter().map(|param| param.name.clone()).collect();
        let actions: FxHashMap<_, _> = game
            .actions
            .iter()
            .enumerate()
            .rev()
            .map(|(index, it)| (it.name.clone(), (index, slots(it))))
            .collect();
        let mut outcomes: FxHashMap<Id, Vec<Outcome>> = FxHashMap::default();
        for outcome in &library.outcomes {
            outcomes.entry(outcome.behavior).or_default().push(outcome.clone());
        }
        let channels = Vec::from_iter(BTreeSet::from_iter(
            game.actions.iter().filter_map(|it| it.channel.as_ref()),
        ));
        let (mut behaviors, mut by_goal) = (Vec::new(), vec![Vec::new(); game.goals.len()]);
        for mut behavior in library.edited_behaviors() {
            strongest::compare(game, &mut behavior);
            if let Some(goal) = goals.get(&behavior.goal) {
                by_goal[*goal].push(behaviors.len());
            }
            let steps = || behavior.steps.iter();
            let index_of = |id: &Id| steps().position(|step| step.id == *id);
            let callee = |step: &Step| match &step.task {
                Task::Action(name) => actions.get(name).map(|(index, _)| *index),
                Task::Goal(name) => goals.get(name).copied(),
                Task::Wait(_) => None,
            };
            let is_ongoing = |step: &Step| {
                step.task.goal().and(callee(step)).is_some_and(|goal| game.goals[goal].ongoing)
            };
            let action = |step: &Step| {
                game.actions.get(callee(step)?).filter(|_| step.task.goal().is_none())
            };
            let channel = |step: &Step| {
                let own = action(step)?.channel.as_ref()?;
                channels.iter().position(|channel| *channel == own)
            };
            let guards = |test: fn(&Expr) -> bool| {
                steps().map(|step| step.guard.iter().any(|it| it.contains(test))).collect()
            };
            behaviors.push(CompiledBehavior {
                entry: entry_condition(&behavior),
                after: steps()
                    .map(|step| step.after.iter().filter_map(index_of).collect())
                    .collect(),
                guard_needs_args: guards(|part| *part == Expr::Chosen),
                guard_is_random: guards(
                    |part| matches!(part, Expr::Pick(pick) if pick.rank == Rank::Random),
                ),
                ongoing: steps().map(is_ongoing).collect(),
                channels: steps().map(|step| channel(step).map_or(0, |index| index + 1)).collect(),
                continuous: steps()
                    .map(|step| action(step).is_some_and(ActionType::is_continuous))
                    .collect(),
                callees: steps().map(callee).collect(),
                outcomes: outcomes.remove(&behavior.id).unwrap_or_default(),
                patience: behavior
                    .patience
                    .filter(|_| steps().any(|step| !step.precedents.is_empty())),
                source: behavior,
            });
        }
        let of_game = game
            .goals
            .iter()
            .flat_map(|goal| &goal.success)
            .chain(game.derived.iter().map(|it| &it.value));
        let of_game = of_game.chain(game.actions.iter().flat_map(|action| &action.precondition));
        let mut called = Vec::new();
        for expr in
            behaviors.iter().flat_map(|behavior| behavior.source.expressions()).chain(of_game)
        {
            expr.walk(&mut |part| {
                called.extend(if let Expr::Call(function, _) = part {
                    Some(*function)
                } else {
                    None
                })
            });
        }
        let uses_velocity = called.iter().any(|function| function.reads_velocity());
        let uses_history =
            uses_velocity || called.iter().any(|it| matches!(it, Function::Since | Function::Ever));
        let uses_velocity = uses_velocity || game.controls.inertia > 0.0;
        let (has_controls, combinations) = (game.has_controls(), game.combinations());

        let has_pauses = behaviors
            .iter()
            .flat_map(|behavior| &behavior.source.steps)
            .any(|it| matches!(it.task, Task::Wait(_)));
        let has_patience = behaviors.iter().any(|behavior| behavior.patience.is_some());
        Self {
            source: library,
            behaviors,
            goals,
            actions,
            by_goal,
            uses_history,
            has_pauses,
            has_patience,
            has_controls,
            uses_velocity,
            combinations,
        }
    }

    #[inline]
    pub fn goal(&self, name: &Name) -> Option<&GoalType> {
        self.goals.get(name).map(|index| &self.source.game.goals[*index])
    }

    #[inline]
    pub fn action(&self, name: &Name) -> Option<&ActionType> {
        self.actions.get(name).map(|(index, _)| &self.source.game.actions[*index])
    }

    /// The indices of a goal's behaviors.
    pub fn behaviors_for(&self, goal: &Name) -> &[usize] {
        self.goals.get(goal).map_or(&[], |index| &self.by_goal[*index])
    }

    /// `None` if the game has no such action or goal.
    #[inline]
    pub fn callee(&self, behavior: &CompiledBehavior, step: usize) -> Option<Callee<'_>> {
        Some(match behavior.source.steps[step].task {
            Task::Action(_) => Callee::Action(&self.source.game.actions[behavior.callees[step]?]),
            Task::Goal(_) => Callee::Goal(&self.source.game.goals[behavior.callees[step]?]),
            Task::Wait(_) => Callee::Wait,
        })
    }

    /// Does what `Game::conform_goal` does, but finds the goal by its hash unless there is an error
    /// to report.
    pub fn conform_goal(&self, call: &Call) -> Result<Call, Error> {
        let conformed = self
            .goal(&call.name)
            .filter(|goal| goal.params.len() == call.args.len())
            .and_then(|goal| {
                let args = goal
                    .params
                    .iter()
                    .zip(&call.args)
                    .map(|(param, value)| param.kind.conform(value));
                Some(Call::new(&goal.name, args.collect::<Option<_>>()?))
            });
        conformed.map_or_else(|| self.source.game.conform_goal(call), Ok)
    }

    /// A call as the game is told it.
    pub fn action_for(&self, actor: &Name, call: &Call) -> Action {
        let slots =
            self.actions.get(&call.name).map(|(_, slots)| slots.clone()).unwrap_or_default();
        Action {
            actor: actor.clone(),
            name: call.name.clone(),
            args: Record::with_slots(slots, call.args.iter().cloned()),
        }
    }
}
