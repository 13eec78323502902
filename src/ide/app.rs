//! One frame: take in what has finished, lay out the panels, and carry out what they asked for.

use std::{path::PathBuf, sync::Arc};

use egui::{CentralPanel, Context, Ui};

use super::{
    command::{self, Command, Desk, Outbox},
    dialogs::Dialog,
    dispatch::Finished,
    live::Live,
    model::Model,
    parts::PARTS,
    picture::Gallery,
    settings::{Keeper, Settings},
    shell::{self, Docks, Guide, Palette},
    theme::{self, Tokens},
    view::Views,
};
use crate::{
    game::Error,
    project::{Jobs, Waker},
};

pub struct App {
    pub(super) ctx: Context,
    /// `None` until a project is open.
    pub(super) model: Option<Model>,
    /// The file to show once its project is open.
    pub(super) launched_with: Option<PathBuf>,
    pub(super) views: Views,
    pub(super) gallery: Gallery,
    pub(super) jobs: Jobs<Finished>,
    pub(super) waker: Waker,
    pub(super) dialog: Option<Dialog>,
    pub(super) palette: Option<Palette>,
    pub(super) docks: Docks,
    pub(super) guide: Guide,
    /// The user's own folder, for the settings, the sample project and unsaved work.
    pub(super) home: PathBuf,
    pub(super) settings: Settings,
    pub(super) keeper: Keeper,
    /// Why the usual settings stand in for the author's.
    pub(super) unreadable_settings: Option<Error>,
    /// What happened last, for the status bar.
    pub(super) status: String,
    /// Those that the author has not dismissed, oldest first.
    pub(super) errors: Vec<Error>,
    /// The author has been told that closing would lose work.
    warned_of_loss: bool,
    /// No time passes in any game, so that a test can wait for jobs and get the same game on any machine.
    pub holds_clock: bool,
}

impl App {
    /// Opens a project in the background: this folder or file, or else the last, or else the sample.
    pub fn new(ctx: &Context, path: Option<PathBuf>, home: PathBuf) -> Self {
        let loaded = Settings::load(&home);
        let (settings, unreadable_settings) = (loaded.clone().unwrap_or_default(), loaded.err());
        theme::install(ctx);
        ctx.add_plugin(shell::DockNames);
        settings.apply(ctx);
        // The scale is ours to change, so that it is remembered.
        ctx.options_mut(|options| options.zoom_with_keyboard = false);
        let repainted = ctx.clone();
        let waker: Waker = Arc::new(move || repainted.request_repaint());
        let mut app = Self {
            ctx: ctx.clone(),
            model: None,
            launched_with: None,
            views: Views::default(),
            gallery: Gallery::new(ctx.clone()),
            jobs: Jobs::new(waker.clone()),
            keeper: Keeper::new(home.clone(), settings.clone(), waker.clone()),
            waker,
            home,
            settings,
            palette: None,
            docks: Docks::default(),
            guide: Guide::default(),
            dialog: None,
            status: String::new(),
            errors: unreadable_settings.iter().cloned().collect(),
            unreadable_settings,
            warned_of_loss: false,
            holds_clock: false,
        };
        app.launch(path);
        app
    }

    /// Whether a job, a save or a picture is still to come.
    pub fn is_busy(&self) -> bool {
        let saving = self.model.as_ref().is_some_and(|model| model.project.is_saving());
        let replaying = self.model.as_ref().and_then(Model::live).is_some_and(Live::has_put_off);
        saving
            || replaying
            || self.keeper.is_busy()
            || !self.jobs.running().is_empty()
            || !self.gallery.is_complete()
    }

    fn lay_out(&mut self, ui: &mut Ui, out: &Outbox) {
        let is_free = self.dialog.is_none() && self.palette.is_none() && !ui.ctx().any_popup_open();
        let has_keys = is_free && !ui.ctx().text_edit_focused();
        if is_free {
            command::read_keys(ui.ctx(), self.model.as_ref(), &self.settings, out);
        }
        shell::top_bar(ui, self.model.as_ref(), &self.settings, out);
        shell::status_bar(ui, self.model.as_ref(), self.jobs.running(), &self.status, out);
        match &self.model {
            Some(model) => {
                shell::notices(ui, &model.project, out);
                self.guide.show(ui, model, !self.settings.has_seen_guide, out);
                let desk = Desk {
                    model,
                    gallery: &self.gallery,
                    out,
                    jobs: self.jobs.running(),
                    has_keys,
                };
                CentralPanel::no_frame().frame(Tokens::of(ui).panel_frame(0)).show(ui, |ui| {
                    self.docks.show(ui, &mut self.views, desk, &mut self.settings.layouts);
                });
            }
            None => shell::welcome(ui, !self.jobs.running().is_empty(), &self.settings.recent, out),
        }
        shell::errors(ui, self.model.as_ref(), &self.errors, out);
        for path in ui.input(|input| {
            input.raw.dropped_files.iter().map(|file| file.path().into()).collect::<Vec<_>>()
        }) {
            match &mut self.dialog {
                Some(dialog) => dialog.take_dropped(path),
                None => out.send(Command::TakeIn(path)),
            }
        }
        if self.palette.take_if(|palette| !palette.show(ui.ctx(), out)).is_some() {
            ui.ctx().request_repaint();
        }
        if let Some(closed) =
            self.dialog.take_if(|dialog| !dialog.show(ui.ctx(), self.model.as_ref(), out))
        {
            if let Some(job) = closed.job {
                self.jobs.cancel(job);
            }
            ui.ctx().request_repaint();
        }
    }

    /// Holds the window open once, if closing it would lose work that could not be saved.
    fn guard_closing(&mut self) {
        let unsaved = self.model.as_ref().is_some_and(|model| model.project.has_unsaved_work());
        if self.ctx.input(|input| input.viewport().close_requested())
            && unsaved
            && !self.warned_of_loss
        {
            self.warned_of_loss = true;
            self.ctx.send_viewport_cmd(egui::ViewportCommand::CancelClose);
            self.report(Error::new("some changes could not be saved; save again, or close once more to have them offered at the next start"));
        }
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.gallery.poll();
        self.take_finished();
        // A frame that comes late does not make the game leap.
        let seconds =
            if self.holds_clock { 0.0 } else { ui.input(|input| input.stable_dt).min(0.25) };
        for part in &PARTS {
            (part.advance)(self, seconds);
        }
        let out = Outbox::default();
        self.lay_out(ui, &out);
        for command in out.take() {
            self.dispatch(command);
            ui.ctx().request_repaint();
        }
        if let Some(error) = self.keeper.keep(&self.settings) {
            self.tell(error);
        }
        self.guard_closing();
    }

    fn on_exit(&mut self) {
        // With the window gone there is nobody to tell, and the recording is on disk as far as it went.
        let _ = self.close_recording();
    }
}
