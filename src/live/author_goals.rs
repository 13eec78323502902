//! The goals that the author's own actions serve: those that they declare, and those that were live
//! when they took an actor over.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    game::{Action, Call, Context, Expr, Game, Name, State, Value},
    library::{Behavior, Library, Step, Task},
    planner::{Actors, Branch, BranchKind, BranchStatus, Planner},
};

#[derive(Clone, Default)]
pub struct AuthorGoals {
    /// Oldest, and so outermost, first.
    pub declared: Vec<DeclaredGoal>,
    /// For each actor that was taken over, the goals of its last action.
    inherited: BTreeMap<Name, Vec<Call>>,
}

/// A goal that the author's actions serve until it is met or ended.
#[derive(Clone, Debug, PartialEq)]
pub struct DeclaredGoal {
    pub goal: Call,
    /// With none, it holds for all.
    pub actors: Vec<Name>,
}

impl AuthorGoals {
    /// Ends the declared goals that are met.
    pub fn follow(&mut self, game: &Game, state: &State) {
        self.declared
            .retain(|declared| !is_over(game, state, &declared.goal, declared.actors.first()));
    }

    /// Takes an actor from the planner, and notes what it was pursuing.
    pub fn take_over(&mut self, planner: &mut Planner, actor: &Name) {
        if !self.inherited.contains_key(actor) {
            self.inherited.insert(
                actor.clone(),
                planner.why(actor).into_iter().map(|reason| reason.goal).collect(),
            );
            planner.take_over(actor);
        }
    }

    /// Outermost first. What the author declares comes beneath the library's top goal, in place of
    /// its others.
    pub fn goals_of(
        &mut self,
        action: &Action,
        planner: Option<&Planner>,
        state: &State,
    ) -> Vec<Call> {
        let holds = |declared: &&DeclaredGoal| {
            declared.actors.is_empty() || declared.actors.contains(&action.actor)
        };
        let declared: Vec<Call> =
            self.declared.iter().filter(holds).map(|it| it.goal.clone()).collect();
        let Some(planner) = planner else { return declared };
        let chain = self.inherited.entry(action.actor.clone()).or_default();
        if chain.is_empty() {
            chain.extend(top_goal(planner, &action.actor));
        }
        if !declared.is_empty() {
            return chain
                .first()
                .filter(|top| !declared.contains(top))
                .cloned()
                .into_iter()
                .chain(declared)
                .collect();
        }
        let game = &planner.library().game;
        let over =
            chain.iter().skip(1).position(|goal| is_over(game, state, goal, Some(&action.actor)));
        chain.truncate(over.map_or(chain.len(), |index| index + 1));
        GoalMatcher::new(planner.library(), action).fit(chain, planner);
        chain.clone()
    }
}

pub fn is_over(game: &Game, state: &State, goal: &Call, actor: Option<&Name>) -> bool {
    let context =
        Context { actor: actor.and_then(|id| state.entity(id)), ..Context::new(game, state) };
    game.goal(&goal.name).is_some_and(|known| !known.ongoing) && context.is_met(goal) == Some(true)
}

/// The goal of an actor's agent.
pub fn top_goal(planner: &Planner, actor: &Name) -> Option<Call> {
    let lists = |agent: &&str| matches!(planner.actors(agent), Some(Actors::These(ids)) if ids.contains(actor));
    let agents = || planner.agents().map(|(agent, _)| agent);
    let root =
        agents().find(lists).or(agents().next()).and_then(|agent| planner.goal(agent).cloned());
    root.or_else(|| planner.library().top.clone())
}

/// Finds where an action of the author's belongs among a library's goals.
struct GoalMatcher<'a> {
    game: &'a Game,
    behaviors: Vec<Behavior>,
    name: &'a Name,
    args: Vec<Value>,
}

impl<'a> GoalMatcher<'a> {
    fn new(library: &'a Library, action: &'a Action) -> Self {
        let args = library.game.conform_action(action).map(|call| call.args).unwrap_or_default();
        Self {
            game: &library.game,
            behaviors: library.edited_behaviors(),
            name: &action.name,
            args,
        }
    }

    /// An action that the library never takes is a step that the live goals lack. Any other leaves
    /// the goals that have no use for it, and goes to the one that has.
    fn fit(&self, chain: &mut Vec<Call>, planner: &Planner) {
        if !self
            .behaviors
            .iter()
            .flat_map(|behavior| &behavior.steps)
            .any(|step| self.is_like(step))
        {
            return;
        }
        let kept =
            chain.iter().rposition(|goal| self.leads_to_it(&goal.name, &mut BTreeSet::new()));
        chain.truncate(kept.unwrap_or(0) + 1);
        let (is_top, Some(last)) = (chain.len() == 1, chain.last_mut()) else { return };
        if let Some(step) = self.steps(&last.name).find(|step| self.is_like(step)) {
            if !is_top {
                self.bind(last, step);
            }
        } else if let Some(path) = self.live_path(planner).filter(|path| path.starts_with(chain)) {
            *chain = path;
        } else {
            let subgoal = chain.last().and_then(|last| self.subgoal(&last.name));
            chain.extend(subgoal);
        }
    }

    fn steps<'b>(&'b self, goal: &Name) -> impl Iterator<Item = &'b Step> + use<'b, 'a> {
        let goal = goal.clone();
        self.behaviors
            .iter()
            .filter(move |behavior| behavior.goal == goal)
            .flat_map(|behavior| &behavior.steps)
    }

    /// `Train("Worker")` is not like `Train("Light")`.
    fn is_like(&self, step: &Step) -> bool {
        let differs = |description: &Expr, value| matches!(description, Expr::Const(text @ Value::Text(_)) if text != value);
        matches!(&step.task, Task::Action(name) if name == self.name)
            && !step
                .args
                .iter()
                .zip(&self.args)
                .any(|(arg, value)| differs(&arg.description, value))
    }

    fn leads_to_it(&self, goal: &Name, seen: &mut BTreeSet<Name>) -> bool {
        seen.insert(goal.clone())
            && self.steps(goal).any(|step| {
                self.is_like(step) || step.task.goal().is_some_and(|it| self.leads_to_it(it, seen))
            })
    }

    /// Where the step passes on a parameter of its goal, the goal is about what the author chose.
    fn bind(&self, goal: &mut Call, step: &Step) {
        let params = self.game.goal(&goal.name).map_or(&[][..], |known| &known.params);
        for (param, slot) in params.iter().zip(&mut goal.args) {
            let passed = step
                .args
                .iter()
                .position(|arg| matches!(&arg.description, Expr::Name(it) if *it == param.name));
            if let Some(value) = passed.and_then(|index| self.args.get(index)) {
                *slot = value.clone();
            }
        }
    }

    /// A subgoal that takes this action, and whose arguments all follow from it.
    fn subgoal(&self, goal: &Name) -> Option<Call> {
        self.steps(goal).find_map(|calling| {
            let name = calling.task.goal()?;
            let constant = |description: &Expr| {
                if let Expr::Const(value) = description { value.clone() } else { Value::Null }
            };
            let mut subgoal = Call::new(
                name,
                calling.args.iter().map(|arg| constant(&arg.description)).collect(),
            );
            self.bind(&mut subgoal, self.steps(name).find(|step| self.is_like(step))?);
            self.game.conform_goal(&subgoal).ok()
        })
    }

    /// The way down to a live goal of the whole team that takes this action.
    fn live_path(&self, planner: &Planner) -> Option<Vec<Call>> {
        planner.agents().find_map(|(agent, _)| self.path_within(&planner.tree(agent)?))
    }

    fn path_within(&self, branch: &Branch) -> Option<Vec<Call>> {
        let below = || branch.children.iter().find_map(|child| self.path_within(child));
        match branch.kind {
            BranchKind::Goal
                if branch.status == BranchStatus::Running && branch.actor.is_none() =>
            {
                let goal: Call = branch.label.parse().ok()?;
                let takes_it = self.steps(&goal.name).any(|step| self.is_like(step));
                let rest = if takes_it { Vec::new() } else { below()? };
                Some([self.game.conform_goal(&goal).ok()?].into_iter().chain(rest).collect())
            }
            BranchKind::Rule => below(),
            _ => None,
        }
    }
}
