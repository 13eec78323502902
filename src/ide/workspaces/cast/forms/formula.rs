//! A field for a formula: a plain control for what is usual, and the builder for all else.

use egui::Ui;
use lucide_icons::Icon;

use super::{CastDraft, number};
use crate::{
    cast::{Cue, Formula, Role},
    game::{Expr, Name, Param, ParamType, Value},
    ide::{condition::ConditionEditor, theme::ROW, widgets},
};

/// The names that a formula may speak of where it stands.
#[derive(Clone, Default)]
pub struct FormulaScope {
    params: Vec<Param>,
}

impl FormulaScope {
    pub fn of(role: &Role) -> Self {
        let options = role.options.iter().map(|option| Param::new(&option.name, option.kind));
        let numbers = role.motives.iter().map(|motive| motive.name.clone()).chain(["roll".into()]);
        Self {
            params: options
                .chain(numbers.map(|name| Param::new(name, ParamType::Number)))
                .collect(),
        }
    }

    pub fn with_cue(mut self, cue: Option<&Cue>) -> Self {
        let has_event = cue.is_some_and(|cue| cue.said.is_some() || cue.event.is_some());
        self.params.extend(has_event.then(|| Param::new("event", ParamType::Entity)));
        let has_who = has_event || cue.is_some_and(|cue| cue.near.is_some());
        self.params.splice(..0, has_who.then(|| Param::new("who", ParamType::Entity)));
        self
    }

    pub fn with_partner(mut self, has_one: bool) -> Self {
        self.params.splice(..0, has_one.then(|| Param::new("partner", ParamType::Entity)));
        self
    }

    fn names(&self, kind: ParamType) -> impl Iterator<Item = &Name> {
        let fits = move |own: ParamType| {
            own == kind || (own, kind) == (ParamType::Entity, ParamType::Position)
        };
        self.params
            .iter()
            .filter(move |param| fits(param.kind) && param.name != "event")
            .map(|param| &param.name)
    }

    /// Something to begin from: the name that is called as the parameter is, or any that fits.
    pub fn first(&self, param: &Param) -> Formula {
        let namesake = self.names(param.kind).find(|name| **name == param.name);
        match (namesake, param.kind) {
            (Some(name), _) => name.as_str().into(),
            (_, ParamType::Entity | ParamType::Position) => {
                self.names(param.kind).next().map_or("actor", Name::as_str).into()
            }
            (_, ParamType::Number) => 1.0.into(),
            (_, ParamType::Boolean) => "true".into(),
            (_, ParamType::Text) => {
                (&Expr::constant(param.choices.first().cloned().unwrap_or_default())).into()
            }
        }
    }
}

impl CastDraft {
    /// A labelled row, with the builder beneath it if that is open. `name` must be the form's only
    /// one.
    pub(super) fn formula(
        &mut self,
        ui: &mut Ui,
        [label, name]: [&str; 2],
        formula: &mut Formula,
        param: &Param,
        scope: &FormulaScope,
    ) {
        let is_building = self.builders.contains_key(name);
        let toggled = widgets::field(ui, label, |ui, width| {
            let width = width - ROW - ui.spacing().item_spacing.x - 2.0;
            ui.add_enabled_ui(!is_building, |ui| {
                self.plain(ui, name, formula, param, scope, width)
            });
            let (icon, verb) = if is_building {
                (Icon::ChevronUp, "Close the builder of")
            } else {
                (Icon::Blocks, "Build")
            };
            widgets::tool(ui, icon, &format!("{verb} {name}")).clicked()
        });
        if toggled && self.builders.remove(name).is_none() {
            let builder = ConditionEditor::argument(
                name,
                self.vocabulary.clone(),
                param,
                formula.expr().as_ref(),
            );
            self.builders.insert(name.into(), builder);
        }
        if let Some(expr) =
            self.builders.get_mut(name).and_then(|builder| builder.show(ui, &scope.params))
        {
            *formula = (&expr).into();
        }
    }

    /// A time or a distance.
    pub(super) fn amount(
        &mut self,
        ui: &mut Ui,
        names: [&str; 2],
        formula: &mut Formula,
        scope: &FormulaScope,
    ) {
        self.formula(ui, names, formula, &Param::new("", ParamType::Number), scope);
    }

    pub(super) fn condition(
        &mut self,
        ui: &mut Ui,
        name: &str,
        condition: &mut Option<Formula>,
        scope: &FormulaScope,
    ) {
        let Some(formula) = condition else { return drop(self.builders.remove(name)) };
        // One that cannot be read stays as it is until the author corrects it or starts afresh.
        if !formula.0.is_empty() && formula.expr().is_none() && !self.builders.contains_key(name) {
            return drop(widgets::text_field(ui, name, &mut formula.0, "", ui.available_width()));
        }
        let new = || ConditionEditor::new(name, self.vocabulary.clone(), formula.expr().as_ref());
        if let Some(expr) =
            self.builders.entry(name.into()).or_insert_with(new).show(ui, &scope.params)
            && formula.expr().as_ref() != Some(&expr)
        {
            *formula = (&expr).into();
        }
    }

    fn plain(
        &self,
        ui: &mut Ui,
        name: &str,
        formula: &mut Formula,
        param: &Param,
        scope: &FormulaScope,
        width: f32,
    ) {
        let constant =
            if let Some(Expr::Const(value)) = formula.expr() { Some(value) } else { None };
        let mut choices = self.choices(param, scope);
        let rest = match (param.kind, formula.as_number(), &constant) {
            (ParamType::Number, Some(mut amount), _) => {
                if number(ui, name, &mut amount, f64::MIN..=f64::MAX, 1.0) {
                    *formula = amount.into();
                }
                Some(width - 72.0 - ui.spacing().item_spacing.x)
            }
            (ParamType::Text, _, Some(Value::Text(text))) if param.choices.is_empty() => {
                let (mut text, menu) =
                    (text.to_string(), if choices.is_empty() { 0.0 } else { 110.0 });
                if widgets::text_field(ui, name, &mut text, "Words", width - menu).changed() {
                    *formula = (&Expr::constant(text)).into();
                }
                Some(menu - ui.spacing().item_spacing.x)
            }
            (ParamType::Number | ParamType::Text, ..) if param.choices.is_empty() => {
                let typed = FormulaScope::default().first(param);
                choices.insert(
                    0,
                    (
                        typed,
                        if param.kind == ParamType::Text { "Words" } else { "A number" }.into(),
                    ),
                );
                None
            }
            _ => None,
        };
        let known = choices
            .iter()
            .find(|(choice, _)| choice.expr() == formula.expr())
            .map(|(_, label)| label.clone());
        let chosen = match rest {
            Some(_) if choices.is_empty() => None,
            Some(rest) => {
                widgets::menu(ui, &format!("{name} from"), "Or from…", rest.min(140.0), choices)
            }
            None => widgets::menu(
                ui,
                name,
                &known.unwrap_or_else(|| formula.to_string()),
                width,
                choices,
            ),
        };
        if let Some(chosen) = chosen {
            *formula = chosen;
        }
    }

    fn choices(&self, param: &Param, scope: &FormulaScope) -> Vec<(Formula, String)> {
        let mut names: Vec<String> =
            scope.names(param.kind).filter(|name| *name != "roll").map(Name::to_string).collect();
        let is_spatial = matches!(param.kind, ParamType::Entity | ParamType::Position);
        if scope.params.iter().any(|param| param.name == "event") {
            let fits = |name: &&Name| {
                if *name == "text" {
                    param.kind == ParamType::Text
                } else {
                    is_spatial && *name != "by"
                }
            };
            names.extend(
                self.event_attributes.iter().filter(fits).map(|name| format!("event.{name}")),
            );
        }
        names.extend(is_spatial.then(|| "actor".into()));
        names.extend(
            ["true", "false"]
                .into_iter()
                .filter(|_| param.kind == ParamType::Boolean)
                .map(String::from),
        );
        let things = self.cast.scene.iter().filter(|_| is_spatial).flat_map(|scene| &scene.things);
        let things =
            things.map(|piece| (piece.id.clone(), format!("{} ({})", piece.title(), piece.kind)));
        let constants =
            param.choices.iter().map(|choice| (choice.clone(), choice.to_string())).chain(things);
        let constants = constants.map(|(text, label)| ((&Expr::constant(text)).into(), label));
        names.into_iter().map(|name| (name.as_str().into(), name)).chain(constants).collect()
    }
}
