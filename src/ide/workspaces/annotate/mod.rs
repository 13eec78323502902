//! Saying what each action of a trace was for.

mod arguments;
mod bindings;
mod draft;

mod goals;

mod picture;
mod preview;
mod search_bar;
mod suggestions;
mod table;

use std::path::PathBuf;

use egui::{Panel, Ui};
use lucide_icons::Icon;

use self::draft::GoalDraft;
use crate::{
    game::Call,
    ide::{
        annotation::AnnotationCommand,
        command::{Binding, DialogKind},
        context::ViewContext,
        goal_search::GoalSearch,
        learning::Suggest,
        model::{Model, error_text},
        picture::Camera,
        theme::Tokens,
        widgets,
        workspace::{Event, PINS, PanelLocation, TIMELINE, Workspace, WorkspaceId, WorkspaceTab},
    },
    index::{ActionRow, TraceIndex},
    trace::{ActionId, Status, Trace},
};

/// From this width of the centre on, the preview has a column there. Otherwise it is in the
/// inspector.
const ROOM_FOR_PREVIEW: f32 = 1100.0;

#[derive(Default)]
struct AnnotateWorkspace {
    listing_suggestions: bool,
    /// The goal that is being filled in.
    draft: Option<GoalDraft>,
    /// The action whose arguments are being corrected.
    correction: Option<arguments::ActionDraft>,
    goal_search: GoalSearch,
    camera: Camera,
    /// The action that the camera was last turned to.
    aimed_at: Option<ActionId>,
    /// The drawing is shown even where the game has a screenshot.
    prefers_drawing: bool,
    last_changes: u64,
    /// The trace that the draft and the camera belong to.
    trace: Option<PathBuf>,
    /// The search field takes the keyboard when it is next shown.
    wants_search: bool,
    preview_in_centre: bool,
    taught: goals::TaughtSteps,
}

/// The trace that is being annotated.
#[derive(Clone, Copy)]
struct TraceView<'a> {
    cx: ViewContext<'a>,
    trace: &'a Trace,
    trace_index: &'a TraceIndex,
}

impl<'a> TraceView<'a> {
    fn of(cx: ViewContext<'a>) -> Option<Self> {
        cx.model.trace_index.as_ref().map(|trace_index| Self {
            cx,
            trace: &trace_index.trace,
            trace_index,
        })
    }

    fn goal_chip(self, ui: &mut Ui, goal: &Call, status: Status) {
        let game = self.cx.model.game();
        widgets::chip(
            ui,
            &self.trace_index.labels.call(game, goal),
            Tokens::of(ui).goal(game, &goal.name),
            status,
        );
    }

    fn thumbnail(self, ui: &mut Ui, row: ActionRow) {
        let (rect, _) = ui.allocate_exact_size(table::THUMBNAIL, egui::Sense::hover());
        if let Some(moment) = self.cx.model.moment(row.entry, Some(row.shown(self.trace))) {
            self.cx.thumbnails.paint(
                ui,
                rect,
                (&self.trace_index.identity, row.entry, row.id),
                || moment,
            );
        }
    }
}

impl AnnotateWorkspace {
    /// Forgets what belonged to another trace.
    fn turn_to(&mut self, trace: &Option<PathBuf>) {
        if self.trace != *trace {
            let Self { prefers_drawing, preview_in_centre, .. } = *self;
            *self = Self {
                trace: trace.clone(),
                prefers_drawing,
                preview_in_centre,
                ..Self::default()
            };
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, TraceView { cx, trace_index, .. }: TraceView<'_>) {
        let tabs = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            self.listing_suggestions &=
                !widgets::tab(ui, Icon::List, "Actions", !self.listing_suggestions).clicked();
            let label = match trace_index.suggested_intervals.len() {
                0 => "Suggestions".into(),
                count => format!("Suggestions ({count})"),
            };
            self.listing_suggestions |=
                widgets::tab(ui, Icon::Lightbulb, &label, self.listing_suggestions).clicked();
            ui.add_space(8.0);
            if cx.model.annotation.revising.is_stalled(cx) {
                return cx.out.on(
                    widgets::button(ui, Icon::RefreshCw, "Show the last edit"),
                    AnnotationCommand::ReadAgain,
                );
            }
            let (count, what) = cx
                .model
                .annotation
                .found()
                .map_or((trace_index.annotated, "annotated"), |it| (it.actions.len(), "found"));
            widgets::aside(ui, format!("{count} of {} {what}", trace_index.rows.len()));
        };
        widgets::ends(ui, tabs, |ui| {
            cx.out.on(widgets::primary(ui, Icon::GraduationCap, "Learn…"), DialogKind::Learn);
            let tip =
                "Propose goals from their success conditions. Nothing that you wrote is changed.";
            cx.out.on(widgets::button(ui, Icon::Sparkles, "Suggest").on_hover_text(tip), Suggest);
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

    fn panels(&self) -> &'static [(&'static str, PanelLocation)] {
        &[(TIMELINE, PanelLocation::Below), (PINS, PanelLocation::Below)]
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
                .map(|goal| GoalDraft::new(goal, model).with_known(known.clone())),
            Event::GoalChangeRequested(goal) => Some(GoalDraft::replacing(goal)),
            _ => return,
        };
        self.turn_to(&model.selection.trace);
        self.draft = draft;
    }

    fn centre(&mut self, ui: &mut Ui, cx: ViewContext<'_>) {
        let Some(view) = TraceView::of(cx) else {
            return widgets::canvas(ui, |ui| no_trace(ui, cx));
        };
        self.turn_to(&cx.model.selection.trace);
        widgets::toolbar(ui, "annotate", |ui| self.toolbar(ui, view));
        let frame = Tokens::of(ui).panel_frame(0);
        self.preview_in_centre = ui.available_width() >= ROOM_FOR_PREVIEW;
        if self.preview_in_centre {
            let preview =
                Panel::right("preview").frame(frame).default_size(400.0).size_range(260.0..=480.0);
            preview.show(ui, |ui| widgets::scrolled(ui, "preview", |ui| Self::preview(ui, view)));
        }
        let width = ui.available_width();
        let list = Panel::left(widgets::sized_id(ui, "actions"))
            .frame(frame)
            .default_size((width * 0.52).min(560.0))
            .size_range(340.0..=(width - 240.0).max(340.0));
        list.show(ui, |ui| match self.listing_suggestions {
            true => self.suggestions(ui, view),
            false => self.table(ui, view),
        });
        widgets::canvas(ui, |ui| self.picture(ui, view));
    }

    fn inspector(&mut self, ui: &mut Ui, cx: ViewContext<'_>) {
        let Some(view) = TraceView::of(cx) else {
            return widgets::section(ui, "Goals", |ui| {
                widgets::note(ui, "With a trace open, its actions get their goals here.")
            });
        };
        problems(ui, view);
        self.goals(ui, view);
        self.taught.show(ui, view);
        if !self.preview_in_centre {
            Self::preview(ui, view);
        }
        if !view.trace.header.about.is_empty() {
            widgets::section(ui, "About this trace", |ui| {
                widgets::note(ui, &view.trace.header.about)
            });
        }
    }
}

fn no_trace(ui: &mut Ui, cx: ViewContext<'_>) {
    let ViewContext { model, out, .. } = cx;
    if let Some(trace) = model.trace() {
        widgets::empty(
            ui,
            Icon::Film,
            &format!("Reading {}", trace.name()),
            "A long trace takes a moment.",
            |ui| {
                if model.annotation.revising.is_stalled(cx) {
                    out.on(
                        widgets::button(ui, Icon::RefreshCw, "Read it again"),
                        AnnotationCommand::ReadAgain,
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
                out.on(
                    widgets::button(ui, Icon::Import, "Import a replay"),
                    DialogKind::Import(None),
                );
            },
        );
    } else {
        let advice = "Record one from your game with “playact record”. Then drop it on this window, or put it in the \
            project's traces folder and press F5.";
        widgets::empty(ui, Icon::Film, "No trace yet", advice, |_| {});
    }
}

fn problems(ui: &mut Ui, TraceView { cx, trace_index, .. }: TraceView<'_>) {
    const MOST: usize = 2;
    if trace_index.problems.is_empty() {
        return;
    }
    widgets::section(ui, &widgets::count(trace_index.problems.len(), "problem"), |ui| {
        for problem in trace_index.problems.iter().take(MOST) {
            widgets::warning(ui, &error_text(Some(cx.model), problem));
        }
        if cx.model.trace().is_some_and(|trace| !trace.unread.is_empty()) {
            widgets::note(
                ui,
                "The rest of the trace is here. The file as it was is backed up before it is first changed.",
            );
        }
    });
}
