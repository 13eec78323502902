//! The Drama workspace: the plot graph and the map, the measures of leverage, and the drama played
//! on the stage.

mod canvas;
mod charts;

mod endings;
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

use std::path::Path;

use egui::{Key, Ui};
use lucide_icons::Icon;

use self::{
    files::DramaFileCommand,
    measuring::MeasureCommand,
    play::DramaPlayback,
    state::{DramaPage, DramaState, Navigate, OpenDrama},
};
use crate::{
    drama::Subject,
    editing::drama as rules,
    ide::{
        command::{Binding, Command},
        context::{CommandContext, ViewContext},
        model::Model,
        picture::Camera,
        widgets,
        workspace::{Event, Workspace, WorkspaceId, WorkspaceTab},
    },
    load::drama::DRAMA_ENDING,
    project::folder,
};

const ID: WorkspaceId = WorkspaceId::new("Drama");

pub(super) fn create() -> Box<dyn Workspace> {
    Box::<DramaWorkspace>::default()
}

#[derive(Default)]
struct DramaWorkspace {
    /// What commands change, and views only read.
    state: DramaState,
    view: DramaView,
}

impl Workspace for DramaWorkspace {
    fn tab(&self) -> WorkspaceTab {
        WorkspaceTab::new(ID, Icon::Drama)
    }

    fn centre(&mut self, ui: &mut Ui, cx: ViewContext<'_>) {
        self.view.centre(ui, cx.with_state(&self.state));
    }

    fn inspector(&mut self, ui: &mut Ui, cx: ViewContext<'_>) {
        self.view.inspector(ui, cx.with_state(&self.state));
    }

    fn bindings(&self, model: &Model) -> Vec<Binding> {
        bindings(&self.state, model)
    }

    fn refresh(&mut self, model: &Model) {
        state::refresh(&mut self.state, model);
    }

    fn advance(&mut self, cx: &mut CommandContext<'_>, seconds: f32) {
        measuring::keep_preview(&mut self.state, cx);
        play::advance(&mut self.state, cx.model, seconds);
    }

    fn on_event(&mut self, event: &Event, _: &mut Model) {
        if let Event::FileRenamed { old, new } = event
            && let Some(open) = self.state.open.as_mut().filter(|open| open.path == *old)
        {
            open.path.clone_from(new);
        }
    }

    fn list_files(&self, ui: &mut Ui, cx: ViewContext<'_>) {
        files::list(ui, cx.with_state(&self.state));
    }

    fn open_file(&self, path: &Path) -> Option<Command> {
        folder::has_ending(path, DRAMA_ENDING).then(|| Navigate::Drama(path.into()).into())
    }

    fn import_file(&self, path: &Path, _: &Model) -> Option<Command> {
        folder::has_ending(path, DRAMA_ENDING).then(|| DramaFileCommand::Copy(path.into()).into())
    }
}

fn bindings(state: &DramaState, model: &Model) -> Vec<Binding> {
    if model.workspace != ID {
        return Vec::new();
    }
    let open = state.open.as_ref();
    let runs = open.is_some_and(|open| open.drama.is_some());
    let mut all = vec![
        Binding::new("New drama", DramaFileCommand::New),
        Binding::new("Add the sample dungeons", DramaFileCommand::Samples),
        Binding::new("Measure the leverage", MeasureCommand::Run).when(runs),
        Binding::new("Export the measures", MeasureCommand::AskWhere)
            .when(state.measured().is_some()),
        Binding::new("Play the drama on the stage", DramaPlayback::Start).when(runs),
    ];
    if let Some(file) = open.and_then(|open| open.file.as_ref().ok()) {
        let (removal, edits) = (rules::remove(file, state.subject), state.page.edits());
        all.push(Binding::new("Add a plot point", rules::add_point(file, state.subject)));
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

impl DramaView {
    fn centre(&mut self, ui: &mut Ui, cx: ViewContext<'_, DramaState>) {
        let ViewContext { model, state, out, .. } = cx;
        let Some(open) = &state.open else {
            let advice = "A drama lists the plot points of a story, what a manager may do about them, and what makes \
                          a story good.";
            return widgets::canvas(ui, |ui| {
                widgets::empty(ui, Icon::Drama, "No drama yet", advice, |ui| {
                    out.on(
                        widgets::primary(ui, Icon::Castle, "Add the sample dungeons"),
                        DramaFileCommand::Samples,
                    );
                    out.on(
                        widgets::button(ui, Icon::Plus, "Start a drama of your own"),
                        DramaFileCommand::New,
                    );
                });
            });
        };
        widgets::toolbar(ui, "drama", |ui| {
            for page in DramaPage::ALL {
                let (icon, label) = page.label();
                out.on(
                    widgets::tab(ui, icon, label, page == state.page),
                    Navigate::DramaPage(page),
                );
            }
            widgets::ends(ui, |_| {}, |ui| tools(ui, cx, open));
        });
        widgets::canvas(ui, |ui| match (&open.file, state.page) {
            (Err(error), _) => {
                let advice = format!(
                    "{}. Mend the file, and it is read again.",
                    error.clone().in_file(model.project.shorten(&open.path))
                );
                widgets::empty(ui, Icon::FileX, "This drama cannot be read", &advice, |_| {});
            }
            (Ok(file), DramaPage::Plot) => graph::show(ui, cx, open, file),
            (Ok(file), DramaPage::Map) => map::show(ui, cx, open, file),
            (Ok(_), _) if open.drama.is_none() => {
                widgets::empty(
                    ui,
                    Icon::TriangleAlert,
                    "The drama has errors",
                    "Mend them, and it can run.",
                    |ui| {
                        out.on(
                            widgets::primary(ui, Icon::Workflow, "Show the errors"),
                            Navigate::DramaPage(DramaPage::Plot),
                        );
                    },
                );
            }
            (Ok(_), DramaPage::Leverage) => self.leverage.show(ui, cx),
            (Ok(_), DramaPage::Play) => play::show(ui, cx, &mut self.camera),
        });
    }

    fn inspector(&mut self, ui: &mut Ui, cx: ViewContext<'_, DramaState>) {
        let state = cx.state;
        match (
            state.open.as_ref().and_then(|open| Some((open, open.file.as_ref().ok()?))),
            state.page,
        ) {
            (None, _) => widgets::section(ui, "Drama", |ui| {
                widgets::note(ui, "Open a drama to see its details here.")
            }),
            (Some(_), DramaPage::Leverage) => self.leverage.inspect(ui, cx),
            (Some((_, file)), DramaPage::Play) => play::inspect(ui, cx, file),
            (Some((open, file)), _) => inspector::show(ui, cx, open, file),
        }
    }
}

/// The toolbar's buttons, laid out from the right.
fn tools(
    ui: &mut Ui,
    cx @ ViewContext { state, out, .. }: ViewContext<'_, DramaState>,
    open: &OpenDrama,
) {
    let Ok(file) = &open.file else { return };
    // Beside the menu of the scene's events, there is room only for icons.
    let is_crowded = state.page == DramaPage::Plot && state.staged.is_some();
    let button = if is_crowded { widgets::tool } else { widgets::button };
    match state.page {
        DramaPage::Plot if button(ui, Icon::Plus, "Add a plot point").clicked() => {
            out.send(rules::add_point(file, state.subject));
        }
        DramaPage::Map if widgets::button(ui, Icon::Plus, "Add a room").clicked() => {
            out.send(rules::add_room(file, state.subject));
        }
        DramaPage::Leverage if state.measured().is_some() => {
            out.on(
                widgets::button(ui, Icon::Download, "Export the measures"),
                MeasureCommand::AskWhere,
            );
        }
        _ => {}
    }
    if state.page == DramaPage::Plot {
        staging::event_menu(ui, cx, file, None, 184.0);
    }
    if state.page.edits() && state.subject != Subject::Whole {
        out.on(button(ui, Icon::SlidersHorizontal, "Weights"), Navigate::Subject(Subject::Whole));
    }
}
