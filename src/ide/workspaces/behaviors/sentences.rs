//! The library as sentences. Each part of one is a chip that opens its alternatives.

use std::collections::{BTreeSet, HashMap};

use egui::{
    Color32, FontId, Frame, Margin, Popup, PopupCloseBehavior, Rect, RichText, Role, ScrollArea,
    Sense, Shape, Ui, UiBuilder, WidgetInfo, vec2,
};
use lucide_icons::Icon;

use super::{
    commands::{LibraryCommand, Target},
    inspector, menus, warning_sign,
};
use crate::{
    ide::{
        context::ViewContext,
        sentence::SentenceView,
        theme::{GAP, RADIUS, Tokens, font},
        widgets,
    },
    index::LibraryIndex,
    library::{Behavior, ExpressionSlot, Id, Step},
    wording::{Paragraph, PartKind, Sentence},
};

const GUTTER: f32 = 26.0;
/// The room at a row's right for its evidence and its tools.
const TOOLS: f32 = 62.0;
/// Longer lines are hard to follow.
const WIDEST: f32 = 900.0;

#[derive(Default)]
pub(super) struct SentencesView {
    /// The height of each behavior when it was last in view, so that the others cost nothing.
    heights: HashMap<Id, f32>,
    /// Of the part that could be seen in the last frame.
    height: f32,
}

/// All that the rows are laid out from in one frame.
#[derive(Clone, Copy)]
pub(super) struct Page<'a> {
    pub cx: ViewContext<'a>,
    pub library_index: &'a LibraryIndex,
    /// The part whose alternatives are open, which belongs to what is selected.
    pub open: Option<ExpressionSlot>,
    pub running: &'a BTreeSet<Id>,
    /// Scrolls to what is selected.
    pub reveal: bool,
}

/// The part that the pointer is on.
pub(super) type Pointed = Option<(Target, ExpressionSlot)>;

impl SentencesView {
    pub fn show(&mut self, ui: &mut Ui, page: Page<'_>) -> Pointed {
        let (library_index, mut pointed) = (page.library_index, None);
        // A pane that opens below may cover the selected step.
        let has_shrunk = std::mem::replace(&mut self.height, ui.available_height()) > self.height;
        let page = Page { reveal: page.reveal || has_shrunk, ..page };
        let selected = Target::selected(page.cx.model).map(|target| target.behavior);
        let contents = |ui: &mut Ui| {
            ui.set_max_width(ui.available_width().min(WIDEST));
            ui.spacing_mut().item_spacing.y = 0.0;
            preamble(ui, library_index);
            for (behavior, paragraph) in
                library_index.behaviors.iter().zip(library_index.paragraphs())
            {
                let guess = 30.0 * (behavior.steps.len() + 1) as f32;
                let height = self.heights.get(&behavior.id).copied().unwrap_or(guess);
                let room = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), height));
                // The margin lets the keyboard's focus move on to a behavior that is out of view.
                if !ui.clip_rect().expand(ui.clip_rect().height()).intersects(room)
                    && selected != Some(behavior.id)
                {
                    ui.add_space(height);
                    continue;
                }
                let own = UiBuilder::new().scope_id(egui::Id::unique(("paragraph", behavior.id)));
                let shown = ui
                    .scope_builder(own, |ui| page.paragraph(ui, behavior, paragraph, &mut pointed));
                self.heights.insert(behavior.id, shown.response.rect.height());
            }
            if library_index.behaviors.is_empty() {
                widgets::note(
                    ui,
                    "This library has no behaviors. Give some actions a goal, and learn again.",
                );
            }
        };
        let area =
            ScrollArea::vertical().id_salt(("sentences", &library_index.name)).auto_shrink(false);
        area.show(ui, |ui| Frame::new().inner_margin(Margin::symmetric(10, 8)).show(ui, contents));
        pointed
    }
}

fn preamble(ui: &mut Ui, library_index: &LibraryIndex) {
    let lines = library_index.glossary().preamble();
    for line in &lines {
        Frame::new().inner_margin(Margin::symmetric(7, 2)).show(ui, |ui| widgets::note(ui, line));
    }
    ui.add_space(if lines.is_empty() { 0.0 } else { GAP });
}

impl Page<'_> {
    fn paragraph(
        self,
        ui: &mut Ui,
        behavior: &Behavior,
        paragraph: &Paragraph,
        pointed: &mut Pointed,
    ) {
        let (tokens, game) = (Tokens::of(ui), &self.library_index.library.game);
        let (target, colour) =
            (Target { behavior: behavior.id, step: None }, tokens.goal(game, &behavior.goal));
        self.row(ui, target, &format!("Behavior {}", paragraph.remark), |ui| {
            let remark =
                widgets::chip_width(ui, &paragraph.remark).min(ui.available_width() * 0.45);
            ui.allocate_ui(vec2(ui.available_width() - remark, 0.0), |ui| {
                ui.take_available_width();
                self.sentence(
                    ui,
                    target,
                    &paragraph.heading,
                    (font::bold(14.0), Some(colour)),
                    pointed,
                )
            });
            let rect = Rect::from_min_size(ui.cursor().min, vec2(remark, 24.0));
            widgets::within(ui, rect, |ui| {
                widgets::ends(ui, |_| {}, |ui| widgets::aside(ui, &paragraph.remark))
            });
        });
        for (step, line) in behavior.steps.iter().zip(&paragraph.steps) {
            let target = Target { step: Some(step.id), ..target };
            self.row(ui, target, &format!("Step {}", line.sentence), |ui| {
                self.gutter(ui, target, step, line.number, colour);
                ui.allocate_ui(vec2(ui.available_width() - TOOLS, 0.0), |ui| {
                    ui.take_available_width();
                    ui.vertical(|ui| {
                        let verb = step.task.goal().map(|goal| tokens.goal(game, goal));
                        self.sentence(
                            ui,
                            target,
                            &line.sentence,
                            (FontId::proportional(13.5), verb),
                            pointed,
                        );
                        self.remarks(ui, behavior, step);
                    })
                });
                let rect = Rect::from_min_size(ui.cursor().min, vec2(TOOLS, 23.0));
                widgets::within(ui, rect, |ui| {
                    widgets::ends(ui, |_| {}, |ui| self.tools(ui, target, step))
                });
            });
        }
        let left_out = behavior.left_out.iter().map(|(name, times)| {
            format!(
                "Left out: {name}, shown {}, in which no pattern was found.",
                widgets::count(*times, "time")
            )
        });
        for note in
            behavior.steps.is_empty().then(|| "Do nothing.".to_owned()).into_iter().chain(left_out)
        {
            let margin = Margin { left: GUTTER as i8 + 7, ..Margin::symmetric(0, 3) };
            Frame::new().inner_margin(margin).show(ui, |ui| widgets::note(ui, note));
        }
        ui.add_space(GAP * 1.5);
    }

    /// A heading or a step, which a click selects.
    fn row(self, ui: &mut Ui, target: Target, name: &str, contents: impl FnOnce(&mut Ui)) {
        let (tokens, ground) = (Tokens::of(ui), ui.painter().add(Shape::Noop));
        let builder =
            UiBuilder::new().id_salt((target.behavior, target.step)).sense(Sense::click());
        let response = ui
            .scope_builder(builder, |ui| {
                ui.take_available_width();
                ui.style_mut().interaction.selectable_labels = false;
                (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) =
                    (vec2(0.0, 1.0), 0.0);
                Frame::new()
                    .inner_margin(Margin::symmetric(4, 2))
                    .show(ui, |ui| ui.horizontal_top(contents));
            })
            .response;
        let is_selected = Target::selected(self.cx.model) == Some(target);
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, name));
        let fill = match target.step {
            _ if is_selected => tokens.canvas.lerp_to_gamma(tokens.accent, 0.14),
            Some(step) if self.running.contains(&step) => {
                tokens.canvas.lerp_to_gamma(tokens.good, 0.14)
            }
            _ if response.contains_pointer() || response.has_focus() => tokens.panel,
            _ => Color32::TRANSPARENT,
        };
        ui.painter().set(ground, Shape::rect_filled(response.rect, RADIUS, fill));
        if is_selected && self.reveal {
            response.scroll_to_me(None);
        }
        if target.step.is_none() {
            let warnings = self.library_index.warnings_on(target.behavior, None);
            warning_sign(
                ui,
                response.id.with("warning"),
                response.rect.left_top() + vec2(-1.0, 14.0),
                warnings,
            );
        }
        menus::on_right_click(&response, self.cx, self.library_index, target);
        self.cx.out.on(response, target.select());
    }

    /// A step's warning, or else its number or the sign of a standing rule.
    fn gutter(
        self,
        ui: &mut Ui,
        target: Target,
        step: &Step,
        number: Option<usize>,
        colour: Color32,
    ) {
        let (rect, response) = ui.allocate_exact_size(vec2(GUTTER, 23.0), Sense::hover());
        let warnings = self.library_index.warnings_on(target.behavior, target.step);
        if warning_sign(ui, response.id.with("warning"), rect.center(), warnings) {
            return;
        }
        let icon = |icon: Icon| (icon.unicode().to_string(), font::icon(13.0));
        let is_running = self.running.contains(&step.id);
        let (text, font) = match number {
            _ if is_running => icon(Icon::CirclePlay),
            Some(number) => (format!("{number}."), font::body()),
            None if step.repeats() => icon(Icon::Repeat),
            None => icon(Icon::CornerDownRight),
        };
        let colour = if is_running { Tokens::of(ui).good } else { colour };
        ui.painter().text(rect.center(), egui::Align2::CENTER_CENTER, text, font, colour);
        if step.repeats() {
            response.on_hover_text(
                "A standing rule: it starts whenever it can. Those above it come first.",
            );
        }
    }

    fn sentence(
        self,
        ui: &mut Ui,
        target: Target,
        sentence: &Sentence,
        (font, verb): (FontId, Option<Color32>),
        pointed: &mut Pointed,
    ) {
        let mut view = SentenceView::new(sentence, font);
        (view.verb, view.open) =
            (verb, self.open.filter(|_| Target::selected(self.cx.model) == Some(target)));
        for (kind, response) in view.show(ui) {
            if kind != PartKind::Task {
                menus::on_right_click(&response, self.cx, self.library_index, target);
            }
            let step = target.step.and_then(|id| self.library_index.step(id));
            match (kind, step) {
                (PartKind::Slot(slot), _) => {
                    if response.hovered() || response.has_focus() {
                        *pointed = Some((target, slot));
                    }
                    self.cx.out.on(response, LibraryCommand::Choose(target, slot));
                }
                (PartKind::Setting, Some((behavior, step))) => {
                    let popup = Popup::from_toggle_button_response(&response)
                        .id(response.id.with("settings"));
                    popup.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
                        ui.set_width(270.0);
                        inspector::run_options(ui, self.cx, behavior, step);
                    });
                    self.cx.out.on(response, target.select());
                }
                _ => {
                    Popup::menu(&response)
                        .show(|ui| menus::items(ui, self.cx, self.library_index, target));
                    self.cx.out.on(response, target.select());
                }
            }
        }
    }

    /// The author's comment, and the questions that are open.
    fn remarks(self, ui: &mut Ui, behavior: &Behavior, step: &Step) {
        let corrections: Vec<&str> = step.corrections.iter().map(|name| name.as_str()).collect();
        let corrected = (!corrections.is_empty())
            .then(|| format!("As corrected in {}", corrections.join(", ")));
        for note in Some(step.note.clone()).filter(|it| !it.is_empty()).into_iter().chain(corrected)
        {
            Frame::new()
                .inner_margin(Margin::symmetric(3, 0))
                .show(ui, |ui| widgets::note(ui, note));
        }
        for question in behavior.questions.iter().filter(|question| question.step == step.id) {
            let (text, colour) = (
                self.library_index.glossary().question(behavior, question),
                Tokens::of(ui).warning,
            );
            let words = (
                widgets::mark(Icon::CircleQuestionMark).color(colour),
                RichText::new(&text).size(12.5).color(colour),
            );
            ui.spacing_mut().button_padding = vec2(3.0, 2.0);
            let button =
                ui.add(widgets::wrapping_button(words.0, words.1).frame_when_inactive(false));
            self.cx.out.on(
                button.accessible_name(text),
                LibraryCommand::Ask(behavior.id, question.clone()),
            );
        }
    }

    /// The share of the demonstrations that agree, or on the selected row a way to add a part.
    fn tools(self, ui: &mut Ui, target: Target, step: &Step) {
        let tokens = Tokens::of(ui);
        if Target::selected(self.cx.model) == Some(target) {
            let button = widgets::tool(ui, Icon::Ellipsis, "More for this step");
            Popup::menu(&button).show(|ui| menus::items(ui, self.cx, self.library_index, target));
            return;
        }
        let all = step.args.iter().map(|arg| arg.evidence).chain([step.evidence]);
        let worst = all.max_by_key(|evidence| evidence.against).unwrap_or_default();
        let mark = self.library_index.library.edits.mark(target.behavior, target.step);
        if !mark.is_empty() {
            ui.label(RichText::new(mark).small().color(tokens.keyword));
        } else if worst.support + worst.against > 0 {
            let text = format!("{} of {}", worst.support, worst.support + worst.against);
            let colour = if worst.against == 0 { tokens.weak } else { tokens.warning };
            let tip = format!("{text} demonstrated moments agree with this step.");
            ui.label(RichText::new(text).small().color(colour)).on_hover_text(tip);
        }
    }
}
