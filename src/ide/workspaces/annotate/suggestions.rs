//! The goals that were proposed for a trace, each to be accepted, changed or rejected as a whole.

use std::collections::BTreeSet;

use egui::{Margin, ScrollArea, Ui, vec2};
use lucide_icons::Icon;

use super::{AnnotateWorkspace, GoalDraft, TraceView, table::ROW_HEIGHT};
use crate::{
    game::Call,
    ide::{
        annotation::AnnotationCommand, command::Select, learning::Suggest, theme::Tokens, widgets,
    },
    learn::Interval,
    project::annotate::AnnotationChange,
    trace::{ActionId, Status},
};

impl AnnotateWorkspace {
    pub(super) fn suggestions(&mut self, ui: &mut Ui, view: TraceView<'_>) {
        let TraceView { cx, trace_index, .. } = view;
        ui.take_available_space();
        if trace_index.suggested_intervals.is_empty() {
            let advice = "Suggest looks for the moments at which a goal came true, and for the actions that led there.";
            return widgets::empty(ui, Icon::Lightbulb, "No suggestions to review", advice, |ui| {
                cx.out.on(widgets::button(ui, Icon::Sparkles, "Look for goals"), Suggest);
            });
        }
        widgets::toolbar(ui, "suggestions", |ui| {
            widgets::ends(
                ui,
                |ui| widgets::aside(ui, "Dashed goals are only proposed."),
                |ui| {
                    if widgets::button(ui, Icon::CheckCheck, "Accept all").clicked() {
                        cx.out.send(AnnotationCommand::Annotate(
                            AnnotationChange::AcceptAll,
                            trace_index.rows.iter().map(|row| row.id).collect(),
                        ));
                        self.listing_suggestions = false;
                    }
                },
            );
        });
        Tokens::of(ui).panel_frame(Margin::symmetric(4, 2)).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ScrollArea::vertical().auto_shrink(false).show_rows(
                ui,
                ROW_HEIGHT,
                trace_index.suggested_intervals.len(),
                |ui, rows| {
                    for suggestion in &trace_index.suggested_intervals[rows] {
                        self.suggestion(ui, view, *suggestion);
                    }
                },
            );
        });
    }

    fn suggestion(&mut self, ui: &mut Ui, view: TraceView<'_>, suggestion: usize) {
        let TraceView { cx, trace, trace_index } = view;
        let Interval { goal, actions, .. } = &trace_index.outline.intervals[suggestion];
        let Some(first) = actions.first().and_then(|id| trace_index.row(*id)) else { return };
        let (name, selected) = (
            trace_index.labels.call(cx.model.game(), goal),
            cx.model.selection.interval == Some(suggestion),
        );
        let summary = |ui: &mut Ui| {
            view.thumbnail(ui, first);
            let (top, bottom) = ui
                .available_rect_before_wrap()
                .shrink2(vec2(0.0, 8.0))
                .split_top_bottom_at_fraction(0.5);
            widgets::within(ui, top, |ui| view.goal_chip(ui, goal, Status::Suggested));
            let from = widgets::time(trace.entries[first.entry].tick.time);
            widgets::within(ui, bottom, |ui| {
                widgets::aside(
                    ui,
                    format!("{}, from {from}", widgets::count(actions.len(), "action")),
                )
            });
        };
        let response =
            widgets::row(ui, &format!("Suggestion {name}"), selected, ROW_HEIGHT, |ui| {
                widgets::ends(ui, summary, |ui| {
                    self.goal_buttons(ui, view, goal, Status::Suggested, "", &|| {
                        actions.iter().copied().collect()
                    })
                });
            });
        cx.out.on(response, Select::Interval(suggestion));
    }

    /// From the right: the buttons that settle a goal of this status for some actions. `scope` ends
    /// their names.
    pub(super) fn goal_buttons(
        &mut self,
        ui: &mut Ui,
        TraceView { cx, trace_index, .. }: TraceView<'_>,
        goal: &Call,
        status: Status,
        scope: &str,
        actions: &dyn Fn() -> BTreeSet<ActionId>,
    ) {
        type GoalButton = (Icon, &'static str, Option<fn(Call) -> AnnotationChange>);
        const CHANGE: GoalButton = (Icon::Pencil, "Change", None);
        let goal_buttons: &[GoalButton] = match status {
            Status::Authored => &[(Icon::X, "Remove", Some(AnnotationChange::Remove)), CHANGE],
            Status::Suggested => &[
                (Icon::X, "Reject", Some(AnnotationChange::Reject)),
                CHANGE,
                (Icon::Check, "Accept", Some(AnnotationChange::Accept)),
            ],
            Status::Rejected => &[(Icon::RotateCcw, "Restore", Some(AnnotationChange::Accept))],
        };
        let (name, gap) = (
            trace_index.labels.call(cx.model.game(), goal),
            std::mem::take(&mut ui.spacing_mut().item_spacing.x),
        );
        for (icon, verb, change) in goal_buttons {
            if widgets::tool(ui, *icon, &format!("{verb} {name}{scope}")).clicked() {
                match change {
                    Some(change) => {
                        cx.out.send(AnnotationCommand::Annotate(change(goal.clone()), actions()))
                    }
                    None => {
                        self.draft = Some(GoalDraft::replacing(goal));
                        cx.out.send(Select::Actions(actions().into_iter().collect()));
                    }
                }
            }
        }
        ui.spacing_mut().item_spacing.x = gap;
    }
}
