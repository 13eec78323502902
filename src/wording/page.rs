//! A whole library as sentences.

use super::{Glossary, Sentence, english::listed};
use crate::{
    game::{Expr, Name, capitalised, count},
    library::{Behavior, ExpressionSlot, Id, Library, Named, NamedKind, Question, Step},
};

/// One behavior in words.
#[derive(Clone)]
pub struct Paragraph {
    pub behavior: Id,
    pub goal: Name,
    pub heading: Sentence,
    /// Where it came from, and when it is over.
    pub remark: String,
    pub steps: Vec<StepLine>,
}

#[derive(Clone)]
pub struct StepLine {
    pub step: Id,
    /// `None` for a standing rule that no step refers to.
    pub number: Option<usize>,
    pub sentence: Sentence,
}

impl Glossary {
    pub fn paragraph(&self, behavior: &Behavior) -> Paragraph {
        let (numbers_all, mut numbered) = (!behavior.is_in_sequence(), 0);
        let line = |step: &Step| {
            let has_number = numbers_all || (!step.repeats() && behavior.steps.len() > 1);
            numbered += usize::from(has_number);
            let number = has_number.then_some(numbered);
            StepLine { step: step.id, number, sentence: self.step(behavior, step) }
        };
        let origin = match behavior.demonstrations {
            0 => "written by hand".into(),
            shown => format!("from {}", count(shown, "demonstration")),
        };
        Paragraph {
            behavior: behavior.id,
            goal: behavior.goal.clone(),
            heading: self.heading(behavior),
            remark: format!("{}, {origin}", behavior.goal),
            steps: behavior.steps.iter().map(line).collect(),
        }
    }

    /// A question's two readings: the one in use, and the other.
    pub fn readings(&self, behavior: &Behavior, question: &Question) -> [String; 2] {
        let step = behavior.step(question.step);
        let slot = step.map_or(ExpressionSlot::Guard, |step| question.slot(step));
        [&question.taken, &question.other].map(|expr| match slot {
            ExpressionSlot::Guard if question.asks_whether_ever() && *expr == question.other => {
                "never".into()
            }
            ExpressionSlot::Guard => format!("when {}", self.slot(behavior, step, slot, expr)),
            _ => self.slot(behavior, step, slot, expr),
        })
    }

    pub fn question(&self, behavior: &Behavior, question: &Question) -> String {
        format!("Or {}?", self.readings(behavior, question)[1])
    }

    /// The lines above the behaviors: the keys, and what each of the author's names means.
    pub fn preamble(&self) -> Vec<String> {
        let keys = self.game.actions.iter().filter(|action| action.is_key());
        let keys: Vec<String> = keys.map(|key| key.name.to_string()).collect();
        let keys = (!keys.is_empty()).then(|| {
            format!(
                "It is played with {}. The script says what each key does.",
                listed(&keys, "and")
            )
        });
        let meaning =
            |it: &Named| format!("“{}” means: {}.", capitalised(&it.name), self.meaning(it));
        keys.into_iter().chain(self.names.iter().map(meaning)).collect()
    }

    /// What a name stands for, in terms of no other name.
    pub fn meaning(&self, named: &Named) -> String {
        let wording = self.wording().without_names();
        match (named.kind, &named.meaning) {
            (NamedKind::Condition, meaning) => wording.condition(meaning),
            (NamedKind::Group, Expr::Pick(pick)) => {
                wording.group(&pick.kind, pick.filter.as_ref()).one("any")
            }
            (_, meaning) => wording.value(meaning),
        }
    }
}

/// The library as `show --plain` prints it.
pub fn plain_text(library: &Library) -> String {
    let (glossary, mut blocks) = (Glossary::of(library), Vec::new());
    blocks.extend(
        Some(glossary.preamble()).filter(|it| !it.is_empty()).map(|it| it.join("\n") + "\n"),
    );
    let behaviors = library.edited_behaviors();
    for behavior in &behaviors {
        let Paragraph { heading, remark, steps, .. } = glossary.paragraph(behavior);
        let mut block = format!("{heading}  ({remark})\n");
        for StepLine { step, number, sentence } in &steps {
            let mark = number.map_or("-".into(), |number| format!("{number}."));
            block += &format!("  {mark} {sentence}\n");
            for question in behavior.questions.iter().filter(|it| it.step == *step) {
                block += &format!("      {}\n", glossary.question(behavior, question));
            }
        }
        if steps.is_empty() {
            block += "  Do nothing.\n";
        }
        blocks.push(block);
    }
    if behaviors.is_empty() {
        blocks.push("This library has no behaviors, and does nothing.\n".into());
    }
    blocks.join("\n")
}
