//! Watching a library play, and debugging it: its live goal tree, its reasons, and taking over.

mod breakpoints;
mod corrected;
mod evidence;
mod lesson;
mod motion;
mod side_by_side;
mod tree;
mod trial;
mod why;

use egui::{Margin, Ui, text::LayoutJob};
use lucide_icons::Icon;

use self::trial::TrialForm;
use crate::{
    game::Name,
    ide::{
        command::{DialogKind, PlayCommand, Select},
        context::ViewContext,
        model::Model,
        picture::Camera,
        pins::PinCommand,
        play::{ControlPanel, DebugCommand, LiveView, board},
        theme::{GAP, Tokens, font},
        timeline::TimelineCommand,
        widgets,
        workspace::{PINS, PanelLocation, TIMELINE, Workspace, WorkspaceId, WorkspaceTab},
    },
    index::{LibraryIndex, Mark},
    live::PlayMode,
    trace::ActionId,
};

#[derive(Default)]
struct RehearseWorkspace {
    camera: Camera,
    control_panel: ControlPanel,
    trial: TrialForm,
    tree: tree::GoalTree,
    tab: Tab,
    /// For the demonstration that is shown beside the run.
    other_camera: Camera,
    correction: corrected::CorrectionReport,
    /// What the part of Why that is pointed at is about.
    marks: Vec<Mark>,
    /// Whom the author was asking about in the last frame. Another question brings Why forward.
    asked: Option<(Name, Option<ActionId>)>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Run,
    Why,
    Breakpoints,
    Try,
}

impl RehearseWorkspace {
    fn footer(&self, ui: &mut Ui, cx: ViewContext<'_>, run: &LiveView) {
        let advice = match run.rewinding() {
            Some(share) => format!("Rewinding: {:.0}%", share * 100.0),
            None if run.take.is_some() => {
                return board::prompt(ui, &self.control_panel.prompt(run));
            }
            None if run.pause_reason.is_some() || run.is_in_past() => {
                return board::footer(ui, |ui| notice(ui, cx, run));
            }
            None if self.tab == Tab::Try => self.trial.prompt(),
            None => "Click an actor to ask why. Drag the timeline's ruler to rewind.".into(),
        };
        board::footer(ui, |ui| {
            widgets::ends(ui, |ui| widgets::aside(ui, advice), |ui| tools(ui, cx))
        });
    }

    fn board(&mut self, ui: &mut Ui, cx: ViewContext<'_>) {
        let run = cx.model.games.run.as_ref();
        let correcting = run.filter(|run| run.take.is_some());
        match run {
            Some(run) if !run.is_awaited() => self.footer(ui, cx, run),
            None if self.tab == Tab::Try => board::prompt(ui, &self.trial.prompt()),
            _ => board::footer(ui, |_| {}),
        }
        if let Some(run) = run
            && let Some(comparison) = &run.comparison
        {
            side_by_side::show(ui, cx, run, comparison, &mut self.other_camera);
        }
        let Some((live, board, mut scene)) = board::board(ui, cx, &mut self.camera) else {
            return;
        };
        if correcting.is_some() {
            self.control_panel.point(ui, cx, live, &board, &mut scene);
        } else if self.tab == Tab::Try {
            self.trial.point(ui, cx, live, &board, &mut scene);
        } else if let Some(run) = run {
            if let Some(click) = &board.click {
                cx.out.send(DebugCommand::Ask(click.entity.clone()));
                self.asked = None;
            }
            motion::mark(&mut scene, run, Tokens::of(ui));
            scene.mark(&self.marks, None, Tokens::of(ui));
        }
        board.paint(ui, &scene);
        let export = |ui: &mut Ui| {
            cx.out.on(widgets::button(ui, Icon::Share, "Export…"), DialogKind::Export)
        };
        board::result(ui, board.response.rect, live, export);
    }
}

fn toolbar(ui: &mut Ui, cx: ViewContext<'_>, run: &LiveView) {
    let out = cx.out;
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        if run.take.is_some() {
            let tip = widgets::with_keys(
                ui,
                "Learn what you showed, and give the game back to the library (Ctrl+Enter)",
            );
            out.on(
                widgets::primary(ui, Icon::GraduationCap, "Hand back").on_hover_text(tip),
                DebugCommand::HandBack,
            );
            return out.on(
                widgets::tool_with_tip(ui, Icon::Trash, "Discard", "Hand back, and keep nothing"),
                DebugCommand::Discard,
            );
        }
        out.on(widgets::tool(ui, Icon::Square, "Stop"), PlayCommand::Finish);
        out.on(
            widgets::tool_with_tip(ui, Icon::RotateCcw, "Restart", "Restart (Ctrl+R)"),
            PlayCommand::Run,
        );
        let actor = run.asked_actor();
        let whom = actor.map_or("every actor".into(), |actor| run.labels.label(actor));
        let tip = format!("Take over {whom}, and show what should be done (T)");
        let take = |ui: &mut Ui| match ui.available_width() > 400.0 {
            true => widgets::button(ui, Icon::Gamepad2, "Take over").on_hover_text(tip),
            false => widgets::tool_with_tip(ui, Icon::Gamepad2, "Take over", &tip),
        };
        out.on(
            ui.add_enabled_ui(run.can_go_on(), take).inner,
            DebugCommand::TakeOver(actor.cloned()),
        );
    };
    widgets::ends(ui, |ui| board::clock(ui, cx, run), buttons);
}

/// Pinning the moment, and plotting a value.
fn tools(ui: &mut Ui, cx: ViewContext<'_>) {
    cx.out.on(
        widgets::tool_with_tip(ui, Icon::Pin, "Pin the run here", "Pin this moment (P)"),
        PinCommand::Ask,
    );
    cx.out.on(widgets::tool(ui, Icon::ChartLine, "Plot a value"), TimelineCommand::AskPlot);
}

/// What has stopped the run, or that it is not the present that is shown.
fn notice(ui: &mut Ui, cx: ViewContext<'_>, run: &LiveView) {
    let (tokens, out) = (Tokens::of(ui), cx.out);
    let (icon, colour, text) = match &run.pause_reason {
        Some(pause_reason) => {
            (Icon::OctagonPause, tokens.bad, format!("Paused: {}", pause_reason.words))
        }
        None => (Icon::Rewind, tokens.warning, "This is the past.".into()),
    };
    ui.painter().rect_filled(
        ui.max_rect().expand2(egui::vec2(GAP * 1.5, 0.0)),
        0,
        tokens.wash(colour),
    );
    let words = |ui: &mut Ui| {
        widgets::icon(ui, icon, colour);
        let mut job = LayoutJob::simple(text, font::small(), tokens.strong, ui.available_width());
        job.wrap.max_rows = 2;
        let galley = ui.painter().layout_job(job);
        ui.label(galley)
    };
    widgets::ends(ui, words, |ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        tools(ui, cx);
        if run.is_in_past() {
            let present = widgets::button(ui, Icon::SkipForward, "Present");
            out.on(present.on_hover_text("Return to the present (End)"), DebugCommand::Present);
        }
        if run.is_in_past() && run.can_go_on() {
            let tip =
                "Forget what came after this moment, and play on with the library as it is now";
            out.on(
                widgets::button(ui, Icon::GitBranch, "Go on from here").on_hover_text(tip),
                DebugCommand::GoOnFromHere,
            );
        }
    });
}

fn setup(ui: &mut Ui, cx: ViewContext<'_>, library_index: &LibraryIndex) {
    let ViewContext { model, out, .. } = cx;
    widgets::section(ui, "Run a library", |ui| {
        widgets::field(ui, "Library", |ui, width| {
            let libraries =
                model.project.libraries().map(|library| (library.path.clone(), library.name()));
            let chosen = widgets::menu(ui, "Library", &library_index.name, width, libraries);
            if let Some(library) = chosen {
                out.send(Select::Library(library));
            }
        });
        model.setup().form(ui, cx, PlayMode::Rehearse);
        ui.add_space(GAP / 2.0);
        if model.games.run.is_none() {
            out.on(widgets::primary(ui, Icon::Play, "Run"), PlayCommand::Run);
        }
        widgets::note(ui, "Edits to the library apply to the game as it runs.");
        side_by_side::menu(ui, cx);
    });
}

pub(super) fn create() -> Box<dyn Workspace> {
    Box::<RehearseWorkspace>::default()
}

impl Workspace for RehearseWorkspace {
    fn tab(&self) -> WorkspaceTab {
        WorkspaceTab::new(WorkspaceId::REHEARSE, Icon::CirclePlay)
    }

    fn refresh(&mut self, model: &Model) {
        self.correction.refresh(model);
    }

    fn share_below(&self) -> f32 {
        0.36
    }

    fn centre(&mut self, ui: &mut Ui, cx: ViewContext<'_>) {
        let ViewContext { model, out, .. } = cx;
        let Some(library_index) = &model.library_index else {
            let advice =
                "Learn a library, and then watch it play here, ask it why, and correct it.";
            return widgets::canvas(ui, |ui| {
                widgets::empty(ui, Icon::CirclePlay, "Nothing to run yet", advice, |ui| {
                    out.on(
                        widgets::primary(ui, Icon::Workflow, "Go to Behaviors"),
                        WorkspaceId::BEHAVIORS,
                    );
                });
            });
        };
        widgets::toolbar(ui, "rehearse", |ui| match &model.games.run {
            Some(run) => toolbar(ui, cx, run),
            None => {
                widgets::title(ui, model.setup().title());
                widgets::aside(ui, format!("played by {}", library_index.name));
            }
        });
        widgets::canvas(ui, |ui| self.board(ui, cx));
    }

    fn inspector(&mut self, ui: &mut Ui, cx: ViewContext<'_>) {
        let (run, marked) = (cx.model.games.run.as_ref(), std::mem::take(&mut self.marks));
        if let Some(run) = run.filter(|run| run.take.is_some()) {
            return self.control_panel.panel(ui, cx, run);
        }
        let Some(library_index) = &cx.model.library_index else {
            return widgets::section(ui, "Run a library", |ui| {
                widgets::note(ui, "There is no library in this project yet.")
            });
        };
        self.correction.show(ui);
        let asked = run.and_then(|run| run.asked.clone());
        if std::mem::replace(&mut self.asked, asked) != self.asked
            && self.asked.is_some()
            && self.tab != Tab::Try
        {
            self.tab = Tab::Why;
        }
        if run.is_none() && self.tab == Tab::Why {
            self.tab = Tab::Run;
        }
        egui::Frame::new().inner_margin(Margin { left: 12, right: 12, top: 8, bottom: 0 }).show(
            ui,
            |ui| {
                let tabs = [
                    (Tab::Run, "Set-up"),
                    (Tab::Why, "Why"),
                    (Tab::Breakpoints, "Breakpoints"),
                    (Tab::Try, "Try"),
                ];
                let tabs = tabs.into_iter().filter(|(tab, _)| run.is_some() || *tab != Tab::Why);
                self.tab =
                    widgets::segments(ui, &self.tab, tabs.map(|(tab, name)| (tab, name.into())))
                        .unwrap_or(self.tab);
            },
        );
        match (self.tab, run) {
            (Tab::Why, Some(run)) => self.marks = why::show(ui, cx, run, library_index),
            (Tab::Breakpoints, _) => breakpoints::show(ui, cx, library_index),
            (Tab::Try, _) => self.trial.show(ui, cx, library_index),
            _ => setup(ui, cx, library_index),
        }
        // The board may have been painted already.
        if self.marks != marked {
            ui.ctx().request_repaint();
        }
    }

    fn panels(&self) -> &'static [(&'static str, PanelLocation)] {
        &[
            (TIMELINE, PanelLocation::Below),
            ("Goal tree", PanelLocation::Beside(0.4)),
            (PINS, PanelLocation::Below),
        ]
    }

    fn panel(&mut self, _: &str, ui: &mut Ui, cx: ViewContext<'_>) {
        self.tree.show(ui, cx);
    }
}
