use std::{collections::HashMap, sync::Arc};

use crate::{
    game::{Expr, Name, expr::Function},
    library::{Behavior, Id, Library, Outcome, Task},
};

/// A library arranged for running: edits applied, and everything that a decision needs one look-up away.
#[derive(Debug)]
pub(super) struct Playbook {
    pub library: Arc<Library>,
    pub plays: Vec<Play>,
    by_goal: HashMap<Name, Vec<usize>>,
    /// Some condition asks how long ago something happened, and so can change while the state does not.
    pub uses_history: bool,
}

#[derive(Debug)]
pub(super) struct Play {
    pub behavior: Behavior,
    /// For each step, the places of those that it follows.
    pub after: Vec<Vec<usize>>,
    /// For each step, whether its guard speaks of its arguments, and so has to wait for them.
    pub guards_choice: Vec<bool>,
    /// For each step, whether it calls a goal that never finishes, and so holds nothing up.
    pub ongoing: Vec<bool>,
    pub outcomes: Vec<Outcome>,
}

impl Playbook {
    pub fn new(library: Arc<Library>) -> Self {
        let mut outcomes: HashMap<Id, Vec<Outcome>> = HashMap::new();
        library.outcomes.iter().for_each(|outcome| outcomes.entry(outcome.behavior).or_default().push(outcome.clone()));
        let mut by_goal: HashMap<Name, Vec<usize>> = HashMap::new();
        let mut plays = Vec::new();
        for behavior in library.edited_behaviors() {
            by_goal.entry(behavior.goal.clone()).or_default().push(plays.len());
            let steps = || behavior.steps.iter();
            let place = |id: &Id| steps().position(|step| step.id == *id);
            let is_ongoing =
                |task: &Task| task.goal().and_then(|goal| library.game.goal(goal)).is_some_and(|goal| goal.ongoing);
            plays.push(Play {
                after: steps().map(|step| step.after.iter().filter_map(place).collect()).collect(),
                guards_choice: steps()
                    .map(|step| step.guard.iter().any(|it| it.contains(|part| *part == Expr::Chosen)))
                    .collect(),
                ongoing: steps().map(|step| is_ongoing(&step.task)).collect(),
                outcomes: outcomes.remove(&behavior.id).unwrap_or_default(),
                behavior,
            });
        }
        let game = &library.game;
        let of_game = game.goals.iter().flat_map(|goal| &goal.success).chain(game.derived.iter().map(|it| &it.value));
        let of_game = of_game.chain(game.actions.iter().flat_map(|action| &action.precondition));
        let mut expressions = plays.iter().flat_map(|play| play.behavior.expressions()).chain(of_game);
        let uses_history = expressions
            .any(|expr| expr.contains(|part| matches!(part, Expr::Call(Function::Since | Function::Ever, _))));
        drop(expressions);
        Self { library, plays, by_goal, uses_history }
    }

    /// The places of a goal's behaviors.
    pub fn ways_to(&self, goal: &Name) -> &[usize] {
        self.by_goal.get(goal).map_or(&[], Vec::as_slice)
    }
}
