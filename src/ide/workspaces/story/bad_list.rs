//! All that the player can do now, what the mediator would make of each, and what has happened so
//! far.

use egui::{Color32, Label, Response, RichText, Role, Sense, Shape, Ui, UiBuilder, WidgetInfo};
use lucide_icons::Icon;

use super::{StoryState, open::StoryAnalysis, play::StoryPlayback};
use crate::{
    ide::{
        conduct,
        context::ViewContext,
        theme::{RADIUS, Tokens},
        widgets,
    },
    story::{Choice, ChoiceKind, PlanStatus, Ruling, Story},
    wording::{Conduct, StoryWording},
};

const MOST_ROWS: usize = 60;

/// For a ruling, or with `None` for another character's step.
pub fn sign(ruling: Option<Ruling>, tokens: &Tokens) -> (Icon, Color32) {
    match ruling {
        None => (Icon::Users, tokens.weak),
        Some(Ruling::Allow) => (Icon::Check, tokens.good),
        Some(Ruling::Accommodate) => (Icon::Route, tokens.keyword),
        Some(_) => (Icon::ShieldAlert, tokens.warning),
    }
}

fn lines(ui: &mut Ui, (icon, colour): (Icon, Color32), words: &str, remark: &str) {
    ui.spacing_mut().interact_size.y = 0.0;
    ui.horizontal_top(|ui| {
        widgets::icon(ui, icon, colour);
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.add(Label::new(words).wrap().selectable(false));
            if !remark.is_empty() {
                ui.add(Label::new(RichText::new(remark).small().weak()).wrap().selectable(false));
            }
        });
    });
}

/// A row that wraps, and can be clicked.
pub fn entry(
    ui: &mut Ui,
    name: &str,
    sign: (Icon, Color32),
    words: &str,
    remark: &str,
) -> Response {
    let ground = ui.painter().add(Shape::Noop);
    let shown = ui.scope_builder(UiBuilder::new().id_salt(name).sense(Sense::click()), |ui| {
        ui.take_available_width();
        lines(ui, sign, words, remark);
    });
    let response = shown.response;
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    if response.contains_pointer() || response.has_focus() {
        ui.painter().set(
            ground,
            Shape::rect_filled(
                response.rect.expand2([6.0, 3.0].into()),
                RADIUS,
                Tokens::of(ui).raised,
            ),
        );
    }
    response
}

fn ruling_summary(story: &Story, choice: &Choice, tokens: &Tokens) -> ((Icon, Color32), String) {
    let broken = choice.threatens.first().map_or(String::new(), |link| {
        format!("Undoes “{}”. ", StoryWording::literal(story, link.literal))
    });
    let Some(decision) = choice.decision() else {
        return match choice.kind {
            _ if choice.is_listed => {
                ((Icon::Hourglass, tokens.weak), format!("{broken}Not decided yet."))
            }
            ChoiceKind::Constituent => {
                (sign(Some(Ruling::Allow), tokens), "A step of the plan.".into())
            }
            _ => ((Icon::Minus, tokens.weak), String::new()),
        };
    };
    let sign = sign(Some(choice.outcome(decision.happened).ruling), tokens);
    let Some(happened) = decision.happened else {
        return (sign, "Refused: someone else has no reason to take part.".into());
    };
    match &decision.course {
        _ if happened != choice.act => {
            (sign, format!("{broken}Intervene: {}", story.sentence(happened)))
        }
        _ if choice.kind == ChoiceKind::Consistent => (sign, "It does no harm.".into()),
        PlanStatus::Planned(plan) => {
            (sign, format!("{broken}Accommodate, in {}.", widgets::count(plan.steps.len(), "step")))
        }
        other => (
            (Icon::CircleAlert, tokens.bad),
            format!(
                "{broken}Nothing stops it, and {}.",
                StoryWording::message(story, &other.trouble().unwrap_or_default())
            ),
        ),
    }
}

pub fn show(
    ui: &mut Ui,
    cx: ViewContext<'_, StoryState>,
    StoryAnalysis { story, session, .. }: &StoryAnalysis,
) {
    let (tokens, mediator) = (Tokens::of(ui), &session.mediator);
    let (mut safe, threats): (Vec<&Choice>, Vec<&Choice>) =
        mediator.choices().iter().partition(|choice| !choice.is_listed);
    safe.sort_by_key(|choice| choice.kind != ChoiceKind::Constituent);
    let nothing = match story.player {
        Some(_) => [
            "The player has nothing harmless to do now.",
            "Nothing that the player can do now threatens the plan.",
        ],
        None => {
            ["Choose the player in the inspector.", "Without a player, nothing threatens the plan."]
        }
    };
    for ((heading, choices), nothing) in
        [("Safe", safe), ("Threats", threats)].into_iter().zip(nothing)
    {
        widgets::section(ui, heading, |ui| {
            for choice in choices.iter().take(MOST_ROWS) {
                let (words, (sign, remark)) =
                    (story.sentence(choice.act), ruling_summary(story, choice, tokens));
                let row = ui
                    .push_id(choice.act, |ui| {
                        entry(ui, &format!("Try: {words}"), sign, &words, &remark)
                    })
                    .inner;
                cx.out.on(row, StoryPlayback::Try(choice.act));
            }
            match choices.len() {
                0 => drop(widgets::note(ui, nothing)),
                count if count > MOST_ROWS => {
                    drop(widgets::note(ui, format!("And {} more.", count - MOST_ROWS)))
                }
                _ => {}
            }
        });
    }
    if session.show.is_none() && !mediator.cues().is_empty() {
        widgets::section(ui, "The others' turn", |ui| {
            for (act, words) in mediator.cues().into_iter().map(|act| (act, story.sentence(act))) {
                cx.out.on(
                    entry(ui, &format!("Cue: {words}"), sign(None, tokens), &words, ""),
                    StoryPlayback::Cue(act),
                );
            }
        });
    }
    if let Some(show) = &session.show {
        conduct::ask(ui, show.stage.others(show.player), |actor| {
            let reason = match mediator.course().steps().iter().find(|act| {
                story.task.act(**act).actor().is_some_and(|it| story.entity(it) == actor)
            }) {
                Some(act) => format!("Its next step in the plan: {}", story.sentence(*act)),
                None => "The plan has no step left for it.".into(),
            };
            Some(Conduct::on_stage(&show.stage, &show.pursuits, actor, reason))
        });
    }
    widgets::section(ui, "So far", |ui| {
        for it in session.show.iter().flat_map(|show| show.failures.iter().rev().take(3)) {
            widgets::warning(ui, it);
        }
        for happening in session.log.iter().rev().take(MOST_ROWS) {
            ui.scope(|ui| {
                lines(ui, sign(happening.ruling, tokens), &story.sentence(happening.act), "")
            });
        }
        if session.log.is_empty() {
            widgets::note(ui, "Click an action above to try it, and see the plan follow.");
        }
    });
}
