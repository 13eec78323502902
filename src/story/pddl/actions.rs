//! Reads an `:action` section.

use super::{Action, Formula, names::PddlReader, tree::Node};
use crate::{game::limits, story::Diagnostic};

impl PddlReader {
    pub fn action(&mut self, section: &Node) -> Result<(), Diagnostic> {
        let unnamed = || section.head_span().error("an action needs a name");
        let first = section.rest().first().ok_or_else(unnamed)?;
        let name = first.word().filter(|name| !name.starts_with([':', '?'])).ok_or_else(unnamed)?;
        if let Some(stray) =
            section.items.get(2).filter(|it| !it.word().is_some_and(|word| word.starts_with(':')))
        {
            return Err(stray.span.error(":parameters, :precondition or :effect is expected here"));
        } else if self.pddl.actions.len() == limits::PDDL_ACTIONS.max {
            return Err(first.span.error(limits::PDDL_ACTIONS.cause()));
        }
        let (mut params, mut conditions, mut effects) = (Vec::new(), Vec::new(), Vec::new());
        let mut fields = section.fields();
        fields.sort_by_key(|(key, _)| {
            (key.word() != Some(":parameters"), key.word() != Some(":vars"))
        });
        for (key, values) in fields {
            let word = key.word().unwrap_or_default();
            if let ":preconditions" | ":effects" = word {
                self.warn(key.span, format!("{word} is read as {}", word.trim_end_matches('s')));
            }
            if let Some(second) = values.get(1).filter(|it| it.word().is_none()) {
                self.warn(
                    second.span,
                    format!("{word} of {name} has several parts; they are read as one"),
                );
            }
            match word {
                // A step names the objects of its local variables too, so that it has one meaning.
                ":parameters" | ":vars" => {
                    for value in values {
                        params.extend(self.variables(value.list("a list of parameters")?)?);
                    }
                }
                ":precondition" | ":preconditions" => {
                    conditions.extend(self.formulas(values, true)?)
                }
                ":effect" | ":effects" => effects.extend(self.effects(values)?),
                ":agents" | ":actors" | ":consent" => {}
                _ => {
                    let known = "an action has :parameters, :precondition and :effect";
                    return Err(key.span.error(format!("{word} is not supported; {known}")));
                }
            }
        }
        let agents = self.agents(section);
        if let Some(earlier) = self.pddl.action(name) {
            self.warn(
                first.span,
                format!("there are two actions called {name}; the earlier one is left out"),
            );
            self.pddl.actions.remove(earlier);
        }
        let precondition = Formula::All(conditions);
        self.pddl.actions.push(Action {
            name: name.into(),
            params,
            precondition,
            effects,
            agents,
            span: first.span,
        });
        Ok(())
    }
}
