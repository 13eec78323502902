//! Choosing what to learn from.

use std::{collections::BTreeSet, path::PathBuf};

use egui::Ui;
use lucide_icons::Icon;

use super::{Buttons, Form};
use crate::{
    game::{Error, Name},
    ide::{learning, model::Model, widgets},
    project::{
        files::{self, LIBRARY_ENDING},
        folder::{self, BEHAVIORS},
    },
    trace::Trace,
};

pub struct LearnForm {
    traces: Vec<Candidate>,
    suggest: bool,
    name: String,
    /// The project's libraries, one of which may be learned again.
    libraries: Vec<PathBuf>,
    folder: PathBuf,
}

struct Candidate {
    path: PathBuf,
    chosen: bool,
    actions: usize,
    annotated: usize,
}

impl LearnForm {
    /// If the selected library was learned from the selected trace, offers to learn it again.
    /// Otherwise it offers a new library, from that trace and from those that no library has been
    /// learned from.
    pub fn new(model: &Model) -> Result<Self, Error> {
        let selected =
            model.trace().ok_or_else(|| Error::new("there is no trace to learn from yet"))?;
        let teaches =
            |trace: String| model.annotation.relearning.sources.contains(&Name::from(trace));
        let again = model.library_index.as_ref().filter(|_| teaches(selected.name()));
        let cases = model.project.libraries().flat_map(|library| &library.content.cases);
        let taught: BTreeSet<&str> = cases.map(|case| case.start.trace.as_str()).collect();
        let is_new = |trace: &Trace| {
            !taught.contains(trace.name.as_str()) && trace.header.correction.is_none()
        };
        let traces = model.project.traces().map(|trace| Candidate {
            path: trace.path.clone(),
            chosen: trace.path == selected.path
                || if again.is_some() { teaches(trace.name()) } else { is_new(&trace.content) },
            actions: trace.content.actions().count(),
            annotated: trace
                .content
                .actions()
                .filter(|(_, shown)| shown.goals().next().is_some())
                .count(),
        });
        let traces: Vec<_> = traces.collect();
        Ok(Self {
            suggest: again.is_some_and(|index| index.library.suggested)
                || traces.iter().any(|trace| trace.chosen && trace.annotated == 0),
            traces,
            name: again.map_or_else(|| selected.name(), |index| index.name.clone()),
            libraries: model.project.libraries().map(|library| library.path.clone()).collect(),
            folder: model.project.folder().join(BEHAVIORS),
        })
    }
}

impl Form for LearnForm {
    fn title(&self) -> String {
        "Learn behaviors".into()
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        widgets::note(ui, "From these traces. With several, it can tell what matters from chance.");
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for Candidate { path, chosen, actions, annotated } in &mut self.traces {
                let remark =
                    format!("{annotated} of {} annotated", widgets::count(*actions, "action"));
                widgets::line(
                    ui,
                    |ui| ui.checkbox(chosen, files::stem(path)),
                    |ui| widgets::aside(ui, remark),
                );
            }
        });
        ui.separator();
        ui.checkbox(&mut self.suggest, "Suggest goals for actions that have none");
        let chosen: Vec<_> = self.traces.iter().filter(|trace| trace.chosen).collect();
        let idle: usize = chosen.iter().map(|trace| trace.actions - trace.annotated).sum();
        if idle > 0 && !self.suggest {
            widgets::warning(
                ui,
                &format!("{} without a goal will teach nothing.", widgets::count(idle, "action")),
            );
        }
        widgets::field(ui, "Library", |ui, width| {
            widgets::text_field(ui, "Library name", &mut self.name, "", width)
        });
        let earlier = self.libraries.iter().find(|path| {
            [self.name.trim(), &folder::file_name(&self.name)].contains(&&*files::stem(path))
        });
        let library = earlier.cloned().unwrap_or_else(|| {
            folder::free_path(&self.folder, &self.name, LIBRARY_ENDING, |_| false)
        });
        let name = files::stem(&library);
        widgets::note(
            ui,
            match earlier {
                Some(_) => {
                    format!("{name} is learned again. Undo brings the old one back.")
                }
                None => format!("This makes {BEHAVIORS}/{name}{LIBRARY_ENDING}"),
            },
        );
        let traces: Vec<_> = chosen.iter().map(|trace| trace.path.clone()).collect();
        let ready = !traces.is_empty() && !self.name.trim().is_empty();
        Buttons::confirm(
            Icon::GraduationCap,
            "Learn",
            ready.then_some(learning::Learn { traces, suggest: self.suggest, library }),
        )
    }
}
