//! The scene as a whole: its toolbar, its own fields, its problems and the list of its things.

use egui::Ui;
use lucide_icons::Icon;

use super::{commands::SceneEdit, fields};
use crate::{
    ide::{
        context::ViewContext,
        games::stage::{call_fields, portrait},
        scenes::{OpenScene, SceneCommand},
        theme::{ROW, Tokens},
        widgets,
    },
    project::{files, scenes::SCENE_ENDING},
    sandbox::stage::{Kind, Problem, Scene, Words},
};

pub fn toolbar(ui: &mut Ui, ViewContext { model, out, .. }: ViewContext<'_>, open: &OpenScene) {
    let heading = |ui: &mut Ui| {
        let scenes = model
            .project
            .texts(SCENE_ENDING)
            .map(|text| (SceneCommand::Open(text.path.clone()), text.name()));
        let choices =
            scenes.chain(super::commands::new_scenes().map(|(label, edit)| (edit, label.into())));
        let chosen = widgets::menu(ui, "Open scene", &files::stem(&open.path), 170.0, choices);
        if let Some(edit) = chosen {
            out.send(edit);
        }
        if !open.problems.is_empty() {
            widgets::icon(ui, Icon::CircleAlert, Tokens::of(ui).bad);
            out.on(
                ui.link(widgets::count(open.problems.len(), "problem")),
                SceneEdit::Select(None),
            );
        }
    };
    widgets::ends(ui, heading, |ui| {
        let play = ui
            .add_enabled_ui(open.problems.is_empty(), |ui| {
                widgets::primary(ui, Icon::Play, "Play the scene")
            })
            .inner;
        let play = play.on_hover_text(widgets::with_keys(
            ui,
            "Play a character, with the others in their roles (Ctrl+R)",
        ));
        out.on(
            play.on_disabled_hover_text("Mend its problems first"),
            SceneCommand::Perform(Some(open.path.clone()), None),
        );
    });
}

fn problems(ui: &mut Ui, cx: ViewContext<'_>, open: &OpenScene, scene: &Scene) {
    let mut show = |problem: &Problem, callout: fn(&mut Ui, &str)| {
        callout(ui, &problem.error.to_string());
        if let Some(id) = &problem.thing {
            let button = widgets::button(
                ui,
                Icon::Crosshair,
                &format!("Show {}", call_fields::label_of(scene, id)),
            );
            cx.out.on(button, SceneEdit::Select(Some(id.clone())));
        }
    };
    for problem in &open.problems {
        show(problem, widgets::failure);
    }
    for problem in &open.warnings {
        show(problem, widgets::warning);
    }
}

fn words(ui: &mut Ui, words: &mut Words) {
    widgets::note(ui, "A line with one of these tells of a love or a hatred, or gives offence.");
    let Words { love, hate, insult, denial, you, me } = words;
    for (name, list) in [
        ("Love", love),
        ("Hate", hate),
        ("Insult", insult),
        ("Denial", denial),
        ("You", you),
        ("Me", me),
    ] {
        let typed = widgets::field(ui, name, |ui, width| {
            widgets::settled_text(ui, &format!("Words for {name}"), &list.join(" "), "", width)
        });
        if let Some(typed) = typed {
            *list = typed.split_whitespace().map(Into::into).collect();
        }
    }
}

pub fn form(ui: &mut Ui, cx: ViewContext<'_>, open: &OpenScene, scene: &Scene) {
    let mut new = scene.clone();
    if !open.problems.is_empty() || !open.warnings.is_empty() {
        widgets::section(ui, "Problems", |ui| problems(ui, cx, open, scene));
    }
    widgets::section(ui, "Scene", |ui| {
        fields::text(ui, "Title", &mut new.name, "");
        fields::paragraph(ui, "About", &mut new.about, "What happens here");
        widgets::field(ui, "Library", |ui, width| {
            let libraries =
                cx.model.project.libraries().map(|library| (Some(library.name()), library.name()));
            let first = cx.model.project.libraries().next().map(|library| library.name());
            let unnamed = first.map_or("None".into(), |name| format!("The first: {name}"));
            let choices = [(None, unnamed.clone())].into_iter().chain(libraries);
            let chosen = widgets::menu(
                ui,
                "Library",
                scene.library.as_deref().unwrap_or(&unnamed),
                width,
                choices,
            );
            if let Some(library) = chosen {
                new.library = library;
            }
        });
    });
    widgets::section(ui, "Everyone knows", |ui| {
        fields::references(ui, "Add to what everyone knows", scene, &mut new.known)
    });
    widgets::section(ui, "Things", |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for piece in Kind::ALL.into_iter().rev().flat_map(|kind| scene.of_kind(kind)) {
            let remark = match (&piece.inside, piece.at) {
                (Some(holder), _) => call_fields::label_of(scene, holder),
                (None, None) => "offstage".into(),
                _ => piece.kind.to_string(),
            };
            let title = scene.label(piece);
            let row = widgets::row(ui, &format!("Edit {title}"), false, ROW, |ui| {
                if ui.is_rect_visible(ui.max_rect()) {
                    portrait(ui, &piece.to_entity(), ROW - 4.0);
                    widgets::entry(ui, &title, &remark);
                }
            });
            cx.out.on(row, SceneEdit::Select(Some(piece.id.clone())));
        }
    });
    widgets::section(ui, "Words", |ui| words(ui, &mut new.words));
    if new != *scene {
        fields::send(ui, cx, "the scene", [scene, &new], new.clone());
    }
}
