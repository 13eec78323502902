//! Finds what is wrong with a game's definition.

use super::{Error, Game, Name, did_you_mean};

impl Game {
    /// Everything that is wrong with this definition.
    pub fn problems(&self) -> Vec<Error> {
        if let Err(error) = self.check_limits() {
            return vec![error];
        }
        let mut problems = Vec::new();
        if self.name.trim().is_empty() {
            problems.push(Error::new("the game needs a name").at("\"name\""));
        }
        let actions = self.actions.iter().map(|action| {
            let conditions =
                action.precondition.iter().chain(action.cost.as_ref().map(|cost| &cost.amount));
            ("action", &action.name, &action.params, conditions.collect::<Vec<_>>())
        });
        let goals = self.goals.iter().map(|goal| {
            (
                "goal",
                &goal.name,
                &goal.params,
                goal.success.iter().chain(&goal.precondition).collect(),
            )
        });
        let mut seen = Vec::new();
        for (what, name, params, conditions) in actions.chain(goals) {
            let mut report =
                |cause: String| problems.push(Error::new(cause).at(format!("{what} {name}")));
            if name.is_empty() || name.trim() != name.as_str() || name.contains(['(', ')']) {
                report(
                    "a name cannot be empty, hold a bracket, or start or end with a space".into(),
                );
            }
            if seen.contains(&(what, name)) {
                report(format!("there are two {what}s of this name"));
            }
            seen.push((what, name));
            let names: Vec<Name> = params.iter().map(|param| param.name.clone()).collect();
            for (index, param) in
                names.iter().enumerate().filter(|(index, param)| names[..*index].contains(param))
            {
                report(format!("parameter {} repeats the name {param}", index + 1));
            }
            for condition in conditions {
                for unknown in condition.unknown_names(&names) {
                    let hint =
                        did_you_mean(&unknown, names.iter().map(Name::as_str).chain(["actor"]));
                    report(format!(
                        "\"{condition}\" speaks of {unknown}, which is not a parameter; {hint}"
                    ));
                }
            }
        }
        if let Some(Err(error)) = self.root.as_ref().map(|root| self.conform_goal(root)) {
            problems.push(error.at("\"root\""));
        }
        if self.fog.as_ref().is_some_and(|fog| fog.linger < 0.0) {
            problems.push(Error::new("\"linger\" is a time, and cannot be below 0").at("\"fog\""));
        }
        problems.extend(self.control_problems());
        problems
    }
}
