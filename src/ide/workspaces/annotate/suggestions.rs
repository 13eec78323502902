//! The goals that were proposed for a trace, each to be accepted, changed or rejected as a whole.

use std::collections::BTreeSet;

use egui::{Margin, ScrollArea, Ui, vec2};
use lucide_icons::Icon;

use super::{AnnotateWorkspace, Draft, Sheet, table::ROW_HEIGHT};
use crate::{
    game::Call,
    ide::{annotation::Command, command::Select, learning::Suggest, theme::Tokens, widgets},
    learn::Interval,
    project::annotate::Change,
    trace::{ActionId, Status},
};

impl AnnotateWorkspace {
    pub(super) fn suggestions(&mut self, ui: &mut Ui, sheet: Sheet<'_>) {
        let Sheet { desk, study, .. } = sheet;
        ui.take_available_space();
        if study.ghosts.is_empty() {
            let advice = "Suggest looks for the moments at which a goal came true, and for the actions that led there.";
            return widgets::empty(ui, Icon::Lightbulb, "No suggestions to review", advice, |ui| {
                desk.out.on(widgets::button(ui, Icon::Sparkles, "Look for goals"), Suggest);
            });
        }
        widgets::toolbar(ui, "suggestions", |ui| {
            widgets::ends(
                ui,
                |ui| widgets::aside(ui, "Dashed goals are only proposed."),
                |ui| {
                    if widgets::button(ui, Icon::CheckCheck, "Accept all").clicked() {
                        desk.out.send(Command::Annotate(
                            Change::AcceptAll,
                            study.rows.iter().map(|row| row.id).collect(),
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
                study.ghosts.len(),
                |ui, rows| {
                    for ghost in &study.ghosts[rows] {
                        self.suggestion(ui, sheet, *ghost);
                    }
                },
            );
        });
    }

    fn suggestion(&mut self, ui: &mut Ui, sheet: Sheet<'_>, ghost: usize) {
        let Sheet { desk, trace, study } = sheet;
        let Interval { goal, actions, .. } = &study.outline.intervals[ghost];
        let Some(first) = actions.first().and_then(|id| study.row(*id)) else { return };
        let (name, selected) = (
            study.roster.call(desk.model.game(), goal),
            desk.model.selection.interval == Some(ghost),
        );
        let summary = |ui: &mut Ui| {
            sheet.thumbnail(ui, first);
            let (top, bottom) = ui
                .available_rect_before_wrap()
                .shrink2(vec2(0.0, 8.0))
                .split_top_bottom_at_fraction(0.5);
            widgets::within(ui, top, |ui| sheet.goal_chip(ui, goal, Status::Suggested));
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
                    self.verdicts(ui, sheet, goal, Status::Suggested, "", &|| {
                        actions.iter().copied().collect()
                    })
                });
            });
        desk.out.on(response, Select::Interval(ghost));
    }

    /// From the right: the buttons that settle a goal of this status for some actions. `scope` ends their names.
    pub(super) fn verdicts(
        &mut self,
        ui: &mut Ui,
        Sheet { desk, study, .. }: Sheet<'_>,
        goal: &Call,
        status: Status,
        scope: &str,
        actions: &dyn Fn() -> BTreeSet<ActionId>,
    ) {
        type Verdict = (Icon, &'static str, Option<fn(Call) -> Change>);
        const CHANGE: Verdict = (Icon::Pencil, "Change", None);
        let verdicts: &[Verdict] = match status {
            Status::Authored => &[(Icon::X, "Remove", Some(Change::Remove)), CHANGE],
            Status::Suggested => &[
                (Icon::X, "Reject", Some(Change::Reject)),
                CHANGE,
                (Icon::Check, "Accept", Some(Change::Accept)),
            ],
            Status::Rejected => &[(Icon::RotateCcw, "Restore", Some(Change::Accept))],
        };
        let (name, gap) = (
            study.roster.call(desk.model.game(), goal),
            std::mem::take(&mut ui.spacing_mut().item_spacing.x),
        );
        for (icon, verb, change) in verdicts {
            if widgets::tool(ui, *icon, &format!("{verb} {name}{scope}")).clicked() {
                match change {
                    Some(change) => {
                        desk.out.send(Command::Annotate(change(goal.clone()), actions()))
                    }
                    None => {
                        self.draft = Some(Draft::replacing(goal));
                        desk.out.send(Select::Actions(actions().into_iter().collect()));
                    }
                }
            }
        }
        ui.spacing_mut().item_spacing.x = gap;
    }
}
