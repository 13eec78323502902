//! What is wrong with a story, and its settings as a whole.

use egui::{DragValue, Ui};
use lucide_icons::Icon;

use super::{
    StoryState, bad_list::entry, forms::FormContext, open::OpenStory, requests::StoryCommand,
};
use crate::{
    ide::{context::ViewContext, model::error_text, theme::Tokens, widgets},
    project::scenes::SCENE_ENDING,
    story::{SourceSpan, StoryFile, Suspense},
    wording::StoryWording,
};

const MOST_NOTES: usize = 30;

/// Lists the errors and warnings, and gives the location of one that was clicked.
pub fn notes(ui: &mut Ui, cx: ViewContext<'_, StoryState>, open: &OpenStory) -> Option<SourceSpan> {
    let (tokens, mut clicked) = (Tokens::of(ui), None);
    if let Err(error) = &open.file {
        widgets::section(ui, "Problems", |ui| {
            widgets::failure(ui, &error_text(Some(cx.model), error))
        });
    } else if !open.notes.is_empty() {
        let mut notes: Vec<_> = open.notes.iter().collect();
        notes.sort_by_key(|note| !note.is_error);
        widgets::section(ui, "Problems", |ui| {
            for (index, note) in notes.iter().take(MOST_NOTES).enumerate() {
                let sign = if note.is_error {
                    (Icon::CircleAlert, tokens.bad)
                } else {
                    (Icon::TriangleAlert, tokens.warning)
                };
                let (line, _) = note.span.position(open.sources.text(note.span.part));
                let location = format!(
                    "{}, line {line}",
                    ["Domain", "Problem", "Story file"][note.span.part as usize]
                );
                let row = ui
                    .push_id(index, |ui| {
                        entry(ui, &format!("Go to {location}"), sign, &note.message, &location)
                    })
                    .inner;
                clicked = row.clicked().then_some(note.span).or(clicked);
            }
            if notes.len() > MOST_NOTES {
                widgets::note(
                    ui,
                    format!("{} more are marked in the text.", notes.len() - MOST_NOTES),
                );
            }
        });
    }
    clicked
}

/// A menu of names, or none.
pub fn optional(
    ui: &mut Ui,
    label: &str,
    current: Option<&String>,
    names: impl Iterator<Item = String>,
) -> Option<Option<String>> {
    let choices =
        [(None, "none".to_owned())].into_iter().chain(names.map(|name| (Some(name.clone()), name)));
    widgets::field(ui, label, |ui, width| {
        widgets::menu(ui, label, current.map_or("none", String::as_str), width, choices)
    })
}

pub fn settings(ui: &mut Ui, forms: FormContext<'_>) {
    let file = forms.file;
    widgets::section(ui, "Playing", |ui| {
        let name = |object: &String| StoryWording(file).term(object);
        let objects =
            forms.outline.objects.iter().map(|it| (Some(it.name.clone()), name(&it.name)));
        let choices = [(None, "none".to_owned())].into_iter().chain(objects);
        let current = file.player.as_ref().map_or("none".into(), name);
        let menu = |ui: &mut Ui, width| widgets::menu(ui, "Player", &current, width, choices);
        if let Some(player) = widgets::field(ui, "Player", menu) {
            forms.revise("choose the player", |file| file.player = player);
        }
        let scenes = forms.cx.model.project.texts(SCENE_ENDING).map(|scene| scene.name());
        if let Some(scene) = optional(ui, "Scene", file.scene.as_ref(), scenes) {
            forms.cx.out.send(StoryCommand::ChooseScene(scene));
        }
        let mut seconds = file.patience.unwrap_or(StoryFile::PATIENCE);
        widgets::field(ui, "Patience", |ui, _| {
            let field = DragValue::new(&mut seconds)
                .range(0.0..=60.0)
                .clamp_existing_to_range(false)
                .speed(0.05)
                .suffix(" s");
            if ui.add(field).accessible_name("Patience").changed() {
                forms.keep_revising("change the patience", |file| file.patience = Some(seconds));
            }
        });
        widgets::note(ui, "An undecided action waits this long, and is then accommodated.");
    });
    widgets::section(ui, "Telling", |ui| telling(ui, forms));
}

fn telling(ui: &mut Ui, forms: FormContext<'_>) {
    let (own, analysis) = (&forms.file.suspense, forms.open.analysis.as_ref());
    let [count, point, told] = analysis
        .and_then(|it| Some(it.suspense.as_ref()?.as_ref().ok()?.sizes()))
        .unwrap_or_default();
    let point = own.point.unwrap_or(point);
    type Field = fn(&mut Suspense) -> &mut Option<usize>;
    let rows: [(&str, &str, Field, usize, usize); 3] = [
        ("Point", "events have happened", |it| &mut it.point, point, count.max(point)),
        ("Tell", "of those", |it| &mut it.events, own.events.unwrap_or(told), point),
        (
            "Foresight",
            "steps for the reader",
            |it| &mut it.depth,
            own.depth.unwrap_or(Suspense::usual_depth(count)),
            40,
        ),
    ];
    for (label, unit, field, mut number, most) in rows {
        widgets::field(ui, label, |ui, _| {
            let drag = DragValue::new(&mut number)
                .range(0..=most)
                .clamp_existing_to_range(false)
                .speed(0.05);
            if ui.add(drag).accessible_name(label).changed() {
                forms.keep_revising(
                    format!("change the telling's {}", label.to_lowercase()),
                    |it| *field(&mut it.suspense) = Some(number),
                );
            }
            widgets::aside(ui, unit);
        });
    }
    let has_plot = !own.plot.is_empty();
    widgets::note(
        ui,
        if has_plot {
            "The events are a plot of the story's own."
        } else {
            "The events are those of the plan. To tell others, try them in the bad list."
        },
    );
    if let Some(analysis) = analysis.filter(|analysis| !analysis.session.log.is_empty())
        && widgets::button(ui, Icon::ScrollText, "Tell what was played").clicked()
    {
        let mediator = &analysis.session.mediator;
        let plot = analysis
            .story
            .task
            .act_texts(&[mediator.history(), mediator.course().steps()].concat());
        forms.revise("tell what was played", |file| {
            (file.suspense.plot, file.suspense.point) = (plot, None)
        });
    }
    if has_plot && widgets::button(ui, Icon::Workflow, "Tell the plan instead").clicked() {
        forms.revise("tell the plan", |file| {
            (file.suspense.plot, file.suspense.point) = (Vec::new(), None)
        });
    }
}
