//! The form for a change of role: its cue, and the options that it sets.

use egui::Ui;
use lucide_icons::Icon;

use super::{
    CastDraft, Selected, compact, cue::tidied, formula::FormulaScope, heading, optional, replace,
};
use crate::{
    cast::{CueKind, FaultLocation, Role, RoleChange, RoleItem},
    game::{Name, Param},
    ide::{
        dialogs::{Buttons, Form},
        widgets,
    },
};

pub struct ChangeForm {
    draft: CastDraft,
    role: Role,
    /// `None` for a new one.
    index: Option<usize>,
    change: RoleChange,
    trial: String,
}

impl ChangeForm {
    pub fn new(draft: CastDraft, role: &Name, index: Option<usize>) -> Option<Self> {
        let role = draft.cast.role(role)?.clone();
        let new = || {
            Some(RoleChange {
                cue: draft.first_cue(CueKind::After, &role),
                ..RoleChange::default()
            })
        };
        let change = index.map_or_else(new, |index| role.changes.get(index).cloned())?;
        Some(Self { draft, role, index, change, trial: String::new() })
    }

    fn options(&mut self, ui: &mut Ui) {
        let Some(next) = self.draft.cast.role(&self.change.role).cloned() else { return };
        self.change.options.retain(|name, _| next.option(name).is_some());
        if !next.options.is_empty() {
            heading(ui, &format!("The options of {}", next.name));
            widgets::note(
                ui,
                "The character keeps the options that it has, unless they are set here.",
            );
        }
        let scope = FormulaScope::of(&self.role).with_cue(Some(&self.change.cue));
        for option in &next.options {
            let (param, mut set) =
                (Param::new(&option.name, option.kind), self.change.options.remove(&option.name));
            optional(ui, &format!("Set {}", option.name), &mut set, || scope.first(&param));
            if let Some(mut formula) = set {
                self.draft.formula(
                    ui,
                    ["  to", &format!("Option {}", option.name)],
                    &mut formula,
                    &param,
                    &scope,
                );
                self.change.options.insert(option.name.clone(), formula);
            }
        }
    }
}

impl Form for ChangeForm {
    fn title(&self) -> String {
        format!("A change of role from {}", self.role.name)
    }

    fn width(&self) -> f32 {
        700.0
    }

    fn fields(&mut self, ui: &mut Ui) -> Buttons {
        compact(ui);
        let roles = self.draft.cast.role_names();
        widgets::field(ui, "Becomes", |ui, width| {
            widgets::choose(ui, "Next role", &mut self.change.role, width, roles)
        });
        self.draft.cue(ui, &mut self.change.cue, &self.role, &mut self.trial);
        ui.checkbox(&mut self.change.urgent, "At once, without finishing a cued behavior first");
        self.options(ui);

        let (role, index) = (&self.role.name, self.index.unwrap_or(self.role.changes.len()));
        let change = RoleChange { cue: tidied(self.change.cue.clone()), ..self.change.clone() };
        let replaced = index..index + usize::from(self.index.is_some());
        let casting =
            self.draft.with_role(role, |role| drop(role.changes.splice(replaced, [change])));
        let is_complete = !self.change.role.is_empty();
        if is_complete {
            let is_here = |at: &FaultLocation| match at {
                FaultLocation::Role { role: of, item: Some(RoleItem::Change(at, _)) } => {
                    of == role && *at == index
                }
                FaultLocation::Part { role: of, option, .. } => of == role && option.is_some(),
                _ => false,
            };
            self.draft.warn(ui, &casting, is_here);
        }
        let then = || Some(Selected::Role(role.clone()));
        let save = is_complete
            .then(|| replace(format!("set the change to {}", self.change.role), casting, then()));
        let delete = self.index.map(|index| {
            let casting = self.draft.with_role(role, |role| drop(role.changes.remove(index)));
            replace(
                format!("delete the change to {}", self.role.changes[index].role),
                casting,
                then(),
            )
            .into()
        });
        Buttons { delete, ..Buttons::confirm(Icon::Check, "Save", save) }
    }
}
