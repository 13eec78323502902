//! The fields that the editor's forms are made of.

use egui::{Label, TextEdit, Ui};
use lucide_icons::Icon;

use super::commands::SceneEdit;
use crate::{
    game::{Name, Record, Value},
    ide::{
        context::ViewContext,
        games::stage::call_fields::{label_of, plain},
        theme::{GAP, ROW},
        widgets,
    },
    sandbox::stage::{Kind, Scene},
};

/// Sends an edited copy of the scene, labelled by the first field in which `old` and `new` differ.
pub fn send<T: serde::Serialize>(
    ui: &Ui,
    cx: ViewContext<'_>,
    whose: &str,
    [old, new]: [&T; 2],
    scene: Scene,
) {
    let [old, new] = [old, new].map(|it| {
        serde_json::to_value(it).ok().and_then(|it| it.as_object().cloned()).unwrap_or_default()
    });
    let field = match new
        .keys()
        .chain(old.keys())
        .find(|key| old.get(*key) != new.get(*key))
        .map_or("", String::as_str)
    {
        "at" | "inside" => "place",
        "known" | "knows" => "knowledge",
        "open" | "locked" => "state",
        other => other,
    };
    let joins_last_edit = !cx.has_keys || ui.input(|input| input.pointer.any_down());
    cx.out.send(SceneEdit::Change {
        label: format!("change the {field} of {whose}"),
        scene: scene.into(),
        joins_last_edit,
    });
}

pub fn text(ui: &mut Ui, name: &str, text: &mut String, hint: &str) {
    widgets::field(ui, name, |ui, width| widgets::text_field(ui, name, text, hint, width));
}

pub fn paragraph(ui: &mut Ui, name: &str, text: &mut String, hint: &str) {
    widgets::field(ui, name, |ui, width| {
        let edit = TextEdit::multiline(text)
            .id_salt(name)
            .hint_text(hint.to_owned())
            .desired_rows(1)
            .margin(egui::Margin::symmetric(7, 5));
        ui.add(edit.desired_width(width)).accessible_name(name)
    });
}

fn choices<'a>(scene: &'a Scene, kinds: &'a [Kind]) -> impl Iterator<Item = (Name, String)> {
    scene
        .things
        .iter()
        .filter(|piece| kinds.contains(&piece.kind))
        .map(|piece| (piece.id.clone(), scene.label(piece)))
}

/// One thing of some kinds, or none.
pub fn reference(ui: &mut Ui, name: &str, scene: &Scene, kinds: &[Kind], id: &mut Option<Name>) {
    widgets::field(ui, name, |ui, width| {
        let current = id.as_ref().map_or("Nothing".into(), |id| label_of(scene, id));
        let all = [(None, "Nothing".into())]
            .into_iter()
            .chain(choices(scene, kinds).map(|(id, label)| (Some(id), label)));
        if let Some(chosen) = widgets::menu(ui, name, &current, width, all) {
            *id = chosen;
        }
    });
}

/// Any number of things.
pub fn references(ui: &mut Ui, name: &str, scene: &Scene, ids: &mut Vec<Name>) {
    let gap = std::mem::replace(&mut ui.spacing_mut().item_spacing.y, 0.0);
    ids.retain(|id| {
        let (title, mut kept) = (label_of(scene, id), true);
        let remove =
            |ui: &mut Ui| kept = !widgets::tool(ui, Icon::X, &format!("Remove {title}")).clicked();
        widgets::line(ui, |ui| ui.add(Label::new(&title).truncate()), remove);
        kept
    });
    ui.spacing_mut().item_spacing.y = gap;
    let others = choices(scene, &Kind::ALL).filter(|(id, _)| !ids.contains(id));
    let added = widgets::menu(ui, name, "Add a room or a thing…", ui.available_width(), others);
    ids.extend(added);
}

/// Text that is the id of a thing is a menu of the things, by their names.
fn value_field(ui: &mut Ui, name: &str, scene: &Scene, value: &mut Value, width: f32) {
    // What is being typed may pass through an id on its way.
    let typing = ui.scope_id().with(("typing", name));
    let is_typing = ui.data(|data| data.get_temp(typing)).unwrap_or(false);
    let Some(piece) = value.as_text().and_then(|id| scene.piece(id)).filter(|_| !is_typing) else {
        let rect = ui.scope(|ui| plain(ui, name, value, width)).response.rect;
        let focused =
            ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id));
        let has_focus = focused.is_some_and(|it| rect.contains(it.rect.center()));
        return ui.data_mut(|data| *data.get_temp_mut_or_default(typing) = has_focus);
    };
    let all = choices(scene, &Kind::ALL).chain([(Name::default(), "(other text)".into())]);
    if let Some(id) = widgets::menu(ui, name, &scene.label(piece), width, all) {
        *value = id.into();
    }
}

/// Named values. Each control is named by `noun` and the value's name.
pub fn record(ui: &mut Ui, noun: &str, scene: &Scene, record: &mut Record) {
    let mut rows: Vec<(Name, Value)> =
        record.iter().map(|(name, value)| (name.clone(), value.clone())).collect();
    let is_free = |name: &str| !name.is_empty() && record.get(name).is_none();
    let width = (ui.available_width() - ROW - GAP * 2.5) / 2.0;
    rows.retain_mut(|(name, value)| {
        let title = format!("{noun} {name}");
        let row = |ui: &mut Ui| {
            let renamed =
                widgets::settled_text(ui, &format!("Name of {title}"), name, "name", width);
            for new in renamed.into_iter().filter(|new| is_free(new)) {
                *name = new.into();
            }
            value_field(ui, &format!("Value of {title}"), scene, value, width);
            let mut kept = true;
            widgets::ends(
                ui,
                |_| {},
                |ui| kept = !widgets::tool(ui, Icon::X, &format!("Remove {title}")).clicked(),
            );
            kept
        };
        ui.horizontal(row).inner
    });
    let thing = scene.things.first().map(|first| (first.id.clone().into(), "A thing of the scene"));
    let sorts = [(Value::Bool(true), "Yes or no"), (0.into(), "Number"), ("".into(), "Text")];
    let sorts = sorts.into_iter().chain(thing).map(|(value, label)| (value, label.into()));
    if let Some(value) = widgets::menu(
        ui,
        &format!("Add {noun}"),
        &format!("Add {noun}…"),
        ui.available_width(),
        sorts,
    ) {
        rows.extend(
            (1..)
                .map(|number| format!("new_{number}"))
                .find(|name| is_free(name))
                .map(|name| (name.into(), value)),
        );
    }
    *record = rows.into_iter().collect();
}
