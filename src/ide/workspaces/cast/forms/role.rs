//! The form for a role's name, options and motives.

use egui::Ui;
use lucide_icons::Icon;

use super::{
    CastDraft, Selected, compact, formula::FormulaScope, heading, name_field, number, replace,
    trimmed, whole,
};
use crate::{
    cast::{Casting, FaultLocation, Motive, Role, RoleItem, RoleOption},
    game::{Name, Param, ParamType},
    ide::{
        dialogs::{Buttons, Form},
        widgets,
    },
};

pub struct RoleForm {
    draft: CastDraft,
    /// `None` for a new one.
    old: Option<Role>,
    role: Role,
    /// What each option and each motive was called, unless it is new.
    option_names: Vec<Option<Name>>,
    motive_names: Vec<Option<Name>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Unset {
    Refused,
    Allowed,
    Default,
}

impl RoleForm {
    pub fn new(draft: CastDraft, name: Option<Name>) -> Option<Self> {
        let old = match name {
            Some(name) => Some(draft.cast.role(&name)?.clone()),
            None => None,
        };
        let role = old.clone().unwrap_or_default();
        let option_names = role.options.iter().map(|option| Some(option.name.clone())).collect();
        let motive_names = role.motives.iter().map(|motive| Some(motive.name.clone())).collect();
        Some(Self { draft, old, role, option_names, motive_names })
    }

    fn options(&mut self, ui: &mut Ui) {
        let (mut removed, scope) = (None, FormulaScope::of(&Role::default()));
        for (index, option) in self.role.options.iter_mut().enumerate() {
            let name = format!("Option {}", index + 1);
            ui.horizontal(|ui| {
                name_field(ui, &name, &mut option.name, "Its name", 130.0);
                kind_of(ui, &name, option, &self.draft);
                when_unset(ui, &name, option, &scope);
                let hint = "What it is for";
                widgets::text_field(
                    ui,
                    &format!("{name} about"),
                    &mut option.about,
                    hint,
                    ui.available_width() - 36.0,
                );
                removed = widgets::tool(ui, Icon::X, &format!("Remove {name}"))
                    .clicked()
                    .then_some(index)
                    .or(removed);
            });
            let param = Param::new("", option.kind);
            if let Some(default) = &mut option.default {
                self.draft.formula(
                    ui,
                    ["  default", &format!("{name} default")],
                    default,
                    &param,
                    &scope,
                );
            }
        }
        if let Some(index) = removed {
            self.role.options.remove(index);
            self.option_names.remove(index);
            self.draft.builders.clear();
        }
        if widgets::button(ui, Icon::Plus, "Add an option").clicked() {
            self.role.options.push(RoleOption::new("", ParamType::Entity));
            self.option_names.push(None);
        }
    }

    fn motives(&mut self, ui: &mut Ui) {
        let mut removed = None;
        for (index, motive) in self.role.motives.iter_mut().enumerate() {
            let name = format!("Motive {}", index + 1);
            ui.horizontal(|ui| {
                name_field(ui, &name, &mut motive.name, "Its name", 130.0);
                widgets::aside(ui, "starts at");
                number(ui, &format!("{name} start"), &mut motive.start, 0.0..=Motive::FULL, 0.5);
                widgets::aside(ui, "of 100, and each tick adds");
                number(
                    ui,
                    &format!("{name} rate"),
                    &mut motive.rate,
                    -Motive::FULL..=Motive::FULL,
                    0.005,
                );
                removed = widgets::tool(ui, Icon::X, &format!("Remove {name}"))
                    .clicked()
                    .then_some(index)
                    .or(removed);
            });
        }
        if let Some(index) = removed {
            self.role.motives.remove(index);
            self.motive_names.remove(index);
        }
        if widgets::button(ui, Icon::Plus, "Add a motive").clicked() {
            self.role.motives.push(Motive { name: Name::default(), start: 20.0, rate: 0.1 });
            self.motive_names.push(None);
        }
        widgets::field(ui, "Focus", |ui, _| {
            let mut focus = self.role.focus.unwrap_or(1);
            whole(ui, "Focus", &mut focus, 32);
            self.role.focus = Some(focus).filter(|focus| *focus != 1);
            widgets::aside(
                ui,
                "At 1, chance follows appeal. The higher, the more surely the strongest wins.",
            );
        });
    }

    /// The cast with this role, and with all that names what was renamed.
    fn casting(&self, mut role: Role) -> Casting {
        let Some(old) = &self.old else {
            let mut casting = self.draft.cast.casting.clone();
            casting.roles.push(role);
            return casting;
        };
        let names = |role: &Role| -> Vec<Name> {
            role.options
                .iter()
                .map(|it| it.name.clone())
                .chain(role.motives.iter().map(|it| it.name.clone()))
                .collect()
        };
        let (now, were) = (names(&role), || self.option_names.iter().chain(&self.motive_names));
        let fate = |name: &Name| {
            were().position(|was| was.as_ref() == Some(name)).map(|index| now[index].clone())
        };
        let fates: Vec<_> =
            names(old).into_iter().map(|name| (name.clone(), fate(&name))).collect();
        let fates: Vec<_> =
            fates.into_iter().filter(|(old, new)| Some(old) != new.as_ref()).collect();
        let name = std::mem::replace(&mut role.name, old.name.clone());
        let mut casting = self.draft.with_role(&old.name, |own| *own = role);
        casting.follow_names(&old.name, &fates);
        casting.rename_role(&old.name, &name);
        casting
    }
}

fn kind_of(ui: &mut Ui, name: &str, option: &mut RoleOption, draft: &CastDraft) {
    let worded = |(kind, of): &(ParamType, Option<Name>)| {
        of.as_ref().map_or_else(|| kind.to_string(), |of| format!("a {of}"))
    };
    let kinds = draft
        .vocabulary
        .kinds()
        .filter(|kind| *kind != "event")
        .map(|of| (ParamType::Entity, Some(of.clone())));
    let choices = ParamType::ALL
        .map(|kind| (kind, None))
        .into_iter()
        .chain(kinds)
        .map(|it| (it.clone(), worded(&it)));
    let current = worded(&(option.kind, option.of.clone()));
    if let Some((kind, of)) = widgets::menu(ui, &format!("{name} type"), &current, 120.0, choices) {
        option.default.take_if(|_| kind != option.kind);
        (option.kind, option.of) = (kind, of);
    }
}

fn when_unset(ui: &mut Ui, name: &str, option: &mut RoleOption, scope: &FormulaScope) {
    let choices = [
        (Unset::Refused, "Must be set"),
        (Unset::Allowed, "May be unset"),
        (Unset::Default, "Has a default"),
    ];
    let current = choices[if option.default.is_some() { 2 } else { usize::from(option.optional) }];
    let chosen = widgets::menu(
        ui,
        &format!("{name} need"),
        current.1,
        126.0,
        choices.map(|(it, label)| (it, label.into())),
    );
    if let Some(chosen) = chosen.filter(|chosen| *chosen != current.0) {
        option.optional = chosen == Unset::Allowed;
        option.default =
            (chosen == Unset::Default).then(|| scope.first(&Param::new("", option.kind)));
    }
}

impl Form for RoleForm {
    fn title(&self) -> String {
        self.old.as_ref().map_or("A new role".into(), |old| format!("The role {}", old.name))
    }

    fn width(&self) -> f32 {
        700.0
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        compact(ui);
        widgets::field(ui, "Name", |ui, width| {
            name_field(ui, "Name", &mut self.role.name, "What it is called", width)
        });
        widgets::field(ui, "About", |ui, width| {
            widgets::text_field(ui, "About", &mut self.role.about, "What it does", width)
        });
        heading(ui, "Options, which are set for each character");
        self.options(ui);
        heading(ui, "Motives, which choose among its behaviors");
        self.motives(ui);

        let mut role = self.role.clone();
        let names = role
            .options
            .iter_mut()
            .map(|it| &mut it.name)
            .chain(role.motives.iter_mut().map(|it| &mut it.name));
        let names: Vec<&mut Name> = names.chain([&mut role.name]).collect();
        let all_named = names.iter().all(|name| !name.trim().is_empty());
        for name in names {
            *name = trimmed(name);
        }
        let (name, old) = (role.name.clone(), self.old.as_ref().map(|old| old.name.clone()));
        let is_taken = old.as_ref() != Some(&name) && self.draft.cast.role(&name).is_some();
        if is_taken {
            widgets::warning(ui, "Another role or pattern has this name.");
        }
        let save = (all_named && !is_taken).then(|| {
            let casting = self.casting(role);
            self.draft.warn(ui, &casting, |at| {
                matches!(at, FaultLocation::Role { role, item: Some(RoleItem::Option(..) | RoleItem::Motive(..)) } if *role == name)
            });
            let verb = if old.is_some() { "change" } else { "make" };
            replace(format!("{verb} the role {name}"), casting, Some(Selected::Role(name.clone())))
        });
        let delete = old.filter(|old| self.draft.cast.holds(old)).map(|old| {
            let mut casting = self.draft.cast.casting.clone();
            casting.roles.retain(|role| role.name != old);
            replace(format!("delete the role {old}"), casting, None).into()
        });
        Buttons { delete, ..Buttons::confirm(Icon::Check, "Save", save) }
    }
}
