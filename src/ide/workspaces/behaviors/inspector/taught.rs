//! The section at the top of the inspector, with the board on which a step's parts are drawn.

use egui::{Rect, Sense, Ui, vec2};
use lucide_icons::Icon;

use crate::{
    game::Expr,
    ide::{
        command::Select,
        context::ViewContext,
        theme::{RADIUS, Tokens, font},
        widgets,
        workspace::WorkspaceId,
        workspaces::behaviors::board::StepBoard,
    },
    index::LibraryIndex,
    library::{Id, Step},
    trace::ActionId,
};

/// It keeps its height whatever is pointed at, so that the controls below it stay put.
pub fn show(
    ui: &mut Ui,
    cx: ViewContext<'_>,
    library_index: &LibraryIndex,
    board: &mut StepBoard,
    pointed: Option<&(Id, Expr)>,
) {
    let selection = &cx.model.selection;
    let shown =
        pointed.map(|(step, _)| *step).or(selection.step).and_then(|id| library_index.step(id));
    let selected = shown.map(|(_, step)| step).filter(|step| Some(step.id) == selection.step);
    let source = if selected.is_some() { selection.source } else { 0 };
    let tools = |ui: &mut Ui| selected.map(|step| paging(ui, cx, step));
    widgets::section_with(ui, "Taught by", tools, |ui| {
        let width = ui.available_width().floor();
        let height = (width * 0.72).min(ui.ctx().content_rect().height() * 0.26).floor();
        let (rect, _) = ui.allocate_exact_size(vec2(width, height), Sense::hover());
        let moment = shown.and_then(|of| board.moment(cx.model, library_index, of, source));
        let location = moment.map(|it| format!("{}, at time {}", it.trace, widgets::time(it.time)));
        let Some((of, location)) = shown.zip(location) else {
            placeholder(
                ui,
                rect,
                if shown.is_some() {
                    "No demonstration shows this step."
                } else {
                    "Point at a part to see it here."
                },
            );
            widgets::aside(ui, " ");
            return;
        };
        let action =
            selected.and_then(|step| action(ui, cx, step, pointed.is_none().then_some(rect)));
        if action.as_ref().is_none_or(|(_, has_screenshot)| !has_screenshot) {
            board.show(ui, cx, rect, of, pointed.map(|(_, expr)| expr));
        }
        widgets::aside(
            ui,
            action.map_or(location.clone(), |(words, _)| format!("{words}, in {location}")),
        );
    });
}

fn placeholder(ui: &Ui, rect: Rect, text: &str) {
    let tokens = Tokens::of(ui);
    ui.painter().rect_filled(rect, RADIUS, tokens.canvas);
    ui.painter().text(rect.center(), egui::Align2::CENTER_CENTER, text, font::small(), tokens.weak);
}

fn paging(ui: &mut Ui, ViewContext { model, out, .. }: ViewContext<'_>, step: &Step) {
    let (index, total) = (model.selection.source, step.sources.len());
    if total == 0 {
        return;
    }
    ui.spacing_mut().item_spacing.x = 2.0;
    out.on(widgets::tool(ui, Icon::Tags, "Show in the trace"), WorkspaceId::ANNOTATE);
    let turn = |by: usize| Select::Source { step: step.id, source: (index + by) % total };
    ui.add_enabled_ui(total > 1, |ui| {
        out.on(widgets::tool(ui, Icon::ChevronRight, "Next moment"), turn(1));
        widgets::aside(ui, format!("{} of {total}", index + 1));
        out.on(widgets::tool(ui, Icon::ChevronLeft, "Previous moment"), turn(total - 1));
    });
}

/// The demonstrated action in words, and whether the game's own screenshot of it was painted in
/// `rect`.
fn action(
    ui: &Ui,
    ViewContext { model, thumbnails, .. }: ViewContext<'_>,
    step: &Step,
    rect: Option<Rect>,
) -> Option<(String, bool)> {
    let source = step.sources.get(model.selection.source)?;
    let is_open = model.trace().is_some_and(|it| source.trace == it.content.name.as_str());
    let trace_index = model.trace_index.as_ref().filter(|_| is_open)?;
    let row = trace_index.row(trace_index.shown_for(ActionId(source.action))?)?;
    let moment = model.moment(row.entry, Some(row.shown(&trace_index.trace)))?;
    let (action, labels) = (moment.action.as_ref()?, &trace_index.labels);
    let words =
        format!("{}: {}", labels.label(&action.actor), labels.action(&trace_index.game, action));
    let rect = rect.filter(|_| moment.screenshot.is_some());
    if let Some(rect) = rect {
        thumbnails.paint(ui, rect, (&trace_index.identity, row.id), || moment);
    }
    Some((words, rect.is_some()))
}
