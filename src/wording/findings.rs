//! The report on a library in words, where its own text quotes the script.

use super::{Glossary, labelled_call, values::constant};
use crate::{
    game::{Call, Param, ParamType, Value, capitalised},
    library::{Behavior, Divergence, Finding, Library, Step, Task, script},
};

impl Glossary {
    /// `behaviors` are those that run.
    pub fn finding(&self, library: &Library, behaviors: &[Behavior], finding: &Finding) -> String {
        let mut divergences = library.report.traces.iter().filter_map(|it| it.divergence.as_ref());
        let divergence = divergences.find(|it| Some(&it.moment) == finding.moment.as_ref());
        let text = match divergence {
            Some(divergence) => divergence.text(|call| self.order(divergence, call)),
            None => capitalised(&finding.text),
        };
        // A step that was edited since is quoted as it was learned.
        let steps = behaviors
            .iter()
            .chain(&library.behaviors)
            .filter_map(|behavior| Some((behavior, behavior.step(finding.step?)?)));
        steps.fold(text, |text, (behavior, step)| self.without_script(&text, behavior, step))
    }

    fn order(&self, divergence: &Divergence, call: &Call) -> String {
        let label = |param: &Param, value: &Value| match value.as_text() {
            Some(id) if param.kind == ParamType::Entity => {
                divergence.label(id).unwrap_or_else(|| id.to_string())
            }
            Some(word) if !word.contains(' ') => word.to_string(),
            _ => constant(value),
        };
        let words = labelled_call(&self.game, &Task::Action(call.name.clone()), &call.args, &label);
        format!("“{}”", words.unwrap_or_else(|| call.to_string()))
    }

    /// Words the step, wherever a text has it as script.
    fn without_script(&self, text: &str, behavior: &Behavior, step: &Step) -> String {
        let sentence = self.step(behavior, step).to_string();
        let quotations = [
            (script::statement(step), sentence.trim_end_matches('.').to_owned()),
            (script::call(step), self.deed(behavior, step)),
        ];
        quotations.iter().fold(text.into(), |text, (code, words)| {
            text.replace(&format!("`{code}`"), &format!("“{words}”"))
        })
    }
}
