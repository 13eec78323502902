//! The Drama workspace: the plot graph and the map, the measures of leverage, and the drama played on the stage.

mod canvas;
mod charts;
mod edit;
mod fields;
mod files;
mod forms;
mod graph;
mod inspector;
mod leverage;
mod map;
mod measuring;
mod play;
mod staging;
mod state;
mod weights;

use egui::{Key, Ui};
use lucide_icons::Icon;
pub use state::State;

use self::{
    files::Files,
    measuring::Measure,
    play::Play,
    state::{Open, Page, Show},
};
use super::{
    command::{Binding, Desk},
    model::{Model, Workspace},
    parts::Part,
    picture::Camera,
    view::View,
    widgets,
};
use crate::drama::Subject;

pub const PART: Part = Part {
    bindings,
    refresh: state::refresh,
    advance: |app, seconds| {
        measuring::keep_preview(app);
        play::advance(app, seconds);
    },
    files: files::list,
    take_in: files::take_in,
    show: files::show,
    ..Part::NONE
};

fn bindings(model: &Model) -> Vec<Binding> {
    if model.workspace != Workspace::Drama {
        return Vec::new();
    }
    let open = model.drama.open.as_ref();
    let runs = open.is_some_and(|open| open.drama.is_some());
    let mut all = vec![
        Binding::new("New drama", Files::New),
        Binding::new("Add the sample dungeons", Files::Samples),
        Binding::new("Measure the leverage", Measure::Run).when(runs),
        Binding::new("Export the measures", Measure::AskWhere)
            .when(model.drama.measured().is_some()),
        Binding::new("Play the drama on the stage", Play::Start).when(runs),
    ];
    if let Some(file) = open.and_then(|open| open.file.as_ref().ok()) {
        let (removal, edits) = (edit::remove(file, model.drama.subject), model.drama.page.edits());
        all.push(Binding::new("Add a plot point", edit::add_point(file, model.drama.subject)));
        all.extend(removal.map(|removal| {
            Binding::new("Remove the selection", removal).key(Key::Delete).when(edits)
        }));
    }
    all
}

#[derive(Default)]
pub struct DramaView {
    leverage: leverage::LeverageView,
    camera: Camera,
}

impl View for DramaView {
    fn centre(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        let (Desk { model, out, .. }, state) = (desk, &desk.model.drama);
        let Some(open) = &state.open else {
            let advice = "A drama lists the plot points of a story, what a manager may do about them, and what makes \
                          a story good.";
            return widgets::canvas(ui, |ui| {
                widgets::empty(ui, Icon::Drama, "No drama yet", advice, |ui| {
                    out.on(
                        widgets::primary(ui, Icon::Castle, "Add the sample dungeons"),
                        Files::Samples,
                    );
                    out.on(
                        widgets::button(ui, Icon::Plus, "Start a drama of your own"),
                        Files::New,
                    );
                });
            });
        };
        widgets::toolbar(ui, "drama", |ui| {
            for page in Page::ALL {
                let (icon, label) = page.label();
                out.on(widgets::tab(ui, icon, label, page == state.page), Show::Page(page));
            }
            widgets::ends(ui, |_| {}, |ui| tools(ui, desk, open));
        });
        widgets::canvas(ui, |ui| match (&open.file, state.page) {
            (Err(error), _) => {
                let advice = format!(
                    "{}. Mend the file, and it is read again.",
                    error.clone().in_file(model.project.shorten(&open.path))
                );
                widgets::empty(ui, Icon::FileX, "This drama cannot be read", &advice, |_| {});
            }
            (Ok(file), Page::Plot) => graph::show(ui, desk, open, file),
            (Ok(file), Page::Map) => map::show(ui, desk, open, file),
            (Ok(_), _) if open.drama.is_none() => {
                widgets::empty(
                    ui,
                    Icon::TriangleAlert,
                    "The drama has errors",
                    "Mend them, and it can run.",
                    |ui| {
                        out.on(
                            widgets::primary(ui, Icon::Workflow, "Show the errors"),
                            Show::Page(Page::Plot),
                        );
                    },
                );
            }
            (Ok(_), Page::Leverage) => self.leverage.show(ui, desk),
            (Ok(_), Page::Play) => play::show(ui, desk, &mut self.camera),
        });
    }

    fn inspector(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        let state = &desk.model.drama;
        match (
            state.open.as_ref().and_then(|open| Some((open, open.file.as_ref().ok()?))),
            state.page,
        ) {
            (None, _) => widgets::section(ui, "Drama", |ui| {
                widgets::note(ui, "Open a drama to see its details here.")
            }),
            (Some(_), Page::Leverage) => self.leverage.inspect(ui, desk),
            (Some((_, file)), Page::Play) => play::inspect(ui, desk, file),
            (Some((open, file)), _) => inspector::show(ui, desk, open, file),
        }
    }
}

/// From the right.
fn tools(ui: &mut Ui, Desk { model, out, .. }: Desk<'_>, open: &Open) {
    let (state, Ok(file)) = (&model.drama, &open.file) else { return };
    match state.page {
        Page::Plot if widgets::button(ui, Icon::Plus, "Add a plot point").clicked() => {
            out.send(edit::add_point(file, state.subject));
        }
        Page::Map if widgets::button(ui, Icon::Plus, "Add a room").clicked() => {
            out.send(edit::add_room(file, state.subject));
        }
        Page::Leverage if state.measured().is_some() => {
            out.on(widgets::button(ui, Icon::Download, "Export the measures"), Measure::AskWhere);
        }
        _ => {}
    }
    if state.page.edits() && state.subject != Subject::Whole {
        out.on(
            widgets::button(ui, Icon::SlidersHorizontal, "Weights"),
            Show::Subject(Subject::Whole),
        );
    }
}
