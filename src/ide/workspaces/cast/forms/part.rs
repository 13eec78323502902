//! Instantiates a pattern or a role for one character.

use std::collections::BTreeMap;

use egui::Ui;
use lucide_icons::Icon;

use super::{CastDraft, Selected, compact, heading, name_field, number, replace, trimmed};
use crate::{
    cast::{FaultLocation, Motive, Part, Role, RoleOption},
    game::{Name, ParamType, Point, Value},
    ide::{
        dialogs::{Buttons, Form},
        widgets,
    },
};

const CONTROL: f32 = 170.0;

pub struct PartForm {
    draft: CastDraft,
    /// Whose part it was, if it is not new.
    old: Option<Name>,
    actor: Name,
    role: Name,
    options: BTreeMap<Name, Value>,
    motives: BTreeMap<Name, Value>,
}

impl PartForm {
    pub fn new(draft: CastDraft, actor: Option<Name>, role: Option<Name>) -> Self {
        let cast = &draft.cast;
        let uncast =
            || cast.characters().into_iter().find(|actor| cast.casting.part(actor).is_none());
        let old = actor.as_ref().and_then(|actor| cast.casting.part(actor)).cloned();
        let role = role
            .or(old.as_ref().map(|part| part.role.clone()))
            .or_else(|| cast.role_names().into_iter().next());
        let Part { options, motives, .. } = old.clone().unwrap_or_default();
        let [options, motives] = [options, motives]
            .map(|it| it.iter().map(|(name, value)| (name.clone(), value.clone())).collect());
        let (actor, role) = (actor.or_else(uncast).unwrap_or_default(), role.unwrap_or_default());
        Self { old: old.map(|part| part.actor), actor, role, options, motives, draft }
    }

    fn who_as_what(&mut self, ui: &mut Ui) {
        let cast = &self.draft.cast;
        widgets::field(ui, "Character", |ui, width| {
            if cast.scene.is_none() {
                return name_field(ui, "Character", &mut self.actor, "Its id in the game", width);
            }
            let choices = cast.characters().into_iter().map(|id| (id.clone(), cast.title(&id)));
            let chosen = widgets::menu(ui, "Character", &cast.title(&self.actor), width, choices);
            if let Some(actor) = chosen {
                self.actor = actor;
            }
        });
        widgets::field(ui, "Plays", |ui, width| {
            widgets::choose(ui, "Plays", &mut self.role, width, cast.role_names())
        });
        match cast.role(&self.role) {
            Some(role) if !role.about.is_empty() => drop(widgets::note(ui, &role.about)),
            None if self.role.is_empty() => {
                drop(widgets::note(ui, "There is no role yet. Make one first."))
            }
            _ => {}
        }
        if let Some(part) =
            cast.casting.part(&self.actor).filter(|part| Some(&part.actor) != self.old.as_ref())
        {
            widgets::warning(ui, &format!("This takes the place of its part as {}.", part.role));
        }
    }

    fn option(&mut self, ui: &mut Ui, option: &RoleOption) {
        let (cast, name) = (&self.draft.cast, option.name.as_str());
        let mut value = self.options.remove(&option.name).unwrap_or_default();
        let unset =
            option.default.as_ref().map_or("Unset".into(), |default| format!("Default: {default}"));
        widgets::field(ui, name, |ui, _| {
            match (option.kind, &cast.scene, &value) {
                (ParamType::Entity, Some(scene), _) => {
                    let things = scene
                        .things
                        .iter()
                        .filter(|it| option.of.as_ref().is_none_or(|of| of == it.kind.as_str()));
                    let things = things
                        .map(|piece| (Value::from(piece.id.clone()), piece.title().to_string()));
                    let current = value.as_text().map_or(unset.clone(), |id| cast.title(id));
                    let chosen = widgets::menu(
                        ui,
                        name,
                        &current,
                        CONTROL,
                        things.chain([(Value::Null, unset)]),
                    );
                    if let Some(chosen) = chosen {
                        value = chosen;
                    }
                }
                (ParamType::Entity | ParamType::Text, ..) => {
                    let mut text = value.as_id().unwrap_or_default();
                    name_field(ui, name, &mut text, &unset, CONTROL);
                    value = Some(text).filter(|text| !text.is_empty()).into();
                }
                (ParamType::Boolean, ..) => {
                    let choices = [
                        (true.into(), "Yes".into()),
                        (false.into(), "No".into()),
                        (Value::Null, unset),
                    ];
                    let current =
                        choices.iter().find(|(it, _)| *it == value).map(|(_, label)| label.clone());
                    let chosen =
                        widgets::menu(ui, name, &current.unwrap_or_default(), CONTROL, choices);
                    if let Some(chosen) = chosen {
                        value = chosen;
                    }
                }
                (ParamType::Number, ..) => {
                    let mut amount = value
                        .as_number()
                        .or_else(|| option.default.as_ref()?.as_number())
                        .unwrap_or(0.0);
                    if number(ui, name, &mut amount, f64::MIN..=f64::MAX, 1.0) {
                        value = amount.into();
                    }
                }
                (ParamType::Position, ..) => {
                    let mut at: Point = value.as_point().unwrap_or_default();
                    let axes = [("x", &mut at.x), ("y", &mut at.y)];
                    if axes
                        .map(|(axis, it)| {
                            number(ui, &format!("{name} {axis}"), it, f64::MIN..=f64::MAX, 0.1)
                        })
                        .contains(&true)
                    {
                        value = at.into();
                    }
                }
            }
            widgets::aside(ui, &option.about);
        });
        self.options.insert(option.name.clone(), value);
    }
}

impl Form for PartForm {
    fn title(&self) -> String {
        self.old.as_ref().map_or("Cast a character".into(), |old| {
            format!("The part of {}", self.draft.cast.title(old))
        })
    }

    fn width(&self) -> f32 {
        600.0
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        compact(ui);
        self.who_as_what(ui);
        let (mut casting, catalogue) =
            (self.draft.cast.casting.clone(), self.draft.cast.catalogue());
        let roles: Vec<Role> =
            casting.reached_from([&self.role], &catalogue).into_iter().cloned().collect();
        let mut shown: Vec<Name> = Vec::new();
        for (index, role) in roles.iter().enumerate() {
            // What a change sets is not the author's to set here.
            let changes = || {
                roles
                    .iter()
                    .flat_map(|role| &role.changes)
                    .filter(|change| change.role == role.name)
            };
            let is_set = |name: &Name| {
                index > 0 && changes().all(|change| change.options.contains_key(name))
            };
            let options: Vec<_> = role
                .options
                .iter()
                .filter(|it| !shown.contains(&it.name) && !is_set(&it.name))
                .collect();
            if !options.is_empty() {
                heading(
                    ui,
                    &if index == 0 {
                        "Options".into()
                    } else {
                        format!("For when it becomes {}", role.name)
                    },
                );
            }
            for option in &options {
                self.option(ui, option);
            }
            shown.extend(options.iter().map(|option| option.name.clone()));
        }
        let motives = roles.first().map_or(&[][..], |role| &role.motives);
        if !motives.is_empty() {
            heading(ui, "Where its motives start");
        }
        ui.horizontal_wrapped(|ui| {
            for motive in motives {
                let mut level = self
                    .motives
                    .get(&motive.name)
                    .and_then(Value::as_number)
                    .unwrap_or(motive.start);
                widgets::aside(ui, motive.name.as_str());
                if number(
                    ui,
                    &format!("Start of {}", motive.name),
                    &mut level,
                    0.0..=Motive::FULL,
                    0.5,
                ) {
                    self.motives.insert(motive.name.clone(), level.into());
                }
            }
        });

        let actor = trimmed(&self.actor);
        let set = |name: &Name, values: &BTreeMap<Name, Value>| {
            Some((name.clone(), values.get(name).filter(|it| **it != Value::Null)?.clone()))
        };
        let part = Part {
            options: shown.iter().filter_map(|name| set(name, &self.options)).collect(),
            motives: motives.iter().filter_map(|motive| set(&motive.name, &self.motives)).collect(),
            ..Part::new(&actor, &self.role)
        };
        let (title, is_replaced) = (self.draft.cast.title(&actor), |it: &Part| {
            it.actor == actor || Some(&it.actor) == self.old.as_ref()
        });
        let index = casting.parts.iter().position(is_replaced).unwrap_or(casting.parts.len());
        casting.parts.retain(|it| !is_replaced(it));
        casting.parts.insert(index, part);
        let save = (!actor.is_empty() && !self.role.is_empty()).then(|| {
            self.draft.warn(
                ui,
                &casting,
                |at| matches!(at, FaultLocation::Part { actor: of, .. } if *of == actor),
            );
            replace(
                format!("cast {title} as {}", self.role),
                casting,
                Some(Selected::Actor(actor.clone())),
            )
        });
        let delete = self.old.as_ref().map(|old| {
            let mut casting = self.draft.cast.casting.clone();
            casting.parts.retain(|part| part.actor != *old);
            replace(format!("take the part from {}", self.draft.cast.title(old)), casting, None)
                .into()
        });
        Buttons { delete, ..Buttons::confirm(Icon::Check, "Save", save) }
    }
}
