//! A step or a heading as a sentence, whose parts say what they stand for.

use std::fmt;

use super::{
    Glossary, Wording,
    english::{VerbForm, inflected, listed},
};
use crate::{
    game::{Expr, Name, capitalised, expr::is_unprintable},
    library::{Behavior, ExpressionSlot, Performer, Step, Task, script},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub text: String,
    pub kind: PartKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PartKind {
    /// Words that only join the others.
    Plain,
    /// The verb of the action or the goal.
    Task,
    Slot(ExpressionSlot),
    /// One of the settings for how a step runs, such as its chance or its group.
    Setting,
}

impl Part {
    pub(super) fn new(text: impl Into<String>, kind: PartKind) -> Self {
        Self { text: text.into(), kind }
    }

    pub(super) fn plain(text: impl Into<String>) -> Self {
        Self::new(text, PartKind::Plain)
    }
}

/// Its parts hold all of its text, with the spaces and the punctuation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentence {
    pub parts: Vec<Part>,
}

impl Sentence {
    fn push(&mut self, text: impl Into<String>, kind: PartKind) {
        // A line break in a name or a spoken line would break the layout.
        let text = text.into().replace(is_unprintable, " ");
        if self.parts.is_empty() {
            return self.parts.push(Part::new(capitalised(&text), kind));
        }
        if !text.starts_with([',', '.', ':']) {
            self.parts.push(Part::plain(" "));
        }
        self.parts.push(Part::new(text, kind));
    }

    fn plain(&mut self, text: &str) {
        self.push(text, PartKind::Plain);
    }

    fn slot(&mut self, text: String, slot: ExpressionSlot) {
        self.push(text, PartKind::Slot(slot));
    }

    /// Adds a setting, after a comma.
    fn ending(&mut self, text: &str) {
        self.plain(",");
        self.push(text, PartKind::Setting);
    }
}

impl fmt::Display for Sentence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parts.iter().try_for_each(|part| f.write_str(&part.text))
    }
}

impl Glossary {
    /// As "greet someone".
    pub fn goal(&self, goal: &Name) -> String {
        joined(&self.wording().call(&Task::Goal(goal.clone()), None, VerbForm::Plain))
    }

    /// As "To greet someone:".
    pub fn heading(&self, behavior: &Behavior) -> Sentence {
        let (wording, mut sentence) = (self.within(behavior, None), Sentence::default());
        sentence.plain("to");
        sentence.push(self.goal(&behavior.goal), PartKind::Task);
        if !behavior.name.is_empty() {
            sentence.plain(&format!("({})", behavior.name));
        }
        let conditions = [
            (", above all if", ExpressionSlot::Suits),
            (", only if", ExpressionSlot::Precondition),
            (", for as long as", ExpressionSlot::Alive),
        ];
        for (opening, slot) in conditions {
            if let Some(condition) = slot.expr(behavior, None) {
                sentence.plain(opening);
                sentence.slot(wording.condition(condition), slot);
            }
        }
        sentence.plain(":");
        sentence
    }

    pub fn step(&self, behavior: &Behavior, step: &Step) -> Sentence {
        let (wording, mut sentence) = (self.within(behavior, Some(step)), Sentence::default());
        opening(&mut sentence, behavior, step);
        // A guard about the actor or the target reads better once those have been named.
        let is_late = |guard: &&Expr| {
            // "The nearest" is measured from the actor too, but does not say so.
            let words = wording.condition(guard);
            let names =
                |part: Expr, name: &str| guard.contains(|it| *it == part) && words.contains(name);
            let names_actor = step.by != Performer::Anyone && names(Expr::Actor, &wording.actor);
            names_actor || names(Expr::Chosen, &wording.chosen)
        };
        let late_guard = step.guard.as_ref().filter(is_late);
        let guard_word = match step {
            _ if step.stops() => "while",
            _ if step.repeats() => "whenever",
            _ if step.waits => "once",
            _ => "if",
        };
        if let Some(guard) = step.guard.as_ref().filter(|_| late_guard.is_none()) {
            sentence.plain(guard_word);
            sentence.slot(wording.condition(guard), ExpressionSlot::Guard);
            sentence.plain(",");
        } else if step.repeats() && !matches!(step.by, Performer::Kinds(_)) {
            sentence.push("again and again", PartKind::Setting);
            sentence.plain(",");
        }
        let form = match step.by {
            Performer::Anyone => VerbForm::Plain,
            _ => {
                sentence.slot(wording.performer(&step.by, step.repeats()), ExpressionSlot::Actor);
                VerbForm::ThirdPerson
            }
        };
        if step.is_tentative() {
            sentence.push(inflected("try to", form), PartKind::Setting);
        }
        for part in wording.task(step, if step.is_tentative() { VerbForm::Plain } else { form }) {
            sentence.push(part.text, part.kind);
        }
        if let Some(guard) = late_guard {
            sentence.plain(&format!(", {}", guard_word.replace("whenever", "if")));
            sentence.slot(wording.about_subject(step, guard), ExpressionSlot::Guard);
        }
        if let Some(purpose) = &step.unless {
            sentence.plain(", unless");
            sentence.slot(wording.about_subject(step, purpose), ExpressionSlot::Unless);
        }
        endings(&mut sentence, step);
        sentence
    }

    /// What a step does, without who or when: "attack the nearest enemy".
    pub fn deed(&self, behavior: &Behavior, step: &Step) -> String {
        joined(&self.within(behavior, Some(step)).task(step, VerbForm::Plain))
    }

    /// What an expression would read as in one part of a step or a heading.
    pub fn slot(
        &self,
        behavior: &Behavior,
        step: Option<&Step>,
        slot: ExpressionSlot,
        expr: &Expr,
    ) -> String {
        let wording = self.within(behavior, step);
        match (slot, step) {
            (ExpressionSlot::Description(index), Some(step)) => {
                wording.argument(&step.task, index, expr)
            }
            (ExpressionSlot::Actor, _) => wording.value(expr),
            _ => wording.condition(expr),
        }
    }
}

pub(super) fn joined(parts: &[Part]) -> String {
    parts.iter().map(|part| part.text.as_str()).collect::<Vec<_>>().join(" ")
}

/// What a step follows, where the order is not simply from top to bottom.
fn opening(sentence: &mut Sentence, behavior: &Behavior, step: &Step) {
    let followed = (1..).zip(&behavior.steps).filter(|(_, other)| step.after.contains(&other.id));
    let numbers: Vec<String> = followed.map(|(number, _): (usize, _)| number.to_string()).collect();
    if !numbers.is_empty() && !behavior.is_in_sequence() {
        let noun = if numbers.len() == 1 { "step" } else { "steps" };
        sentence.push(format!("after {noun} {}", listed(&numbers, "and")), PartKind::Setting);
        sentence.plain(",");
    }
    let chance = step.chance.map(|chance| format!("{}% of the time", script::percent(chance)));
    for words in step.otherwise.then(|| "otherwise".to_owned()).into_iter().chain(chance) {
        sentence.push(words, PartKind::Setting);
        sentence.plain(",");
    }
}

fn endings(sentence: &mut Sentence, step: &Step) {
    if let Some(size) = step.group {
        sentence.ending(&format!("once {size} are ready to start together"));
    }
    let endings = [
        (step.interrupt, "dropping less urgent work"),
        (step.retarget, "switching to a better target if one appears"),
        (step.yields(), "giving way once the reason has passed"),
        (step.stops() && step.waits && step.guard.is_some(), "waiting until that is so"),
    ];
    for (_, words) in endings.into_iter().filter(|(applies, _)| *applies) {
        sentence.ending(words);
    }
    let ends_in_quoted_stop =
        |part: &Part| [".”", "!”", "?”"].iter().any(|it| part.text.ends_with(it));
    if !sentence.parts.last().is_some_and(ends_in_quoted_stop) {
        sentence.plain(".");
    }
}

impl Wording<'_> {
    pub fn performer(&self, by: &Performer, repeats: bool) -> String {
        match by {
            Performer::Anyone => "anyone".into(),
            Performer::Team => "the team".into(),
            Performer::Described(actor) => self.value(actor),
            Performer::Kinds(kinds) if kinds.is_empty() => "nobody".into(),
            Performer::Kinds(kinds) => {
                let nouns: Vec<String> = kinds.iter().map(|kind| self.actor_noun(kind)).collect();
                format!("{} {}", if repeats { "each" } else { "one" }, listed(&nouns, "or"))
            }
        }
    }

    fn task(&self, step: &Step, form: VerbForm) -> Vec<Part> {
        if let Task::Wait(shortest) = step.task {
            let longest = step.longest.map(|it| format!(" to {it}")).unwrap_or_default();
            return vec![
                Part::new(inflected("wait", form), PartKind::Task),
                Part::new(format!("for {shortest}{longest}"), PartKind::Setting),
            ];
        }
        let args: Vec<&Expr> = step.args.iter().map(|arg| &arg.description).collect();
        let mut parts = self.call(&step.task, Some(&args), form);
        for (index, arg) in step.args.iter().enumerate() {
            let Some(alias) = &arg.alias else { continue };
            let own = PartKind::Slot(ExpressionSlot::Description(index));
            let after = parts.iter().position(|it| it.kind == own).map_or(parts.len(), |at| at + 1);
            parts.insert(after, Part::plain(format!("(“{}” from here on)", self.reference(alias))));
        }
        parts
    }

    /// A condition that follows its sentence's subject, which can then be "it".
    fn about_subject(&self, step: &Step, condition: &Expr) -> String {
        let clause = self.condition(condition);
        match clause.strip_prefix(&self.actor).filter(|_| step.by != Performer::Anyone) {
            Some(rest) if rest.starts_with(' ') => format!("it{rest}"),
            Some(rest) => format!("it{}", rest.trim_start_matches('\'')),
            None => clause,
        }
    }
}
