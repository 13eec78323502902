//! One frame: take in what has finished, lay out the panels, and carry out what they asked for.

use std::{path::PathBuf, sync::Arc};

use egui::{CentralPanel, Context, Panel, Ui};

use super::{
    command::{self, Command, Desk, Outbox},
    dialogs::Dialog,
    dispatch::Finished,
    model::Model,
    parts::PARTS,
    picture::Gallery,
    shell,
    theme::{self, Tokens},
    view::Views,
    widgets,
};
use crate::{
    game::Error,
    project::{Jobs, Waker},
};

pub struct App {
    pub(super) ctx: Context,
    /// `None` until a project is open.
    pub(super) model: Option<Model>,
    pub(super) views: Views,
    pub(super) gallery: Gallery,
    pub(super) jobs: Jobs<Finished>,
    pub(super) waker: Waker,
    pub(super) dialog: Option<Dialog>,
    /// What happened last, for the status bar.
    pub(super) status: String,
    /// Those that the author has not dismissed, oldest first.
    pub(super) errors: Vec<Error>,
    /// The author has been told that closing would lose work.
    warned_of_loss: bool,
}

impl App {
    /// The project opens in the background.
    pub fn new(ctx: &Context, project: PathBuf) -> Self {
        theme::install(ctx);
        let repainted = ctx.clone();
        let waker: Waker = Arc::new(move || repainted.request_repaint());
        let mut app = Self {
            ctx: ctx.clone(),
            model: None,
            views: Views::default(),
            gallery: Gallery::new(ctx.clone()),
            jobs: Jobs::new(waker.clone()),
            waker,
            dialog: None,
            status: String::new(),
            errors: Vec::new(),
            warned_of_loss: false,
        };
        app.dispatch(Command::OpenProject(project));
        app
    }

    /// Whether a job, a save or a picture is still to come.
    pub fn is_busy(&self) -> bool {
        let saving = self.model.as_ref().is_some_and(|model| model.project.is_saving());
        saving || !self.jobs.running().is_empty() || !self.gallery.is_complete()
    }

    fn lay_out(&mut self, ui: &mut Ui, out: &Outbox) {
        let has_keys = self.dialog.is_none() && !ui.ctx().text_edit_focused() && !ui.ctx().any_popup_open();
        if has_keys {
            command::read_keys(ui.ctx(), self.model.as_ref(), out);
        }
        shell::top_bar(ui, self.model.as_ref(), out);
        shell::status_bar(ui, self.model.as_ref(), self.jobs.running(), &self.status, out);
        match &self.model {
            Some(model) => {
                self.views.show(ui, Desk { model, gallery: &self.gallery, out, jobs: self.jobs.running(), has_keys })
            }
            None => shell::welcome(ui, !self.jobs.running().is_empty(), out),
        }
        shell::errors(ui, self.model.as_ref(), &self.errors, out);
        for path in ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().into()).collect::<Vec<_>>())
        {
            match &mut self.dialog {
                Some(dialog) => dialog.take_dropped(path),
                None => out.send(Command::TakeIn(path)),
            }
        }
        if let Some(closed) = self.dialog.take_if(|dialog| !dialog.show(ui.ctx(), self.model.as_ref(), out)) {
            closed.job.into_iter().for_each(|job| self.jobs.cancel(job));
            ui.ctx().request_repaint();
        }
    }

    /// Holds the window open once, if closing it would lose work that could not be saved.
    fn guard_closing(&mut self) {
        let unsaved = self.model.as_ref().is_some_and(|model| model.project.has_unsaved_work());
        if self.ctx.input(|input| input.viewport().close_requested()) && unsaved && !self.warned_of_loss {
            self.warned_of_loss = true;
            self.ctx.send_viewport_cmd(egui::ViewportCommand::CancelClose);
            self.report(Error::new("some changes could not be saved; save again, or close once more to lose them"));
        }
    }
}

impl Views {
    fn show(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        let workspace = desk.model.workspace;
        let (frame, room) = (Tokens::of(ui).panel_frame(0), ui.available_size());
        let files = Panel::left(widgets::sized_id(ui, "files"))
            .frame(frame)
            .default_size((room.x * 0.165).min(250.0))
            .size_range(180.0..=(room.x * 0.2).max(180.0));
        files.show(ui, |ui| shell::files(ui, desk));
        let inspector = Panel::right(widgets::sized_id(ui, "inspector"))
            .frame(frame)
            .default_size((room.x * 0.222).min(340.0))
            .size_range(264.0..=(room.x * 0.28).max(264.0));
        inspector.show(ui, |ui| widgets::scrolled(ui, "inspector", |ui| self.of(workspace).inspector(ui, desk)));
        // A game needs the room more than its timeline does.
        let share = if desk.model.workspace.shows_trace() { 0.27 } else { 0.17 };
        let timeline = Panel::bottom((widgets::sized_id(ui, "timeline"), desk.model.workspace.shows_trace()))
            .frame(frame)
            .resizable(true)
            .default_size(room.y * share);
        timeline.size_range(80.0..=(room.y * 0.55).max(80.0)).show(ui, |ui| self.timeline.show(ui, desk));
        CentralPanel::no_frame().frame(frame).show(ui, |ui| self.of(workspace).centre(ui, desk));
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.gallery.poll();
        self.take_finished();
        // A frame that comes late does not make the game leap.
        let seconds = ui.input(|input| input.stable_dt).min(0.25);
        PARTS.iter().for_each(|part| (part.advance)(self, seconds));
        let out = Outbox::default();
        self.lay_out(ui, &out);
        for command in out.take() {
            self.dispatch(command);
            ui.ctx().request_repaint();
        }
        self.guard_closing();
    }

    fn on_exit(&mut self) {
        // With the window gone there is nobody to tell, and the recording is on disk as far as it went.
        let _ = self.close_recording();
    }
}
