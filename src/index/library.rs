//! The index of one library: its behaviors as they run, its script and its warnings.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, OnceLock},
};

use crate::{
    library::{Behavior, Edit, Findings, Id, Library, Revision, Step, Warning, script},
    project::Document,
    trace::ActionId,
    wording::{Glossary, Paragraph},
};

/// What the views show of a library, computed once for each version of it.
pub struct LibraryIndex {
    pub name: String,
    pub library: Arc<Library>,
    /// With the author's edits applied.
    pub behaviors: Vec<Behavior>,
    pub lines: Vec<script::Line>,
    pub warnings: Vec<Warning>,
    pub findings: Findings,
    /// The edits that could not be applied: each one's index, and the reason.
    pub stray: Vec<(usize, String)>,
    /// The cases of each behavior. They are found on first use, since a long trace has a great
    /// many.
    cases: BTreeMap<Id, OnceLock<Vec<usize>>>,
    glossary: Glossary,
    paragraphs: OnceLock<Vec<Paragraph>>,
}

impl LibraryIndex {
    pub fn of(document: &Document<Library>) -> Self {
        let library = document.content.clone();
        let (Revision { behaviors, unapplied: stray }, lines) =
            (library.revision(), script::lines(&library));
        let cases = behaviors.iter().map(|behavior| (behavior.id, OnceLock::new())).collect();
        let (warnings, findings) = (library.warnings(), library.findings());
        let (glossary, paragraphs) = (Glossary::of(&library), OnceLock::new());
        Self {
            name: document.name(),
            glossary,
            paragraphs,
            warnings,
            findings,
            library,
            behaviors,
            lines,
            stray,
            cases,
        }
    }

    /// The indices in the library of the cases of a behavior's goal that no other behavior has,
    /// switched off or not.
    pub fn cases_of(&self, behavior: &Behavior) -> &[usize] {
        let find = || {
            let others =
                self.library.behaviors_for(&behavior.goal).filter(|other| other.id != behavior.id);
            let theirs: BTreeSet<_> = others.flat_map(|other| &other.cases).collect();
            let cases = self.library.cases.iter().enumerate();
            cases
                .filter(|(_, it)| it.goal.name == behavior.goal && !theirs.contains(&it.id))
                .map(|(index, _)| index)
                .collect()
        };
        self.cases.get(&behavior.id).map_or(&[], |cases| cases.get_or_init(find))
    }

    pub fn glossary(&self) -> &Glossary {
        &self.glossary
    }

    /// In the words of the sentences.
    pub fn describe_edit(&self, edit: &Edit) -> String {
        self.library.describe_edit_in(edit, &self.glossary)
    }

    /// One for each of the behaviors.
    pub fn paragraphs(&self) -> &[Paragraph] {
        self.paragraphs
            .get_or_init(|| self.behaviors.iter().map(|it| self.glossary.paragraph(it)).collect())
    }

    pub fn is_of(&self, document: &Document<Library>) -> bool {
        Arc::ptr_eq(&self.library, &document.content)
    }

    pub fn behavior(&self, id: Id) -> Option<&Behavior> {
        self.behaviors.iter().find(|behavior| behavior.id == id)
    }

    /// Whether the edited library has this behavior, and that has this step.
    pub fn has(&self, behavior: Id, step: Option<Id>) -> bool {
        self.behavior(behavior)
            .is_some_and(|behavior| step.is_none_or(|step| behavior.step(step).is_some()))
    }

    /// The warnings on a step, or with `None` on the behavior's heading.
    pub fn warnings_on(&self, behavior: Id, step: Option<Id>) -> impl Iterator<Item = &Warning> {
        self.warnings
            .iter()
            .filter(move |warning| (warning.behavior, warning.step) == (Some(behavior), step))
    }

    pub fn steps(&self) -> impl Iterator<Item = (&Behavior, &Step)> {
        self.behaviors
            .iter()
            .flat_map(|behavior| behavior.steps.iter().map(move |step| (behavior, step)))
    }

    pub fn step(&self, id: Id) -> Option<(&Behavior, &Step)> {
        self.steps().find(|(_, step)| step.id == id)
    }

    /// The steps that an action of a trace taught, each with the action's index among its sources.
    pub fn taught_by(
        &self,
        trace: &str,
        action: ActionId,
    ) -> impl Iterator<Item = (&Behavior, &Step, usize)> {
        self.steps().filter_map(move |(behavior, step)| {
            let source = step
                .sources
                .iter()
                .position(|moment| moment.trace == trace && moment.action == action.0);
            source.map(|source| (behavior, step, source))
        })
    }
}
