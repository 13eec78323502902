//! The library as sentences, as a script and as a graph, which are views of one thing and can all
//! be edited, and the intervals that it came from.

mod board;
mod changes;
mod chooser;
mod commands;

mod draft;
mod graph;

mod inspector;
mod intervals;
mod menus;
mod probe;
mod question;
mod report;
mod running;
mod script;
mod sentences;

use egui::{Align2, Panel, Popup, Pos2, Rect, Role, Sense, Ui, Vec2, WidgetInfo};
use lucide_icons::Icon;

use self::{
    board::StepBoard,
    chooser::Chooser,
    commands::{LibraryCommand, Target},
    graph::GraphView,
    question::QuestionPane,
    script::ScriptView,
    sentences::{Page, SentencesView},
};
use crate::{
    game::{Expr, capitalised},
    ide::{
        command::{Binding, Command, DialogKind},
        context::{CommandContext, ViewContext},
        model::Model,
        theme::{Tokens, font},
        timeline::Probe,
        widgets,
        workspace::{Event, PINS, PanelLocation, TIMELINE, Workspace, WorkspaceId, WorkspaceTab},
    },
    index::LibraryIndex,
    library::{ExpressionSlot, Id, Warning},
};

const EDITS: &str = "Edits";
/// From this width on, the script and the graph stand side by side.
const ROOM_FOR_BOTH: f32 = 1080.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Sentences,
    Script,
    Hierarchy,
    Intervals,
}

impl Tab {
    const ALL: [Self; 4] = [Self::Sentences, Self::Script, Self::Hierarchy, Self::Intervals];

    fn label(self) -> (Icon, &'static str) {
        match self {
            Self::Sentences => (Icon::TextQuote, "Sentences"),
            Self::Script => (Icon::ScrollText, "Script"),
            Self::Hierarchy => (Icon::Network, "Hierarchy"),
            Self::Intervals => (Icon::ChartNoAxesGantt, "Intervals"),
        }
    }
}

#[derive(Default)]
struct BehaviorsWorkspace {
    tab: Tab,
    script: ScriptView,
    graph: GraphView,
    sentences: SentencesView,
    chooser: Option<Chooser>,
    question: Option<QuestionPane>,
    board: StepBoard,
    /// The step and the expression that are pointed at or being changed, to be drawn on the board.
    pointed: Option<(Id, Expr)>,
    /// The part that another workspace has asked to have changed.
    requested: Option<(Id, ExpressionSlot)>,
    /// The run was started from here, and is to pause when the author turns to something else.
    plays_run: bool,
    last_changes: u64,
    hides_findings: bool,
    drafts: draft::ScriptDrafts,
    /// The condition that this workspace last put on the timeline.
    probe: Option<Probe>,
}

impl BehaviorsWorkspace {
    fn show(&mut self, tab: Tab) {
        (self.tab, self.graph, self.last_changes) = (tab, GraphView::default(), 0);
    }

    fn toolbar(&self, ui: &mut Ui, cx @ ViewContext { model, out, .. }: ViewContext<'_>) {
        let tabs = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for (tab, (icon, label)) in Tab::ALL.map(|tab| (tab, tab.label())) {
                out.on(widgets::tab(ui, icon, label, self.tab == tab), LibraryCommand::Show(tab));
            }
        };
        let is_wide = ui.available_width() > 960.0;
        let button = |ui: &mut Ui, icon, label| {
            if is_wide { widgets::button(ui, icon, label) } else { widgets::tool(ui, icon, label) }
        };
        widgets::ends(ui, tabs, |ui| {
            let Some(library_index) = &model.library_index else { return };
            out.on(widgets::primary(ui, Icon::Play, "Try it"), WorkspaceId::REHEARSE);
            out.on(widgets::button(ui, Icon::GraduationCap, "Learn…"), DialogKind::Learn);
            out.on(button(ui, Icon::Share, "Export…"), DialogKind::Export);
            Popup::menu(&button(ui, Icon::PenLine, "Write a behavior"))
                .show(|ui| menus::goals(ui, cx));
            if !library_index.warnings.is_empty() {
                let (count, tint) = (library_index.warnings.len(), Tokens::of(ui).warning);
                let sign = egui::Button::new((
                    widgets::mark(Icon::TriangleAlert).color(tint),
                    count.to_string(),
                ));
                let name = format!("Show {}", widgets::count(count, "warning"));
                out.on(
                    ui.add(sign).accessible_name(&*name).on_hover_text(name),
                    Command::ShowPanel(EDITS),
                );
            }
        });
    }

    fn library(
        &mut self,
        ui: &mut Ui,
        cx: ViewContext<'_>,
        library_index: &LibraryIndex,
        reveal: bool,
    ) {
        let tokens = Tokens::of(ui);
        self.chooser.take_if(|chooser| Some(chooser.target) != Target::selected(cx.model));
        self.question.take_if(|pane| Some(pane.question.step) != cx.model.selection.step);
        // A pane needs the room.
        report::show(
            ui,
            cx,
            &library_index.findings,
            !self.hides_findings && self.chooser.is_none() && self.question.is_none(),
        );
        running::bar(ui, cx);
        let height = ui.available_height();
        let pane = Panel::bottom(widgets::sized_id(ui, "chooser"))
            .frame(tokens.panel_frame(0))
            .resizable(true);
        let pane = pane
            .default_size((height * 0.7).min(340.0))
            .size_range(120.0..=(height - 40.0).max(120.0));
        let had_pane = self.chooser.is_some() || self.question.is_some();
        if self.chooser.is_some() {
            self.chooser
                .take_if(|chooser| !pane.show(ui, |ui| chooser.show(ui, cx, library_index)).inner);
        } else {
            self.question.take_if(|question| {
                !pane.show(ui, |ui| question.show(ui, cx, library_index)).inner
            });
        }
        // The report above was laid out while the pane was still open.
        if had_pane && self.chooser.is_none() && self.question.is_none() {
            ui.ctx().request_repaint();
        }
        self.pointed = self.chooser.as_ref().and_then(Chooser::pointed);
        if self.tab == Tab::Sentences {
            let (open, running) =
                (self.chooser.as_ref().map(|it| it.slot), &running::steps(cx.model));
            let part = self.sentences.show(ui, Page { cx, library_index, open, running, reveal });
            let pointed = part.and_then(|(target, slot)| {
                let (behavior, step) = library_index.step(target.step?)?;
                Some((step.id, slot.marked(behavior, step)?))
            });
            self.pointed = pointed.or(self.pointed.take());
            return;
        }
        if self.tab == Tab::Hierarchy {
            return self.graph.show(ui, cx, library_index, reveal);
        }
        if ui.available_width() >= ROOM_FOR_BOTH {
            let beside =
                Panel::right(widgets::sized_id(ui, "hierarchy")).frame(tokens.canvas_frame());
            let beside = beside
                .default_size(ui.available_width() * 0.52)
                .size_range(240.0..=ui.available_width() - 360.0);
            beside.show(ui, |ui| self.graph.show(ui, cx, library_index, reveal));
        }
        let draft = self.drafts.current(cx.model).map(|draft| &draft.source);
        self.script.show(ui, cx, library_index, draft, reveal);
    }
}

pub(super) fn create() -> Box<dyn Workspace> {
    Box::<BehaviorsWorkspace>::default()
}

impl Workspace for BehaviorsWorkspace {
    fn tab(&self) -> WorkspaceTab {
        WorkspaceTab::new(WorkspaceId::BEHAVIORS, Icon::Workflow)
    }

    fn bindings(&self, model: &Model) -> Vec<Binding> {
        commands::bindings(model, self.drafts.current(model).is_some())
    }

    fn refresh(&mut self, model: &Model) {
        let had_draft = self.drafts.current(model).is_some();
        self.drafts.recover(model);
        // A draft can be seen and mended only in the script.
        if !had_draft && self.drafts.current(model).is_some() {
            self.tab = Tab::Script;
        }
    }

    fn advance(&mut self, cx: &mut CommandContext<'_>, seconds: f32) {
        if let Some((step, slot)) = self.requested.take()
            && let Some((behavior, _)) =
                cx.model.library_index.as_ref().and_then(|it| it.step(step))
        {
            cx.send(LibraryCommand::Choose(
                Target { behavior: behavior.id, step: Some(step) },
                slot,
            ));
        }
        running::advance(cx, seconds);
        self.drafts.save(cx);
        probe::follow(self, cx);
    }

    fn on_event(&mut self, event: &Event, model: &mut Model) {
        if let Event::PartChosen(step, slot) = event {
            self.requested = Some((*step, *slot));
        }
        if matches!(event, Event::FocusLost) {
            if let Some(run) =
                model.games.run.as_mut().filter(|_| std::mem::take(&mut self.plays_run))
            {
                run.paused = true;
            }
            // What the author goes on to try or export is what they typed. A draft with errors
            // stays a draft.
            let _ = self.drafts.apply(model);
        }
    }

    fn centre(&mut self, ui: &mut Ui, cx: ViewContext<'_>) {
        widgets::toolbar(ui, "behaviors", |ui| self.toolbar(ui, cx));
        let changes = cx.model.selection.changes;
        let reveal = std::mem::replace(&mut self.last_changes, changes) != changes;
        widgets::canvas(ui, |ui| match (self.tab, &cx.model.library_index) {
            (Tab::Intervals, _) => intervals::show(ui, cx, reveal),
            (_, Some(library_index)) => self.library(ui, cx, library_index, reveal),
            (_, None) => {
                let advice =
                    "Annotate a trace with goals, or let Playact suggest them, and then learn.";
                widgets::empty(ui, Icon::Workflow, "Nothing learned yet", advice, |ui| {
                    match cx.model.trace_index {
                        Some(_) => cx.out.on(
                            widgets::primary(ui, Icon::GraduationCap, "Learn…"),
                            DialogKind::Learn,
                        ),
                        None => cx.out.on(
                            widgets::primary(ui, Icon::Film, "Get a trace"),
                            WorkspaceId::ANNOTATE,
                        ),
                    }
                    Popup::menu(&widgets::button(ui, Icon::PenLine, "Write a behavior"))
                        .show(|ui| menus::goals(ui, cx));
                });
            }
        });
    }

    fn inspector(&mut self, ui: &mut Ui, cx: ViewContext<'_>) {
        match self.tab {
            Tab::Intervals => intervals::legend(ui, cx),
            _ => {
                if let Some(library_index) = &cx.model.library_index {
                    inspector::taught::show(
                        ui,
                        cx,
                        library_index,
                        &mut self.board,
                        self.pointed.as_ref(),
                    );
                }
                inspector::show(ui, cx)
            }
        }
    }

    fn panels(&self) -> &'static [(&'static str, PanelLocation)] {
        &[
            (TIMELINE, PanelLocation::Below),
            (EDITS, PanelLocation::WithInspector),
            (PINS, PanelLocation::Below),
        ]
    }

    fn panel(&mut self, _: &str, ui: &mut Ui, cx: ViewContext<'_>) {
        changes::show(ui, cx);
    }
}

/// Paints a sign that tells of some warnings, and says whether there are any.
fn warning_sign<'a>(
    ui: &Ui,
    id: egui::Id,
    centre: Pos2,
    warnings: impl Iterator<Item = &'a Warning>,
) -> bool {
    let mut texts: Vec<String> = warnings.map(|warning| sentence(&warning.text)).collect();
    texts.dedup();
    if !texts.is_empty() {
        let tokens = Tokens::of(ui);
        ui.painter().circle_filled(centre, 9.0, tokens.wash(tokens.warning));
        ui.painter().text(
            centre,
            Align2::CENTER_CENTER,
            Icon::TriangleAlert.unicode(),
            font::icon(12.0),
            tokens.warning,
        );
        let response =
            ui.interact(Rect::from_center_size(centre, Vec2::splat(18.0)), id, Sense::hover());
        response.widget_info(|| {
            WidgetInfo::labeled(Role::Label, true, format!("Warning: {}", texts.join(" ")))
        });
        response.on_hover_text(texts.join("\n"));
    }
    !texts.is_empty()
}

fn sentence(text: &str) -> String {
    capitalised(text) + "."
}
