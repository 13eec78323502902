//! The list of breakpoints, and adding to it.

use egui::Ui;
use lucide_icons::Icon;

use super::RehearseWorkspace;
use crate::{
    game::Error,
    ide::{
        condition::MenuVocabulary,
        context::{CommandContext, ViewContext},
        dialogs::condition::ConditionForm,
        play::DebugCommand,
        theme::Tokens,
        widgets,
        workspace::Request,
    },
    index::LibraryIndex,
    library::{Behavior, Step},
    live::Breakpoint,
};

pub fn show(
    ui: &mut Ui,
    ViewContext { model, out, .. }: ViewContext<'_>,
    library_index: &LibraryIndex,
) {
    let set = &model.games.breakpoints;
    widgets::section(ui, "Pause when", |ui| {
        if set.is_empty() {
            widgets::note(
                ui,
                "Nothing pauses the run yet. Add a breakpoint below, or click left of a row of the goal tree.",
            );
        }
        for breakpoint in set {
            let words = words(breakpoint, library_index);
            let leading = |ui: &mut Ui| {
                widgets::icon(ui, Icon::CircleDot, Tokens::of(ui).bad);
                ui.add(egui::Label::new(&words).truncate());
            };
            let remove =
                |ui: &mut Ui| widgets::tool(ui, Icon::X, &format!("Remove breakpoint: {words}"));
            widgets::line(ui, leading, |ui| {
                out.on(remove(ui), DebugCommand::Break(breakpoint.clone()))
            });
        }
    });
    widgets::section(ui, "Add a breakpoint", |ui| {
        let (width, is_new) = (ui.available_width(), |(breakpoint, _): &(Breakpoint, String)| {
            !set.contains(breakpoint)
        });
        let goals = model
            .game()
            .goals
            .iter()
            .filter(|goal| library_index.library.behaviors_for(&goal.name).next().is_some());
        let goals = goals.map(|goal| (Breakpoint::Goal(goal.name.clone()), goal.name.to_string()));
        let goal = widgets::menu(ui, "Break on a goal", "On a goal…", width, goals.filter(is_new));
        let steps = library_index.steps().map(|(behavior, step)| {
            (Breakpoint::Step(step.id), step_name(library_index, behavior, step))
        });
        let step = widgets::menu(ui, "Break on a step", "On a step…", width, steps.filter(is_new));
        if let Some(breakpoint) = goal.or(step) {
            out.send(DebugCommand::Break(breakpoint));
        }
        out.on(widgets::button(ui, Icon::Funnel, "On a condition…"), AskCondition);
        if !set.contains(&Breakpoint::Failure) {
            out.on(
                widgets::button(ui, Icon::CircleX, "On any failure"),
                DebugCommand::Break(Breakpoint::Failure),
            );
        }
    });
}

fn step_name(library_index: &LibraryIndex, behavior: &Behavior, step: &Step) -> String {
    format!("“{}” in {}", library_index.glossary().deed(behavior, step), behavior.goal)
}

fn words(breakpoint: &Breakpoint, library_index: &LibraryIndex) -> String {
    match breakpoint {
        Breakpoint::Goal(goal) => format!("{goal} starts"),
        Breakpoint::Step(id) => match library_index.step(*id) {
            Some((behavior, step)) => {
                format!("{} starts", step_name(library_index, behavior, step))
            }
            None => "a step that this library no longer has".into(),
        },
        Breakpoint::Failure => "anything fails".into(),
        Breakpoint::Condition(condition) => library_index.glossary().wording().condition(condition),
    }
}

#[derive(Clone)]
struct AskCondition;

impl Request for AskCondition {
    type Workspace = RehearseWorkspace;

    fn carry_out(
        self,
        _: &mut RehearseWorkspace,
        cx: &mut CommandContext<'_>,
    ) -> Result<(), Error> {
        let model = &mut *cx.model;
        let mut vocabulary = MenuVocabulary::of(model);
        if let Some(run) = &model.games.run {
            vocabulary.note(&run.summary.state);
        }
        let mut form = ConditionForm::new("Break on a condition", vocabulary, None, |it| {
            DebugCommand::Break(Breakpoint::Condition(it))
        });
        form.advice = Some(
            "The run pauses each time that this comes true. If it speaks of the actor, any actor counts.",
        );
        form.button = (Icon::CircleDot, "Add breakpoint");
        cx.open_dialog(Box::new(form));
        Ok(())
    }
}
