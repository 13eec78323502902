//! Saying what each action of a trace was for.

mod bindings;
mod draft;

mod goals;

mod picture;
mod script;
mod search_bar;
mod suggestions;
mod table;

use std::path::PathBuf;

use egui::{Panel, Ui};
use lucide_icons::Icon;

use self::draft::Draft;
use crate::{
    game::Call,
    ide::{
        annotation::Command,
        command::{Binding, Topic},
        context::Desk,
        learning::Suggest,
        model::{Model, error_text},
        picture::Camera,
        theme::Tokens,
        widgets,
        workspace::{Event, PINS, Place, TIMELINE, Workspace, WorkspaceId, WorkspaceTab},
    },
    index::{Row, Study},
    trace::{ActionId, Status, Trace},
};

/// From this width of the centre on, the script has a column there. Otherwise it is in the inspector.
const ROOM_FOR_SCRIPT: f32 = 1100.0;

#[derive(Default)]
struct AnnotateWorkspace {
    listing_suggestions: bool,
    /// The goal that is being filled in.
    draft: Option<Draft>,
    camera: Camera,
    /// The action that the camera was last turned to.
    aimed_at: Option<ActionId>,
    /// The drawing is shown even where the game has a screenshot.
    prefers_drawing: bool,
    seen_changes: u64,
    /// The trace that the draft and the camera belong to.
    trace: Option<PathBuf>,
    /// The search field takes the keyboard when it is next shown.
    wants_search: bool,
    script_in_centre: bool,
    taught: goals::Taught,
}

/// The trace that is being annotated.
#[derive(Clone, Copy)]
struct Sheet<'a> {
    desk: Desk<'a>,
    trace: &'a Trace,
    study: &'a Study,
}

impl<'a> Sheet<'a> {
    fn of(desk: Desk<'a>) -> Option<Self> {
        desk.model.study.as_ref().map(|study| Self { desk, trace: &study.trace, study })
    }

    fn goal_chip(self, ui: &mut Ui, goal: &Call, status: Status) {
        let game = self.desk.model.game();
        widgets::chip(
            ui,
            &self.study.roster.call(game, goal),
            Tokens::of(ui).goal(game, &goal.name),
            status,
        );
    }

    fn thumbnail(self, ui: &mut Ui, row: Row) {
        let (rect, _) = ui.allocate_exact_size(table::THUMBNAIL, egui::Sense::hover());
        if let Some(moment) = self.desk.model.moment(row.entry, Some(row.shown(self.trace))) {
            self.desk.gallery.paint(ui, rect, (&self.study.identity, row.entry, row.id), || moment);
        }
    }
}

impl AnnotateWorkspace {
    /// Forgets what belonged to another trace.
    fn turn_to(&mut self, trace: &Option<PathBuf>) {
        if self.trace != *trace {
            let Self { prefers_drawing, script_in_centre, .. } = *self;
            *self =
                Self { trace: trace.clone(), prefers_drawing, script_in_centre, ..Self::default() };
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, Sheet { desk, study, .. }: Sheet<'_>) {
        let tabs = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            self.listing_suggestions &=
                !widgets::tab(ui, Icon::List, "Actions", !self.listing_suggestions).clicked();
            let label = match study.ghosts.len() {
                0 => "Suggestions".into(),
                count => format!("Suggestions ({count})"),
            };
            self.listing_suggestions |=
                widgets::tab(ui, Icon::Lightbulb, &label, self.listing_suggestions).clicked();
            ui.add_space(8.0);
            if desk.model.annotate.revising.is_stalled(desk) {
                return desk.out.on(
                    widgets::button(ui, Icon::RefreshCw, "Show the last edit"),
                    Command::ReadAgain,
                );
            }
            let (count, what) = desk
                .model
                .annotate
                .found()
                .map_or((study.annotated, "annotated"), |it| (it.actions.len(), "found"));
            widgets::aside(ui, format!("{count} of {} {what}", study.rows.len()));
        };
        widgets::ends(ui, tabs, |ui| {
            desk.out.on(widgets::primary(ui, Icon::GraduationCap, "Learn…"), Topic::Learn);
            let tip =
                "Propose goals from their success conditions. Nothing that you wrote is changed.";
            desk.out.on(widgets::button(ui, Icon::Sparkles, "Suggest").on_hover_text(tip), Suggest);
        });
    }
}

pub(super) fn create() -> Box<dyn Workspace> {
    Box::<AnnotateWorkspace>::default()
}

impl Workspace for AnnotateWorkspace {
    fn tab(&self) -> WorkspaceTab {
        WorkspaceTab::new(WorkspaceId::ANNOTATE, Icon::Tags)
    }

    fn panels(&self) -> &'static [(&'static str, Place)] {
        &[(TIMELINE, Place::Below), (PINS, Place::Below)]
    }

    fn share_below(&self) -> f32 {
        0.4
    }

    fn bindings(&self, model: &Model) -> Vec<Binding> {
        bindings::bindings(model)
    }

    fn on_event(&mut self, event: &Event, model: &mut Model) {
        let draft = match event {
            Event::GoalsSuggested => return self.listing_suggestions = true,
            Event::GoalIncomplete(known) => model
                .game()
                .goal(&known.name)
                .map(|goal| Draft::new(goal, model).with_known(known.clone())),
            Event::GoalChangeRequested(goal) => Some(Draft::replacing(goal)),
            _ => return,
        };
        self.turn_to(&model.selection.trace);
        self.draft = draft;
    }

    fn centre(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        let Some(sheet) = Sheet::of(desk) else {
            return widgets::canvas(ui, |ui| no_trace(ui, desk));
        };
        self.turn_to(&desk.model.selection.trace);
        widgets::toolbar(ui, "annotate", |ui| self.toolbar(ui, sheet));
        let frame = Tokens::of(ui).panel_frame(0);
        self.script_in_centre = ui.available_width() >= ROOM_FOR_SCRIPT;
        if self.script_in_centre {
            let script =
                Panel::right("script").frame(frame).default_size(400.0).size_range(260.0..=480.0);
            script.show(ui, |ui| widgets::scrolled(ui, "script", |ui| Self::script(ui, sheet)));
        }
        let width = ui.available_width();
        let list = Panel::left(widgets::sized_id(ui, "actions"))
            .frame(frame)
            .default_size((width * 0.52).min(560.0))
            .size_range(340.0..=(width - 240.0).max(340.0));
        list.show(ui, |ui| match self.listing_suggestions {
            true => self.suggestions(ui, sheet),
            false => self.table(ui, sheet),
        });
        widgets::canvas(ui, |ui| self.picture(ui, sheet));
    }

    fn inspector(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        let Some(sheet) = Sheet::of(desk) else {
            return widgets::section(ui, "Goals", |ui| {
                widgets::note(ui, "With a trace open, its actions get their goals here.")
            });
        };
        problems(ui, sheet);
        self.goals(ui, sheet);
        if !self.script_in_centre {
            Self::script(ui, sheet);
        }
        self.taught.show(ui, sheet);
        if !sheet.trace.header.about.is_empty() {
            widgets::section(ui, "About this trace", |ui| {
                widgets::note(ui, &sheet.trace.header.about)
            });
        }
    }
}

fn no_trace(ui: &mut Ui, desk: Desk<'_>) {
    let Desk { model, out, .. } = desk;
    if let Some(trace) = model.trace() {
        widgets::empty(
            ui,
            Icon::Film,
            &format!("Reading {}", trace.name()),
            "A long trace takes a moment.",
            |ui| {
                if model.annotate.revising.is_stalled(desk) {
                    out.on(
                        widgets::button(ui, Icon::RefreshCw, "Read it again"),
                        Command::ReadAgain,
                    );
                }
            },
        );
    } else if model.project.adapter().is_microrts_compatible() {
        widgets::empty(
            ui,
            Icon::Film,
            "No trace yet",
            "Play a game to show what should be learned, or import a microRTS replay.",
            |ui| {
                out.on(
                    widgets::primary(ui, Icon::Gamepad2, "Record a game"),
                    WorkspaceId::DEMONSTRATE,
                );
                out.on(widgets::button(ui, Icon::Import, "Import a replay"), Topic::Import(None));
            },
        );
    } else {
        let advice = "Record one from your game with “playact record”. Then drop it on this window, or put it in the \
            project's traces folder and press F5.";
        widgets::empty(ui, Icon::Film, "No trace yet", advice, |_| {});
    }
}

fn problems(ui: &mut Ui, Sheet { desk, study, .. }: Sheet<'_>) {
    const MOST: usize = 2;
    if study.problems.is_empty() {
        return;
    }
    widgets::section(ui, &widgets::count(study.problems.len(), "problem"), |ui| {
        for problem in study.problems.iter().take(MOST) {
            widgets::warning(ui, &error_text(Some(desk.model), problem));
        }
        if desk.model.trace().is_some_and(|trace| !trace.unread.is_empty()) {
            widgets::note(
                ui,
                "The rest of the trace is here. The file as it was is backed up before it is first changed.",
            );
        }
    });
}
