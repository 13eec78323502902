//! Acts as sentences.

use super::{
    ActId, Story,
    pddl::{ObjectId, Variable, plain_name},
};
use crate::game::{capitalised, did_you_mean};

/// Replaces each `{parameter}` in a template with what `name` returns for the parameter's index.
pub fn fill(
    template: &str,
    params: &[Variable],
    name: impl Fn(usize) -> String,
) -> Result<String, String> {
    let names: Vec<String> = params.iter().map(Variable::plain_name).collect();
    let (mut sentence, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once('{') {
        let (inside, after) =
            after.split_once('}').ok_or("a { in this template is never closed")?;
        let wanted = plain_name(inside);
        let unknown = || {
            format!(
                "there is no parameter {inside}; {}",
                did_you_mean(inside, names.iter().map(|it| &**it))
            )
        };
        sentence += before;
        sentence += &name(names.iter().position(|name| *name == wanted).ok_or_else(unknown)?);
        rest = after;
    }
    Ok(sentence + rest)
}

fn spaced(name: &str) -> String {
    name.replace(['-', '_'], " ")
}

impl Story {
    pub fn name(&self, object: ObjectId) -> String {
        self.names
            .get(&object)
            .cloned()
            .unwrap_or_else(|| spaced(&self.task.pddl.objects[object as usize].name))
    }

    /// From the action's template. Without one it is a plain list, as in "Bob: go (start,
    /// drawbridge)."
    pub fn sentence(&self, id: ActId) -> String {
        capitalised(&self.clause(id))
    }

    /// The sentence with the case that its first word has of itself.
    pub fn clause(&self, id: ActId) -> String {
        let (act, template) = (self.task.act(id), self.rules_of(id).template.as_ref());
        let action = &self.task.pddl.actions[act.action];
        let filled = template
            .and_then(|template| fill(template, &action.params, |at| self.name(act.args[at])).ok());
        filled.unwrap_or_else(|| {
            let mut objects = act.args.to_vec();
            if let Some(actor) = act.actor() {
                let at = objects.iter().position(|it| *it == actor);
                objects.drain(at.map_or(0..0, |at| at..at + 1));
                objects.insert(0, actor);
            }
            let names: Vec<_> = objects.into_iter().map(|it| self.name(it)).collect();
            let verb = spaced(&action.name);
            match &names[..] {
                [] => format!("{verb}."),
                [actor] => format!("{actor}: {verb}."),
                [actor, others @ ..] => format!("{actor}: {verb} ({}).", others.join(", ")),
            }
        })
    }
}
