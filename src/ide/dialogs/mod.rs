//! Forms that take the whole window's attention. Each ends in one command, and stays until that has
//! worked.

pub mod condition;
mod controls;
mod export;
pub mod goal;
mod history;
mod import;
mod keys;
mod learn;
mod manual;
mod manual_pictures;
mod new_project;
pub mod path_field;
mod path_form;
mod rename;

use std::path::PathBuf;

use egui::{
    Align2, Context, Frame, Id, Key, Modal, Role, ScrollArea, Ui, output::OutputEvent, vec2,
};
use lucide_icons::Icon;

use super::{
    command::{Binding, Command, DialogKind, Outbox},
    model::{Model, error_text},
    theme::{GAP, Tokens},
    widgets,
};
use crate::game::Error;

/// The distance from the top of the window to a dialog.
const TOP: f32 = 48.0;

pub trait Form {
    fn title(&self) -> String;

    fn width(&self) -> f32 {
        480.0
    }

    /// Lays out the fields, and says what the buttons do as they now stand.
    fn fields(&mut self, ui: &mut Ui) -> Buttons;

    /// Takes a file that was dropped on the window.
    fn take_dropped(&mut self, _: PathBuf) {}
}

#[derive(Default)]
pub struct Buttons {
    /// Its icon and label, and its command once the form is complete.
    pub confirm: Option<(Icon, &'static str, Option<Command>)>,
    pub delete: Option<Command>,
}

impl Buttons {
    pub fn confirm(icon: Icon, label: &'static str, command: Option<impl Into<Command>>) -> Self {
        Self { confirm: Some((icon, label, command.map(Into::into))), delete: None }
    }
}

pub struct Dialog {
    form: Box<dyn Form>,
    submitted: bool,
    /// The job that its command started.
    pub job: Option<u64>,
    refusal: Option<Error>,
}

pub fn about(
    topic: DialogKind,
    model: Option<&Model>,
    bindings: impl FnOnce() -> Vec<Binding>,
) -> Result<Box<dyn Form>, Error> {
    let open = || model.ok_or_else(|| Error::new("no project is open"));
    Ok(match topic {
        DialogKind::NewProject => Box::new(new_project::NewProject::new()),
        DialogKind::OpenProject => Box::new(path_form::PathForm::project(model)),
        DialogKind::OpenMap => Box::new(path_form::PathForm::map(open()?)),
        DialogKind::SavePicture => Box::new(path_form::PathForm::picture(open()?)),
        DialogKind::Import(replay) => Box::new(import::ImportReplayForm::new(open()?, replay)?),
        DialogKind::Export => Box::new(export::ExportLibraryForm::new(open()?)?),
        DialogKind::Learn => Box::new(learn::LearnForm::new(open()?)?),
        DialogKind::Goal(name) => Box::new(goal::GoalForm::new(open()?, name)),
        DialogKind::Controls => Box::new(controls::ControlsForm::new(open()?)),
        DialogKind::Keys => Box::new(keys::KeysForm(bindings())),
        DialogKind::Manual => Box::new(manual::ManualForm::new()),
        DialogKind::Rename(path) => Box::new(rename::RenameForm::new(path)),
        DialogKind::History => Box::new(history::HistoryForm::new(&open()?.project)),
    })
}

impl Dialog {
    pub fn new(form: Box<dyn Form>) -> Self {
        Self { form, submitted: false, job: None, refusal: None }
    }

    pub fn is_submitted(&self) -> bool {
        self.submitted
    }

    #[must_use]
    pub fn waiting_for(self, job: u64) -> Self {
        Self { job: Some(job), ..self }
    }

    /// Shows that its command has failed, and lets the author try again.
    pub fn refuse(&mut self, error: Error) {
        (self.submitted, self.job, self.refusal) = (false, None, Some(error));
    }

    pub fn take_dropped(&mut self, path: PathBuf) {
        self.refusal = None;
        self.form.take_dropped(path);
    }

    /// Shows it, and says whether it is to stay open.
    pub fn show(&mut self, ctx: &Context, model: Option<&Model>, out: &Outbox) -> bool {
        let (title, tokens) = (self.form.title(), Tokens::of_theme(ctx.theme()));
        let frame = Frame::window(&ctx.global_style()).inner_margin(20);
        let id = Id::unique(("dialog", &title));
        // It grows downward only, so that adding a row does not move the controls above it.
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, TOP));
        let modal = Modal::new(id).area(area).frame(frame);
        let in_menu = ctx.any_popup_open();
        let shown = modal.backdrop_color(tokens.scrim).show(ctx, |ui| {
            ui.set_width(self.form.width());
            ui.spacing_mut().item_spacing.y = GAP;
            ui.label(egui::RichText::new(title).heading().color(tokens.strong));
            ui.add_space(GAP / 2.0);
            let tallest = ctx.content_rect().height() - 200.0;
            let earlier_events = ctx.output(|output| output.events.len());
            let scroll = ScrollArea::vertical()
                .max_height(tallest)
                .min_scrolled_height(tallest)
                .auto_shrink([false, true]);
            let buttons = scroll
                .show(ui, |ui| ui.add_enabled_ui(!self.submitted, |ui| self.form.fields(ui)).inner)
                .inner;
            if ctx.output(|output| output.events.iter().skip(earlier_events).any(changes_form)) {
                self.refusal = None;
            }
            if let Some(error) = &self.refusal {
                widgets::failure(ui, &error_text(model, error));
            }
            ui.add_space(GAP);
            self.buttons(ui, buttons, out, !in_menu)
        });
        // A stray click beside a half-filled form does not throw it away.
        shown.inner && (in_menu || !ctx.input(|input| input.key_pressed(Key::Escape)))
    }

    fn buttons(
        &mut self,
        ui: &mut Ui,
        Buttons { confirm, delete }: Buttons,
        out: &Outbox,
        takes_enter: bool,
    ) -> bool {
        let (mut stays, mut deleted, mut confirmed) = (true, None, None);
        let busy = self.submitted;
        let leading = |ui: &mut Ui| {
            deleted = delete.filter(|_| widgets::button(ui, Icon::Trash, "Delete").clicked());
            if busy {
                ui.spinner();
            }
        };
        widgets::line(ui, leading, |ui| {
            let closing = if confirm.is_some() { "Cancel" } else { "Close" };
            if let Some((icon, label, command)) = confirm {
                let button = ui
                    .add_enabled_ui(command.is_some() && !busy, |ui| {
                        widgets::primary(ui, icon, label)
                    })
                    .inner;
                let entered = takes_enter
                    && ui.memory(|memory| memory.focused().is_none())
                    && ui.input(|it| it.key_pressed(Key::Enter));
                confirmed = command.filter(|_| !busy && (button.clicked() || entered));
            }
            stays = !ui.button(closing).clicked();
        });
        if let Some(command) = confirmed.or(deleted) {
            (self.submitted, self.refusal) = (true, None);
            out.send(command);
        }
        stays
    }
}

/// Whether the author has changed a field, so that an error about its last contents is out of date.
fn changes_form(event: &OutputEvent) -> bool {
    match event {
        OutputEvent::ValueChanged(_) => true,
        // A click into a text field or on a menu's button only prepares a change.
        OutputEvent::Clicked(info) => {
            info.current_text_value.is_none() && info.role != Role::ComboBox
        }
        _ => false,
    }
}
