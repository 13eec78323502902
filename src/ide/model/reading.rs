use std::sync::Arc;

use crate::{
    exchange::export::graph::Graph,
    library::{Behavior, Id, Library, Step, script},
    project::Document,
    trace::ActionId,
};

/// A library in the forms in which it is read.
pub struct Reading {
    pub name: String,
    pub library: Arc<Library>,
    /// As they run.
    pub behaviors: Vec<Behavior>,
    pub lines: Vec<script::Line>,
    pub graph: Graph,
}

impl Reading {
    pub fn of(document: &Document<Library>) -> Self {
        let library = document.content.clone();
        let (behaviors, lines, graph) = (library.edited_behaviors(), script::lines(&library), Graph::of(&library));
        Self { name: document.name(), library, behaviors, lines, graph }
    }

    pub fn is_of(&self, document: &Document<Library>) -> bool {
        Arc::ptr_eq(&self.library, &document.content)
    }

    pub fn behavior(&self, id: Id) -> Option<&Behavior> {
        self.behaviors.iter().find(|behavior| behavior.id == id)
    }

    pub fn steps(&self) -> impl Iterator<Item = (&Behavior, &Step)> {
        self.behaviors.iter().flat_map(|behavior| behavior.steps.iter().map(move |step| (behavior, step)))
    }

    pub fn step(&self, id: Id) -> Option<(&Behavior, &Step)> {
        self.steps().find(|(_, step)| step.id == id)
    }

    /// The steps that an action of a trace taught, each with that moment's place among its sources.
    pub fn taught_by(&self, trace: &str, action: ActionId) -> impl Iterator<Item = (&Behavior, &Step, usize)> {
        self.steps().filter_map(move |(behavior, step)| {
            let source = step.sources.iter().position(|moment| moment.trace == trace && moment.action == action.0);
            source.map(|source| (behavior, step, source))
        })
    }
}

impl super::Model {
    pub(super) fn refresh_reading(&mut self) {
        let Self { project, selection, .. } = self;
        let library = selection.library.as_ref().and_then(|path| project.library(path));
        let library = library.or_else(|| project.libraries().next());
        selection.library = library.map(|library| library.path.clone());
        let kept = self.reading.take().filter(|reading| library.is_some_and(|library| reading.is_of(library)));
        if kept.is_none() {
            (selection.behavior, selection.step) = (None, None);
        }
        self.reading = kept.or_else(|| library.map(Reading::of));
    }
}
