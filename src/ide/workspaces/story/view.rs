//! The pages and panels of the Story workspace.

use egui::Ui;
use lucide_icons::Icon;

use super::{
    StoryState,
    actions::ActionsView,
    alternatives, bad_list, check,
    files::StoryFileCommand,
    forms::{FormContext, TypedNames},
    graph, inspector,
    open::OpenStory,
    play::{StageView, StoryPlayback},
    requests::StoryCommand,
    rules, suspense,
    text::TextView,
    world,
};
use crate::{
    ide::{command::Command, context::ViewContext, theme::Tokens, widgets},
    story::{SourceKind, SourceSpan},
};

pub const BAD_LIST: &str = "Bad list";
pub const SUSPENSE: &str = "Suspense";
pub const COURSE: &str = "Course";
pub const CHECK: &str = "Breaks";
pub const ALTERNATIVES: &str = "Other stories";

#[derive(Clone, Copy, Default, PartialEq)]
enum StoryPage {
    #[default]
    Plan,
    Actions,
    World,
    Text,
}

#[derive(Default)]
pub struct StoryView {
    page: StoryPage,
    actions: ActionsView,
    text: TextView,
    stage: StageView,
    typed_names: TypedNames,
    was_staged: bool,
}

impl StoryView {
    fn toolbar(
        &mut self,
        ui: &mut Ui,
        cx: ViewContext<'_, StoryState>,
        open: &OpenStory,
        is_staged: bool,
    ) {
        let pages = [
            (StoryPage::Plan, Icon::Workflow, "Plan"),
            (StoryPage::Actions, Icon::Zap, "Actions"),
            (StoryPage::World, Icon::Globe, "World"),
            (StoryPage::Text, Icon::Code, "Text"),
        ];
        let leading = |ui: &mut Ui| {
            for (page, icon, label) in pages {
                let (icon, label) = if is_staged && page == StoryPage::Plan {
                    (Icon::Theater, "On stage")
                } else {
                    (icon, label)
                };
                if widgets::tab(ui, icon, label, self.page == page).clicked() {
                    self.page = page;
                }
            }
            if open.has_errors() {
                widgets::icon(ui, Icon::CircleAlert, Tokens::of(ui).bad);
                widgets::aside(ui, "The story has errors");
            }
        };
        let mut plays = false;
        widgets::ends(ui, leading, |ui| {
            let (icon, label) =
                if cx.state.is_running { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
            let has_scene = open.file.as_ref().is_ok_and(|file| file.scene.is_some());
            let play = ui
                .add_enabled_ui(has_scene && open.valid_analysis().is_ok(), |ui| {
                    widgets::primary(ui, icon, label)
                })
                .inner;
            plays = play
                .on_disabled_hover_text("To play a story, give it a scene and mend its errors.")
                .clicked();
            cx.out.on(widgets::button(ui, Icon::RotateCcw, "Start over"), StoryPlayback::Reset);
        });
        if plays {
            cx.out.send(StoryPlayback::Toggle);
            self.page = StoryPage::Plan;
        }
    }

    pub fn show_action(&mut self, name: String) {
        (self.page, self.actions.chosen) = (StoryPage::Actions, name);
    }

    fn show_span(&mut self, span: SourceSpan) {
        self.page = StoryPage::Text;
        self.text.go_to(span);
    }
}

impl StoryView {
    pub fn centre(&mut self, ui: &mut Ui, cx: ViewContext<'_, StoryState>) {
        let Some(open) = &cx.state.open else {
            let advice = "A story is a world, what can be done in it, and an ending. Playact plans the way there.";
            return widgets::canvas(ui, |ui| {
                widgets::empty(ui, Icon::BookOpen, "No story yet", advice, |ui| {
                    cx.out
                        .on(widgets::primary(ui, Icon::Plus, "New story"), StoryCommand::NewStory);
                    cx.out.on(
                        widgets::button(ui, Icon::TreePalm, "Try the island"),
                        StoryFileCommand::Sample(0),
                    );
                });
            });
        };
        let staged = open
            .analysis
            .as_ref()
            .and_then(|analysis| Some((analysis, analysis.session.show.as_ref()?)));
        // The stage has taken the place of the plan.
        if !std::mem::replace(&mut self.was_staged, staged.is_some()) && staged.is_some() {
            cx.out.send(Command::ShowPanel(COURSE));
        }
        widgets::toolbar(ui, "story", |ui| self.toolbar(ui, cx, open, staged.is_some()));
        let forms = FormContext::of(cx, open);
        match (self.page, forms, staged) {
            (StoryPage::Plan, _, Some((analysis, show))) => self.stage.show(ui, cx, analysis, show),
            (StoryPage::Plan, ..) => widgets::canvas(ui, |ui| graph::show(ui, cx, open, false)),
            (StoryPage::Actions, Some(forms), _) => {
                self.actions.show(ui, forms, &mut self.typed_names)
            }
            (StoryPage::World, Some(forms), _) => world::show(ui, forms, &mut self.typed_names),
            (StoryPage::Text, ..) => self.text.show(ui, cx, open),
            _ => widgets::canvas(ui, |ui| {
                let advice =
                    "The forms need a text whose brackets match. The inspector says what is wrong.";
                widgets::empty(ui, Icon::Brackets, "The text cannot be read", advice, |ui| {
                    if widgets::primary(ui, Icon::Code, "Show the text").clicked() {
                        let error =
                            open.notes.iter().find(|note| note.is_error).map(|note| note.span);
                        self.show_span(error.unwrap_or(SourceSpan {
                            part: SourceKind::Story,
                            start: 0,
                            end: 0,
                        }));
                    }
                });
            }),
        }
    }

    pub fn inspector(&mut self, ui: &mut Ui, cx: ViewContext<'_, StoryState>) {
        let Some(open) = &cx.state.open else {
            return widgets::section(ui, "Story", |ui| {
                widgets::note(ui, "Make a story, and its player and scene are set here.")
            });
        };
        if let Some(span) = inspector::notes(ui, cx, open) {
            self.show_span(span);
        }
        let Some(forms) = FormContext::of(cx, open) else { return };
        match self.actions.selected(forms.outline).filter(|_| self.page == StoryPage::Actions) {
            Some((name, action)) => rules::show(ui, forms, name, action),
            None => inspector::settings(ui, forms),
        }
    }

    pub fn panel(&mut self, title: &str, ui: &mut Ui, cx: ViewContext<'_, StoryState>) {
        let open = cx.state.open.as_ref();
        match (title, open.and_then(|open| Some((open, open.analysis.as_ref()?)))) {
            (SUSPENSE, Some((_, analysis))) => suspense::show(ui, analysis),
            (COURSE, Some((open, _))) => widgets::canvas(ui, |ui| graph::show(ui, cx, open, true)),
            (CHECK, Some((_, analysis))) => check::show(ui, cx, analysis),
            (ALTERNATIVES, Some((open, analysis))) => alternatives::show(ui, cx, open, analysis),
            (_, Some((_, analysis))) => {
                widgets::scrolled(ui, "bad list", |ui| bad_list::show(ui, cx, analysis))
            }
            (_, None) => advise(ui, "This is filled in once a story has been read without errors."),
        }
    }
}

/// A line of advice in a panel that is too low for more.
pub fn advise(ui: &mut Ui, advice: &str) {
    egui::Frame::new().inner_margin(12).show(ui, |ui| widgets::note(ui, advice));
}
