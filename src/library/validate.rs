use super::{Behavior, Library, Performer, Step, Task};
use crate::game::{Error, Expr, Game, Name, limits};

impl Library {
    /// Everything that would keep this library from running.
    pub fn problems(&self) -> Vec<Error> {
        if let Err(error) = self.check_limits() {
            return vec![error];
        }
        let mut problems: Vec<Error> =
            self.game.problems().into_iter().map(|error| error.at("\"game\"")).collect();
        problems.extend(self.problems_in(&self.game));
        problems
    }

    /// Checks the size limits on the game and the learned behaviors. Edited behaviors are checked
    /// by `behavior_problems`.
    pub(crate) fn check_limits(&self) -> Result<(), Error> {
        self.game.check_limits().map_err(|error| error.at("\"game\""))?;
        limits::BEHAVIORS.check(self.behaviors.len())?;
        self.behaviors.iter().try_for_each(|behavior| {
            let location =
                |error: Error| error.at(format!("behavior {} ({})", behavior.goal, behavior.id));
            limits::STEPS.check(behavior.steps.len()).map_err(location)
        })
    }

    /// Everything in the behaviors that does not fit a game, such as a later version of their own.
    pub fn problems_in(&self, game: &Game) -> Vec<Error> {
        // For a game with no root goal, learning added one for the top behavior.
        let added = self
            .top
            .iter()
            .filter(|top| game.root_goal().is_none() && game.goal(&top.name).is_none());
        let added =
            added.filter_map(|top| self.game.goal(&top.name)).filter(|goal| goal.success.is_none());
        let game = &Game {
            goals: game.goals.iter().chain(added).cloned().collect(),
            ..game.with_controls_of(&self.game)
        };
        let mut problems: Vec<Error> = self
            .top
            .iter()
            .filter_map(|top| game.conform_goal(top).err())
            .map(|error| error.at("\"top\""))
            .collect();
        for behavior in self.edited_behaviors() {
            let location = format!("behavior {} ({})", behavior.goal, behavior.id);
            problems.extend(
                behavior_problems(&behavior, game).into_iter().map(|error| error.at(&location)),
            );
        }
        problems
    }
}

pub(super) fn behavior_problems(behavior: &Behavior, game: &Game) -> Vec<Error> {
    if game.goal(&behavior.goal).is_none() {
        return vec![Error::new(format!("{} has no goal called {}", game.name, behavior.goal))];
    }
    if let Err(error) = limits::STEPS.check(behavior.steps.len()) {
        return vec![error];
    }
    let aliases =
        behavior.steps.iter().flat_map(|step| &step.args).filter_map(|arg| arg.alias.clone());
    let names: Vec<Name> =
        behavior.names(game).into_iter().map(|param| param.name).chain(aliases).collect();
    let own = [&behavior.precondition, &behavior.alive, &behavior.suits].into_iter().flatten();
    let mut problems: Vec<Error> =
        own.flat_map(|expr| unknown_name_problems(expr, &names)).map(Error::new).collect();
    for (index, step) in behavior.steps.iter().enumerate() {
        let causes = step_problems(behavior, step, &names, game);
        problems.extend(
            causes.into_iter().map(|cause| Error::new(cause).at(format!("step {}", index + 1))),
        );
    }
    if behavior.patience.is_some_and(|time| !(time.is_finite() && time >= 0.0)) {
        problems.push(Error::new("its patience is not a time of 0 or more"));
    }
    if petgraph::algo::is_cyclic_directed(&behavior.order()) {
        problems.push(Error::new("its steps wait for one another in a circle"));
    }
    problems
}

fn step_problems(behavior: &Behavior, step: &Step, names: &[Name], game: &Game) -> Vec<String> {
    let mut causes = Vec::new();
    let name = step.task.name();
    match step.task.params(game) {
        None if step.task.goal().is_some() => {
            causes.push(format!("{} has no goal called {name}", game.name))
        }
        None => causes.push(format!("{} has no action called {name}", game.name)),
        Some(params) if params.len() != step.args.len() => {
            causes.push(format!(
                "{name} takes {} arguments, and is given {}",
                params.len(),
                step.args.len()
            ));
        }
        Some(_) => {}
    }
    if step.by == Performer::Team && matches!(step.task, Task::Action(_)) {
        causes.push(format!(
            "{name} is an action, which needs an actor and cannot be given to the team"
        ));
    }
    if step.chance.is_some_and(|chance| !(0.0..=1.0).contains(&chance)) {
        causes.push("its chance is not between 0 and 1".into());
    }
    causes.extend(group_problem(step).into_iter().chain(range_problem(step)).map(String::from));
    if behavior.steps.iter().filter(|other| other.id == step.id).count() > 1 {
        causes.push(format!("another step has the id {} too", step.id));
    }
    let missing = step.after.iter().filter(|id| behavior.step(**id).is_none());
    causes.extend(
        missing.map(|id| format!("it comes after {id}, which is no step of this behavior")),
    );
    causes.extend(step.expressions().flat_map(|expr| unknown_name_problems(expr, names)));
    causes
}

pub(super) fn group_problem(step: &Step) -> Option<&'static str> {
    match step.group? {
        0 | 1 => Some("a group has at least 2 actors"),
        _ if !step.repeats() => {
            Some("only a standing rule can start in groups; begin it with \"repeat\"")
        }
        _ if step.by == Performer::Team => {
            Some("a rule that is given to the team has no actors of its own to group")
        }
        _ => None,
    }
}

pub(super) fn range_problem(step: &Step) -> Option<&'static str> {
    let longest = step.longest?;
    let Task::Wait(shortest) = step.task else {
        return Some("only a pause can have a longest time");
    };
    let is_sound = longest.is_finite() && (0.0..=longest).contains(&shortest);
    (!is_sound).then_some("a pause goes from a shorter time to a longer one, as in Wait(20 to 60)")
}

fn unknown_name_problems(expr: &Expr, names: &[Name]) -> impl Iterator<Item = String> {
    let unknown = expr.unknown_names(names).into_iter();
    unknown.map(move |name| format!("\"{expr}\" speaks of {name}, which is not a parameter"))
}
