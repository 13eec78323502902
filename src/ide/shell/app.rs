//! One frame: take in what has finished, lay out the panels, and carry out what they asked for.

use std::{path::PathBuf, sync::Arc};

use egui::{CentralPanel, Context, Ui};

use super::{
    accessibility::DockNames,
    bars::{status_bar, top_bar},
    bindings::{bindings, read_keys},
    dock::{Docks, Panels},
    errors,
    guide::Guide,
    notices::notices,
    palette::Palette,
    settings::{Settings, SettingsSaver},
    stored_workspace::StoredWorkspace,
    welcome,
};
use crate::{
    game::Error,
    ide::{
        annotation,
        command::{Binding, Command, Outbox},
        context::{Alerts, CommandContext, Services, ViewContext},
        model::Model,
        picture::ThumbnailCache,
        pins,
        play::{self, LiveView},
        theme::{self, Tokens},
        timeline::{self, Timeline},
        workspace::Workspace,
    },
    project::{Jobs, Waker},
};

pub struct App {
    pub(super) services: Services,
    /// `None` until a project is open.
    pub(super) model: Option<Model>,
    /// The file to show once its project is open.
    pub(super) launched_with: Option<PathBuf>,
    /// Made anew for each project.
    pub(super) workspaces: Vec<Box<dyn Workspace>>,
    pub(super) timeline: Timeline,
    pub(super) thumbnails: ThumbnailCache,

    pub(super) waker: Waker,

    pub(super) palette: Option<Palette>,
    pub(super) docks: Docks,
    pub(super) guide: Guide,
    /// The user's own folder, for the settings, the sample project and unsaved work.
    pub(super) home: PathBuf,
    pub(super) settings: Settings,
    pub(super) settings_saver: SettingsSaver,
    /// Why the settings file could not be read, so that the defaults are in use.
    pub(super) unreadable_settings: Option<Error>,

    /// The author has been told that closing would lose work.
    warned_of_loss: bool,
    /// No time passes in any game, so that a test can wait for jobs and get the same game on any
    /// machine.
    pub holds_clock: bool,
}

impl App {
    /// Opens a project in the background: this folder or file, or else the last, or else the
    /// sample.
    pub fn new(ctx: &Context, path: Option<PathBuf>, home: PathBuf) -> Self {
        let loaded = Settings::load(&home);
        let (settings, unreadable_settings) = (loaded.clone().unwrap_or_default(), loaded.err());
        theme::install(ctx);
        ctx.add_plugin(DockNames);
        settings.apply(ctx);
        // Zooming is a command of ours, so that the scale is saved in the settings.
        ctx.options_mut(|options| options.zoom_with_keyboard = false);
        let repainted = ctx.clone();
        let waker: Waker = Arc::new(move || repainted.request_repaint());
        let mut app = Self {
            services: Services {
                egui: ctx.clone(),
                jobs: Jobs::new(waker.clone()),
                status: String::new(),
                alerts: Alerts {
                    sources: Vec::new(),
                    dialog: None,
                    errors: unreadable_settings.iter().cloned().collect(),
                },
                follow_ups: Outbox::default(),
            },
            model: None,
            launched_with: None,
            workspaces: Vec::new(),
            timeline: Timeline::default(),
            thumbnails: ThumbnailCache::new(ctx.clone()),
            settings_saver: SettingsSaver::new(home.clone(), settings.clone(), waker.clone()),
            waker,
            home,
            settings,
            palette: None,
            docks: Docks::default(),
            guide: Guide::default(),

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
        let replaying =
            self.model.as_ref().and_then(Model::live).is_some_and(LiveView::has_deferred);
        saving
            || replaying
            || self.settings_saver.is_busy()
            || !self.services.jobs.running().is_empty()
            || !self.thumbnails.is_complete()
    }

    pub(super) fn bindings(&self) -> Vec<Binding> {
        bindings(self.model.as_ref(), &self.workspaces, &self.settings)
    }

    pub(super) fn shown_workspace(&self) -> Option<StoredWorkspace> {
        let id = self.model.as_ref()?.workspace;
        let index = self.workspaces.iter().position(|workspace| workspace.tab().id == id)?;
        Some(StoredWorkspace { index, name: id.name })
    }

    /// Lets time pass for the shared parts, and then for the workspaces.
    fn advance(&mut self, seconds: f32) {
        for advance in [play::advance, annotation::advance, timeline::advance, pins::advance] {
            self.advance_with(|_, cx| advance(cx, seconds));
        }
        self.advance_with(|workspaces, cx| {
            for workspace in workspaces {
                workspace.advance(cx, seconds);
            }
        });
    }

    /// The commands that are sent meanwhile are not the author's, so they answer no dialog.
    fn advance_with(
        &mut self,
        advance: impl FnOnce(&mut [Box<dyn Workspace>], &mut CommandContext<'_>),
    ) {
        let Some(model) = &mut self.model else { return };
        advance(&mut self.workspaces, &mut CommandContext::new(model, &mut self.services));
        for command in self.services.follow_ups.take() {
            let outcome = self.carry_out(command);
            self.conclude(outcome);
            self.services.egui.request_repaint();
        }
    }

    fn lay_out(&mut self, ui: &mut Ui, out: &Outbox) {
        let is_free = self.services.alerts.dialog.is_none()
            && self.palette.is_none()
            && !ui.ctx().any_popup_open();
        let has_keys = is_free && !ui.ctx().text_edit_focused();
        if is_free {
            read_keys(ui.ctx(), &|| self.bindings(), out);
        }
        top_bar(ui, self.model.as_ref(), &|| self.bindings(), out);
        status_bar(
            ui,
            self.model.as_ref(),
            self.services.jobs.running(),
            &self.services.status,
            out,
        );
        match &self.model {
            Some(model) => {
                notices(ui, &model.project, out);
                self.guide.show(ui, model, !self.settings.has_seen_guide, out);
                let cx = ViewContext {
                    model,
                    state: &(),
                    thumbnails: &self.thumbnails,
                    out,
                    jobs: self.services.jobs.running(),
                    has_keys,
                };
                if let Some(workspace) = self.shown_workspace() {
                    let panels = Panels {
                        all: &mut self.workspaces,
                        shown: workspace.index,
                        timeline: &mut self.timeline,
                        cx,
                    };
                    CentralPanel::no_frame().frame(Tokens::of(ui).panel_frame(0)).show(ui, |ui| {
                        self.docks.show(ui, workspace, panels, &mut self.settings.layouts);
                    });
                }
            }
            None => {
                welcome(ui, !self.services.jobs.running().is_empty(), &self.settings.recent, out)
            }
        }
        errors(ui, self.model.as_ref(), &self.services.alerts.errors, out);
        for path in ui.input(|input| {
            input.raw.dropped_files.iter().map(|file| file.path().into()).collect::<Vec<_>>()
        }) {
            match &mut self.services.alerts.dialog {
                Some(dialog) => dialog.take_dropped(path),
                None => out.send(Command::ImportDropped(path)),
            }
        }
        if self.palette.take_if(|palette| !palette.show(ui.ctx(), out)).is_some() {
            ui.ctx().request_repaint();
        }
        if let Some(closed) = self
            .services
            .alerts
            .dialog
            .take_if(|dialog| !dialog.show(ui.ctx(), self.model.as_ref(), out))
        {
            if let Some(job) = closed.job {
                self.services.jobs.cancel(job);
            }
            ui.ctx().request_repaint();
        }
    }

    /// Holds the window open once, if closing it would lose work that could not be saved.
    fn guard_closing(&mut self) {
        let unsaved = self.model.as_ref().is_some_and(|model| model.project.has_unsaved_work());
        if self.services.egui.input(|input| input.viewport().close_requested())
            && unsaved
            && !self.warned_of_loss
        {
            self.warned_of_loss = true;
            self.services.egui.send_viewport_cmd(egui::ViewportCommand::CancelClose);
            self.services.alerts.report(Error::new("some changes could not be saved; save again, or close once more to have them offered at the next start"));
        }
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.thumbnails.poll();
        self.take_finished();
        // The time is capped, so that a late frame does not make the game jump ahead.
        let seconds =
            if self.holds_clock { 0.0 } else { ui.input(|input| input.stable_dt).min(0.25) };
        self.advance(seconds);
        let out = Outbox::default();
        self.lay_out(ui, &out);
        for command in out.take() {
            self.dispatch(command);
            ui.ctx().request_repaint();
        }
        if let Some(error) = self.settings_saver.keep(&self.settings) {
            self.services.alerts.show_error(error);
        }
        self.guard_closing();
    }

    fn on_exit(&mut self) {
        // An error cannot be shown once the window is gone, and the recording is on disk as far as
        // it went.
        let _ = self.close_recording();
    }
}
