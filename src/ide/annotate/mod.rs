//! Saying what each action of a trace was for.

mod draft;
mod goals;
mod picture;
mod suggestions;
mod table;

use egui::{Panel, Ui};
use lucide_icons::Icon;

use self::draft::Draft;
use super::{
    command::{Desk, Topic},
    learning::Suggest,
    model::{Row, Study, Workspace},
    picture::Camera,
    shell,
    theme::Tokens,
    view::View,
    widgets,
};
use crate::{
    game::Call,
    trace::{ActionId, Status, Trace},
};

pub const PART: super::parts::Part = super::parts::Part { bindings, ..super::parts::Part::NONE };

#[derive(Default)]
pub struct State {}

fn bindings(_: &super::model::Model) -> Vec<super::command::Binding> {
    use egui::{Key, Modifiers};

    use super::command::{Binding, Reach, Select};
    let all = [
        Binding::new("Select downwards", Select::NextAction(1, Reach::Range)).keys(Modifiers::SHIFT, Key::ArrowDown),
        Binding::new("Select upwards", Select::NextAction(-1, Reach::Range)).keys(Modifiers::SHIFT, Key::ArrowUp),
        Binding::new("Next action", Select::NextAction(1, Reach::Only)).key(Key::ArrowDown),
        Binding::new("Previous action", Select::NextAction(-1, Reach::Only)).key(Key::ArrowUp),
        Binding::new("Select all actions", Select::AllActions).keys(Modifiers::COMMAND, Key::A),
        Binding::new("Suggest goals", Suggest).keys(Modifiers::COMMAND, Key::G),
    ];
    all.map(|binding| binding.within(&[super::model::Workspace::Annotate])).into()
}

#[derive(Default)]
pub struct AnnotateView {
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
    trace: Option<std::path::PathBuf>,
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
        Some(Self { desk, trace: &desk.model.trace()?.content, study: desk.model.study.as_ref()? })
    }

    fn goal_chip(self, ui: &mut Ui, goal: &Call, status: Status) {
        let game = self.desk.model.game();
        widgets::chip(ui, &self.study.roster.call(game, goal), Tokens::of(ui).goal(game, &goal.name), status);
    }

    fn thumbnail(self, ui: &mut Ui, row: Row) {
        let (rect, _) = ui.allocate_exact_size(table::THUMBNAIL, egui::Sense::hover());
        if let Some(moment) = self.desk.model.moment(row.entry, Some(row.shown(self.trace))) {
            self.desk.gallery.paint(ui, rect, (&self.study.identity, row.id), || moment);
        }
    }
}

impl AnnotateView {
    pub fn show_suggestions(&mut self) {
        self.listing_suggestions = true;
    }

    fn toolbar(&mut self, ui: &mut Ui, Sheet { desk, study, .. }: Sheet<'_>) {
        let tabs = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            self.listing_suggestions &= !widgets::tab(ui, Icon::List, "Actions", !self.listing_suggestions).clicked();
            let label = match study.suggestions.len() {
                0 => "Suggestions".into(),
                count => format!("Suggestions ({count})"),
            };
            self.listing_suggestions |= widgets::tab(ui, Icon::Lightbulb, &label, self.listing_suggestions).clicked();
            ui.add_space(8.0);
            widgets::aside(ui, format!("{} of {} annotated", study.annotated, study.rows.len()));
        };
        widgets::ends(ui, tabs, |ui| {
            desk.out.on(widgets::primary(ui, Icon::GraduationCap, "Learn…"), Topic::Learn);
            let tip = "Propose goals from their success conditions. Nothing that you wrote is changed.";
            desk.out.on(widgets::button(ui, Icon::Sparkles, "Suggest").on_hover_text(tip), Suggest);
        });
    }
}

impl View for AnnotateView {
    fn centre(&mut self, ui: &mut Ui, desk: Desk<'_>) {
        let Some(sheet) = Sheet::of(desk) else { return widgets::canvas(ui, |ui| no_trace(ui, desk)) };
        if self.trace != desk.model.selection.trace {
            *self = Self {
                trace: desk.model.selection.trace.clone(),
                prefers_drawing: self.prefers_drawing,
                ..Self::default()
            };
        }
        widgets::toolbar(ui, "annotate", |ui| self.toolbar(ui, sheet));
        let (frame, width) = (Tokens::of(ui).panel_frame(0), ui.available_width());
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
        if !sheet.trace.header.about.is_empty() {
            widgets::section(ui, "About this trace", |ui| widgets::note(ui, &sheet.trace.header.about));
        }
    }
}

fn no_trace(ui: &mut Ui, Desk { model, out, .. }: Desk<'_>) {
    if model.project.is_rts() {
        widgets::empty(
            ui,
            Icon::Film,
            "No trace yet",
            "Play a game to show what should be learned, or import a microRTS replay.",
            |ui| {
                out.on(widgets::primary(ui, Icon::Gamepad2, "Record a game"), Workspace::Demonstrate);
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
            widgets::warning(ui, &shell::worded(Some(desk.model), problem));
        }
        if desk.model.trace().is_some_and(|trace| !trace.unread.is_empty()) {
            widgets::note(
                ui,
                "The rest of the trace is here. The file as it was is backed up before it is first changed.",
            );
        }
    });
}
