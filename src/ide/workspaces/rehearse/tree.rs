//! The planner's live goal tree.

use std::collections::HashSet;

use egui::{Color32, Id, Label, Rect, RichText, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;

use crate::{
    game::{Call, capitalised},
    ide::{
        command::Select,
        context::ViewContext,
        play::{DebugCommand, LiveView},
        theme::{Tokens, font},
        widgets,
    },
    live::Breakpoint,
    planner::{Branch, BranchKind, BranchStatus},
    trace::Status,
};

const ROW: f32 = 24.0;
const INDENT: f32 = 12.0;

#[derive(Default)]
pub struct GoalTree {
    folded: HashSet<Id>,
}

struct TreeRow<'a> {
    branch: &'a Branch,
    depth: usize,
    /// Stays the same while the node lives.
    key: Id,
}

impl GoalTree {
    pub fn show(&mut self, ui: &mut Ui, cx: ViewContext<'_>) {
        ui.take_available_space();
        let Some(run) = cx.model.games.run.as_ref().filter(|run| !run.summary.trees.is_empty())
        else {
            let advice = match &cx.model.games.run {
                Some(run) if run.game().remote().is_some() => {
                    "Your game's agents appear here once it starts them."
                }
                _ => "Press Run. The goals that the library pursues appear here as it plays.",
            };
            return widgets::empty(ui, Icon::ListTree, "No goal is live", advice, |_| {});
        };
        let mut rows = Vec::new();
        for root in &run.summary.trees {
            self.flatten(root, 0, Id::unique("goal tree"), &mut rows);
        }
        egui::Frame::new().inner_margin(6).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ScrollArea::vertical().auto_shrink(false).show_rows(
                ui,
                ROW,
                rows.len(),
                |ui, visible| {
                    for row in &rows[visible] {
                        self.row(ui, cx, run, row);
                    }
                },
            );
        });
    }

    fn flatten<'a>(
        &self,
        branch: &'a Branch,
        depth: usize,
        above: Id,
        rows: &mut Vec<TreeRow<'a>>,
    ) {
        let key = above.with((&branch.label, &branch.actor, branch.step));
        rows.push(TreeRow { branch, depth, key });
        if !self.folded.contains(&key) {
            for child in &branch.children {
                self.flatten(child, depth + 1, key, rows);
            }
        }
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        cx: ViewContext<'_>,
        run: &LiveView,
        &TreeRow { branch, depth, key }: &TreeRow<'_>,
    ) {
        let (tokens, game) = (Tokens::of(ui), cx.model.game());
        let (icon, colour, progress) = badge(branch, tokens);
        let is_call = matches!(branch.kind, BranchKind::Goal | BranchKind::Action);
        let call = branch.label.parse::<Call>().ok().filter(|_| is_call);
        // A rule's guard would push what it does out of sight, so that is left to the tooltip.
        let step = branch
            .step
            .zip(cx.model.library_index.as_ref())
            .and_then(|(id, index)| Some((index.glossary(), index.step(id)?)));
        let label = match (call, &branch.actor) {
            (Some(call), Some(actor))
                if branch.kind == BranchKind::Action && game.action(&call.name).is_some() =>
            {
                Some(run.labels.action(game, &game.action_for(actor, &call)))
            }
            (Some(call), _) => Some(run.labels.call(game, &call)),
            (None, _) => {
                step.map(|(glossary, (behavior, step))| capitalised(&glossary.deed(behavior, step)))
            }
        };
        let label = label.unwrap_or_else(|| branch.label.clone());
        let (is_folded, mut fold) = (self.folded.contains(&key), false);
        let words = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            gutter(ui, cx, branch, &label);
            let (left, y) = (ui.cursor().left() + 6.0, ui.max_rect().y_range());
            for level in 0..depth {
                ui.painter().vline(left + level as f32 * INDENT, y, tokens.line());
            }
            ui.add_space(depth as f32 * INDENT);
            fold = chevron(ui, (!branch.children.is_empty()).then_some(is_folded), &label);
            widgets::icon(ui, icon, colour);
            ui.add_space(2.0);
            let quiet = !is_call && branch.status != BranchStatus::Running;
            match branch.goal.as_ref().filter(|_| branch.kind == BranchKind::Goal) {
                Some(goal) => widgets::chip(ui, &label, tokens.goal(game, goal), Status::Authored),
                None => {
                    let text = RichText::new(&label).size(12.0).color(if quiet {
                        tokens.weak
                    } else {
                        tokens.text
                    });
                    ui.add(Label::new(text).truncate().show_tooltip_when_elided(false))
                }
            }
        };
        let actor = |ui: &mut Ui| {
            if let Some(actor) = branch.actor.as_ref().filter(|_| branch.kind == BranchKind::Action)
            {
                widgets::aside(ui, run.labels.label(actor));
            }
            if branch.note.is_some() {
                widgets::icon(ui, Icon::Info, tokens.warning);
            }
        };
        let selected = branch.actor.is_some()
            && branch.actor.as_ref() == run.asked.as_ref().map(|(actor, _)| actor);
        let response = widgets::row(ui, &format!("{label}: {progress}"), selected, ROW, |ui| {
            widgets::ends(ui, words, actor)
        });
        if fold && !self.folded.remove(&key) {
            self.folded.insert(key);
        }
        if response.clicked() {
            if let Some(actor) = &branch.actor {
                cx.out.send(DebugCommand::Ask(Some(actor.clone())));
            }
            if let Some(step) = branch.step {
                cx.out.send(Select::Step(step));
            }
        }
        response.on_hover_ui(|ui| {
            ui.label(step.map_or(label.clone(), |(glossary, (behavior, step))| {
                glossary.step(behavior, step).to_string()
            }));
            let unstarted = run
                .summary
                .explanation
                .iter()
                .flat_map(|it| &it.unstarted)
                .find(|it| Some(it.step) == branch.step && !is_call);
            let reason =
                unstarted.zip(cx.model.library_index.as_ref()).map(|(unstarted, index)| {
                    index
                        .glossary()
                        .reason(&index.behaviors, unstarted, &|value| run.labels.value(value, true))
                });
            let note = reason
                .zip(run.asked_actor())
                .map(|(reason, actor)| format!("for {}, {}", run.labels.label(actor), reason.cause))
                .or(branch.note.clone());
            widgets::note(ui, note.map_or(progress.into(), |note| format!("{progress}: {note}")));
        });
    }
}

fn badge(branch: &Branch, tokens: &Tokens) -> (Icon, Color32, &'static str) {
    match (branch.status, branch.kind) {
        (BranchStatus::Waiting, BranchKind::Rule) => (Icon::Repeat, tokens.weak, "waiting"),
        (BranchStatus::Running, BranchKind::Rule) => (Icon::Repeat, tokens.keyword, "running"),
        (BranchStatus::Waiting, _) => (Icon::CircleDashed, tokens.weak, "waiting"),
        (BranchStatus::Running, _) => (Icon::CirclePlay, tokens.keyword, "running"),
        (BranchStatus::Interrupted, _) => (Icon::CirclePause, tokens.warning, "interrupted"),
        (BranchStatus::Succeeded, _) => (Icon::CircleCheck, tokens.good, "succeeded"),
        (BranchStatus::Skipped, _) => (Icon::CircleMinus, tokens.weak, "skipped"),
        (BranchStatus::Failed, _) => (Icon::CircleX, tokens.bad, "failed"),
    }
}

/// The dot that sets a breakpoint on a goal or a step.
fn gutter(ui: &mut Ui, cx: ViewContext<'_>, branch: &Branch, label: &str) {
    let (tokens, row) = (Tokens::of(ui), ui.max_rect());
    let (rect, response) = ui.allocate_exact_size(vec2(11.0, ROW), Sense::click());
    let goal = branch.goal.clone().filter(|_| branch.kind == BranchKind::Goal);
    let Some(breakpoint) = goal.map(Breakpoint::Goal).or(branch.step.map(Breakpoint::Step)) else {
        return;
    };
    let (is_set, name) =
        (cx.model.games.breakpoints.contains(&breakpoint), format!("Break at {label}"));
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, is_set, &name));
    if is_set
        || response.has_focus()
        || ui.rect_contains_pointer(Rect::from_x_y_ranges(row.x_range(), rect.y_range()))
    {
        ui.painter().circle_filled(
            rect.center(),
            4.5,
            tokens.bad.gamma_multiply(if is_set { 1.0 } else { 0.35 }),
        );
    }
    cx.out.on(response.on_hover_text("Pause when this starts"), DebugCommand::Break(breakpoint));
}

/// Says whether it was clicked. A leaf has only the room for one.
fn chevron(ui: &mut Ui, folded: Option<bool>, label: &str) -> bool {
    let (rect, response) = ui.allocate_exact_size(
        vec2(12.0, ROW),
        if folded.is_some() { Sense::click() } else { Sense::hover() },
    );
    let Some(folded) = folded else { return false };
    let (icon, verb) =
        if folded { (Icon::ChevronRight, "Unfold") } else { (Icon::ChevronDown, "Fold") };
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{verb} {label}")));
    let font = font::icon(12.0);
    ui.painter().text(
        rect.center(),
        egui::Align2::CENTER_CENTER,
        icon.unicode(),
        font,
        Tokens::of(ui).weak,
    );
    response.clicked()
}
