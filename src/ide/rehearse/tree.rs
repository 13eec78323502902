//! The planner's live goal tree.

use egui::{Color32, Label, RichText, ScrollArea, Ui};
use lucide_icons::Icon;

use crate::{
    game::{Call, Name},
    ide::{
        command::{Desk, Select},
        live::Live,
        theme::Tokens,
        widgets,
    },
    library::script,
    planner::{Branch, BranchKind, Progress},
    sandbox::rts::AGENT,
    trace::Status,
};

const ROW: f32 = 24.0;
const INDENT: f32 = 13.0;

pub fn show(ui: &mut Ui, desk: Desk<'_>, unit: &mut Option<Name>) {
    ui.take_available_space();
    let run = desk.model.games.run.as_ref();
    let Some((run, root)) = run.and_then(|run| Some((run, run.game.seat(run.side).planner()?.tree(AGENT)?))) else {
        let advice = "Press Run. The goals that the library pursues appear here as it plays.";
        return widgets::empty(ui, Icon::ListTree, "Goal tree", advice, |_| {});
    };
    let mut rows = Vec::new();
    flatten(&root, 0, &mut rows);
    egui::Frame::new().inner_margin(6).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.add_space(6.0);
            widgets::title(ui, "Goal tree");
        });
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, rows.len(), |ui, visible| {
            rows[visible].iter().for_each(|(branch, depth)| row(ui, desk, run, branch, *depth, unit));
        });
    });
}

fn flatten<'a>(branch: &'a Branch, depth: usize, rows: &mut Vec<(&'a Branch, usize)>) {
    rows.push((branch, depth));
    branch.children.iter().for_each(|child| flatten(child, depth + 1, rows));
}

fn badge(branch: &Branch, tokens: &Tokens) -> (Icon, Color32, &'static str) {
    match (branch.progress, branch.kind) {
        (Progress::Waiting, BranchKind::Rule) => (Icon::Repeat, tokens.weak, "waiting"),
        (Progress::Running, BranchKind::Rule) => (Icon::Repeat, tokens.keyword, "running"),
        (Progress::Waiting, _) => (Icon::CircleDashed, tokens.weak, "waiting"),
        (Progress::Running, _) => (Icon::CirclePlay, tokens.keyword, "running"),
        (Progress::Interrupted, _) => (Icon::CirclePause, tokens.warning, "interrupted"),
        (Progress::Succeeded, _) => (Icon::CircleCheck, tokens.good, "succeeded"),
        (Progress::Skipped, _) => (Icon::CircleMinus, tokens.weak, "skipped"),
        (Progress::Failed, _) => (Icon::CircleX, tokens.bad, "failed"),
    }
}

fn row(ui: &mut Ui, desk: Desk<'_>, run: &Live, branch: &Branch, depth: usize, unit: &mut Option<Name>) {
    let (tokens, game) = (Tokens::of(ui), desk.model.game());
    let (icon, colour, progress) = badge(branch, tokens);
    let is_call = matches!(branch.kind, BranchKind::Goal | BranchKind::Action);
    let call = branch.label.parse::<Call>().ok().filter(|_| is_call);
    // A rule's guard would push what it does out of sight, so that is left to the tooltip.
    let step = branch.step.zip(desk.model.reading.as_ref()).and_then(|(id, reading)| reading.step(id));
    let label = call.map(|call| run.roster.call(game, &call)).or(step.map(|(_, step)| script::call(step)));
    let label = label.unwrap_or_else(|| branch.label.clone());
    let words = |ui: &mut Ui| {
        let (left, y) = (ui.cursor().left() + 7.5, ui.max_rect().y_range());
        for level in 0..depth {
            ui.painter().vline(left + level as f32 * INDENT, y, tokens.line());
        }
        ui.add_space(depth as f32 * INDENT);
        ui.spacing_mut().item_spacing.x = 6.0;
        widgets::icon(ui, icon, colour);
        let quiet = !is_call && branch.progress != Progress::Running;
        match branch.goal.as_ref().filter(|_| branch.kind == BranchKind::Goal) {
            Some(goal) => {
                widgets::chip(ui, &label, tokens.goal(game, goal), Status::Authored);
            }
            None => {
                let text = RichText::new(&label).size(12.0).color(if quiet { tokens.weak } else { tokens.text });
                ui.add(Label::new(text).truncate().show_tooltip_when_elided(false));
            }
        }
    };
    let actor = |ui: &mut Ui| {
        if let Some(actor) = branch.actor.as_ref().filter(|_| branch.kind == BranchKind::Action) {
            widgets::aside(ui, run.roster.label(actor));
        }
        if branch.note.is_some() {
            widgets::icon(ui, Icon::Info, tokens.warning);
        }
    };
    let (name, selected) = (format!("{label}: {progress}"), branch.actor.is_some() && branch.actor == *unit);
    let response = widgets::row(ui, &name, selected, ROW, |ui| widgets::ends(ui, words, actor));
    if response.clicked() {
        *unit = branch.actor.clone();
        branch.step.into_iter().for_each(|step| desk.out.send(Select::Step(step)));
    }
    response.on_hover_ui(|ui| {
        ui.label(if is_call { &label } else { &branch.label });
        widgets::note(ui, branch.note.as_ref().map_or(progress.into(), |note| format!("{progress}: {note}")));
    });
}
