//! The form of the selected thing.

use egui::Ui;
use lucide_icons::Icon;

use super::{character, commands::SceneEdit, fields};
use crate::{
    ide::{
        context::ViewContext,
        games::stage::{call_fields, draw},
        scenes::OpenScene,
        widgets,
    },
    sandbox::stage::{Kind, Piece, Purpose, Scene},
};

pub fn form(ui: &mut Ui, cx: ViewContext<'_>, open: &OpenScene, scene: &Scene, piece: &Piece) {
    let (mut new, out) = (piece.clone(), cx.out);
    let tools = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        out.on(
            widgets::tool_with_tip(ui, Icon::X, "Back to the scene", "Back to the scene (Escape)"),
            SceneEdit::Select(None),
        );
        out.on(
            widgets::tool_with_tip(ui, Icon::Trash, "Delete", "Delete (Del)"),
            SceneEdit::Delete,
        );
        out.on(
            widgets::tool_with_tip(ui, Icon::Copy, "Duplicate", "Duplicate (Ctrl+D)"),
            SceneEdit::Duplicate,
        );
    };
    let mut renamed = None;
    widgets::section_with(ui, &format!("{:?}", piece.kind), tools, |ui| {
        let own = open.problems.iter().filter(|problem| problem.thing.as_ref() == Some(&piece.id));
        for problem in own {
            widgets::failure(ui, problem.error.cause());
        }
        // Other files follow the name, so it counts only once it is whole.
        let name = widgets::field(ui, "Name", |ui, width| {
            widgets::settled_text(ui, "Name", &piece.name, &piece.id, width)
        });
        new.name = name.unwrap_or_else(|| piece.name.clone());
        renamed = widgets::field(ui, "Id", |ui, width| {
            widgets::settled_text(ui, "Id", &piece.id, "", width)
        });
        fields::paragraph(ui, "About", &mut new.about, "A note for yourself");
        if let looks @ [first, _, ..] = draw::looks(piece.kind) {
            let current = if piece.look.is_empty() { first } else { piece.look.as_str() };
            let choices = looks.iter().map(|look| (look.to_string(), look.to_string()));
            let chosen = widgets::field(ui, "Look", |ui, width| {
                widgets::menu(ui, "Look", current, width, choices)
            });
            if let Some(look) = chosen {
                new.look = look;
            }
        }
        location(ui, scene, &mut new);
        flags(ui, scene, &mut new);
    });
    if matches!(piece.kind, Kind::Container | Kind::Character) {
        contents(ui, cx, scene, piece);
    }
    widgets::section(ui, "Attributes", |ui| {
        fields::record(ui, "attribute", scene, &mut new.attributes)
    });
    match piece.kind {
        Kind::Character => character::sections(ui, cx, scene, &mut new),
        Kind::Prop | Kind::Fixture => {
            widgets::section(ui, "When it is used", |ui| purpose(ui, scene, &mut new))
        }
        _ => {}
    }
    if new != *piece {
        let mut changed = scene.clone();
        // A room that is moved takes along what stands in it.
        new.at
            .filter(|at| piece.kind == Kind::Room && Some(*at) != piece.at)
            .inspect(|at| changed.shift(&piece.id, *at));
        if let Some(old) = changed.piece_mut(&piece.id) {
            *old = new.clone();
        }
        fields::send(ui, cx, &piece.id, [piece, &new], changed);
    }
    if let Some(id) = renamed {
        out.send(SceneEdit::Rename(id.into()));
    }
}

fn location(ui: &mut Ui, scene: &Scene, piece: &mut Piece) {
    if piece.kind.moves() {
        let current = match (&piece.inside, piece.at) {
            (Some(holder), _) => call_fields::label_of(scene, holder),
            (None, at) => if at.is_some() { "On the floor" } else { "Offstage" }.into(),
        };
        let holder = piece.inside.as_ref().and_then(|id| scene.piece(id)?.at);
        let room = scene
            .of_kind(Kind::Room)
            .find_map(|room| room.area().filter(|it| it.is_valid()))
            .map(|area| area.centre());
        let floor = piece.at.or(holder).or(room).unwrap_or_default();
        let holders = scene.things.iter().filter(|it| {
            piece.kind == Kind::Prop && matches!(it.kind, Kind::Container | Kind::Character)
        });
        let choices =
            [((Some(floor), None), "On the floor".into()), ((None, None), "Offstage".into())]
                .into_iter();
        let choices =
            choices.chain(holders.map(|it| ((None, Some(it.id.clone())), scene.label(it))));
        let chosen = widgets::field(ui, "Where", |ui, width| {
            widgets::menu(ui, "Where", &current, width, choices)
        });
        if let Some(location) = chosen {
            (piece.at, piece.inside) = location;
        }
    }
    if piece.at.is_some() || !piece.kind.moves() {
        let mut at = piece.at.unwrap_or_default();
        widgets::field(ui, "Cell", |ui, width| {
            call_fields::pair(ui, ["Cell x", "Cell y"].map(Into::into), &mut at, 0, width)
        });
        piece.at = (piece.at.is_some() || at != [0, 0]).then_some(at);
    }
    if piece.kind.has_size() {
        let mut size = piece.size.unwrap_or([1, 1]);
        widgets::field(ui, "Size", |ui, width| {
            call_fields::pair(ui, ["Width", "Height"].map(Into::into), &mut size, 1, width)
        });
        piece.size = (piece.size.is_some() || size != [1, 1]).then_some(size);
    }
}

fn flags(ui: &mut Ui, scene: &Scene, piece: &mut Piece) {
    let mut flag = |fits: bool, flag: &mut bool, name: &str| {
        fits && widgets::field(ui, "", |ui, _| ui.checkbox(flag, name).changed())
    };
    flag(piece.kind == Kind::Character, &mut piece.playable, "Playable");
    flag(piece.kind == Kind::Fixture, &mut piece.flat, "Can be walked over");
    if flag(piece.kind == Kind::Container, &mut piece.lidless, "Has no lid") {
        (piece.open, piece.locked, piece.key) = (false, false, None);
    }
    if piece.kind.shuts() && !piece.lidless {
        let states = [((true, false), "Open"), ((false, false), "Shut"), ((false, true), "Locked")]
            .map(|(it, name)| (it, name.into()));
        let chosen = widgets::field(ui, "State", |ui, _| {
            widgets::segments(ui, &(piece.open, piece.locked), states)
        });
        if let Some(state) = chosen {
            (piece.open, piece.locked) = state;
        }
        fields::reference(ui, "Key", scene, &[Kind::Prop], &mut piece.key);
    }
}

fn contents(ui: &mut Ui, cx: ViewContext<'_>, scene: &Scene, holder: &Piece) {
    widgets::section(ui, if holder.kind == Kind::Character { "Carries" } else { "Holds" }, |ui| {
        let held: Vec<&Piece> =
            scene.things.iter().filter(|piece| piece.inside.as_ref() == Some(&holder.id)).collect();
        if held.is_empty() {
            return drop(widgets::note(ui, "Nothing. Drop a prop on it."));
        }
        ui.horizontal_wrapped(|ui| {
            for prop in held {
                cx.out.on(
                    widgets::button(ui, Icon::Package, prop.title()),
                    SceneEdit::Select(Some(prop.id.clone())),
                );
            }
        });
    });
}

fn purpose(ui: &mut Ui, scene: &Scene, piece: &mut Piece) {
    let before = piece.purpose.clone().unwrap_or_default();
    let mut purpose = before.clone();
    fields::reference(ui, "Needs", scene, &[Kind::Prop], &mut purpose.needs);
    fields::reference(ui, "Makes", scene, &[Kind::Prop], &mut purpose.makes);
    fields::paragraph(ui, "Reads", &mut purpose.reads, "What is written on it");
    let mut toggle = purpose.toggle.as_deref().unwrap_or_default().to_string();
    fields::text(ui, "Switches", &mut toggle, "An attribute, such as lit");
    purpose.toggle = (!toggle.is_empty()).then(|| toggle.into());
    if piece.kind == Kind::Prop {
        widgets::field(ui, "", |ui, _| ui.checkbox(&mut purpose.spends, "Is used up"));
    }
    fields::record(ui, "change to it", scene, &mut purpose.set);
    fields::record(ui, "change to its user", scene, &mut purpose.user);
    if purpose != before {
        piece.purpose = (purpose != Purpose::default()).then_some(purpose);
    }
}
