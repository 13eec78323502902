//! What differs between two versions of a library, sentence by sentence.

use super::Glossary;
use crate::library::{Behavior, Library, Step};

/// A step that was added, removed or changed.
#[derive(Clone, Debug, PartialEq)]
pub struct StepChange {
    /// The heading of its behavior.
    pub heading: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// Steps are paired by their sentences, and then by their goal and task. One that has only moved
/// is not listed.
pub fn changes(before: &Library, after: &Library) -> Vec<StepChange> {
    // One glossary for both, so that only the behaviors can differ.
    let glossary = Glossary::of(after);
    let (old, new) = (before.edited_behaviors(), after.edited_behaviors());
    let (mut old, mut new) = (worded(&glossary, &old), worded(&glossary, &new));
    new.retain(|(behavior, _, sentence)| {
        let same = old.iter().position(|it| it.0.goal == behavior.goal && it.2 == *sentence);
        same.map(|index| old.remove(index)).is_none()
    });
    let heading = |behavior: &Behavior| glossary.heading(behavior).to_string();
    let mut changes = Vec::new();
    for (behavior, step, sentence) in new {
        let was = old.iter().position(|it| it.0.goal == behavior.goal && it.1.task == step.task);
        let before = was.map(|index| old.remove(index).2);
        changes.push(StepChange { heading: heading(behavior), before, after: Some(sentence) });
    }
    for (behavior, _, sentence) in old {
        changes.push(StepChange {
            heading: heading(behavior),
            before: Some(sentence),
            after: None,
        });
    }
    changes
}

fn worded<'a>(glossary: &Glossary, all: &'a [Behavior]) -> Vec<(&'a Behavior, &'a Step, String)> {
    let steps = all.iter().flat_map(|behavior| behavior.steps.iter().map(move |it| (behavior, it)));
    steps
        .map(|(behavior, step)| (behavior, step, glossary.step(behavior, step).to_string()))
        .collect()
}
