//! Builds any condition or description from menus, with its text there for those who want it.
//!
//! The menus change the expression itself, so there is nothing that can be typed and that they
//! cannot show.

mod clauses;
mod menus;
mod scope;
mod sum;
mod value;
mod vocabulary;

use egui::{TextEdit, Ui, vec2};
use lucide_icons::Icon;

pub use vocabulary::MenuVocabulary;

use self::{scope::Scope, vocabulary::ValueType};
use super::{highlight::highlighted, theme::Tokens, widgets};
use crate::game::{Expr, Name, Param, ParamType};

pub struct ConditionEditor {
    /// What the accessible names of its controls start with.
    name: String,
    vocabulary: MenuVocabulary,
    /// What a description is to give. `None` for a condition.
    gives: Option<ValueType>,
    chosen: Option<ValueType>,
    /// For a condition on each entity of a kind.
    it: Option<ValueType>,
    /// `None` until it is first shown, since what to start from depends on the parameters.
    expr: Option<Expr>,
    /// Present while the author edits the text in place of the menus.
    text: Option<String>,
}

impl ConditionEditor {
    pub fn new(
        name: impl Into<String>,
        vocabulary: MenuVocabulary,
        condition: Option<&Expr>,
    ) -> Self {
        Self {
            name: name.into(),
            vocabulary,
            gives: None,
            chosen: None,
            it: None,
            expr: condition.cloned(),
            text: None,
        }
    }

    /// For a description or a value of this type, in place of a condition.
    pub fn description(
        name: impl Into<String>,
        vocabulary: MenuVocabulary,
        kind: ParamType,
        expr: Option<&Expr>,
    ) -> Self {
        Self::argument(name, vocabulary, &Param::new("", kind), expr)
    }

    /// As [`Self::description`], offering the parameter's choices.
    pub fn argument(
        name: impl Into<String>,
        vocabulary: MenuVocabulary,
        param: &Param,
        expr: Option<&Expr>,
    ) -> Self {
        Self { gives: Some(ValueType::of_param(param)), ..Self::new(name, vocabulary, expr) }
    }

    /// Offers `chosen`, which stands for what this description picks out.
    #[must_use]
    pub fn choosing(self, description: Option<&Expr>, params: &[Param]) -> Self {
        let chosen = description
            .map(|description| Scope::new(&self.vocabulary, params, None).value_type(description));
        Self { chosen, ..self }
    }

    /// For a condition on each entity of this kind, which is `it`.
    #[must_use]
    pub fn about(self, kind: &Name) -> Self {
        Self { it: Some(ValueType::Entity([kind.clone()].into())), ..self }
    }

    pub fn set(&mut self, expr: Expr) {
        (self.expr, self.text) = (Some(expr), None);
    }

    /// Follows a parameter whose name has changed.
    pub fn rename(&mut self, old: &Name, new: &Name) {
        let renamed = |part: &Expr| {
            matches!(part, Expr::Name(name) if name == old).then(|| Expr::Name(new.clone()))
        };
        self.expr = self.expr.take().map(|expr| expr.rewritten(&renamed));
    }

    /// Gives the expression, unless its text cannot be read. `params` are what it may name beside
    /// `actor`.
    pub fn show(&mut self, ui: &mut Ui, params: &[Param]) -> Option<Expr> {
        let shown = ui.push_id(self.name.clone(), |ui| {
            ui.vertical(|ui| {
                if self.text.is_some() { self.as_text(ui) } else { Some(self.as_menus(ui, params)) }
            })
            .inner
        });
        let expr = shown.inner?;
        let names: Vec<Name> = params.iter().map(|param| param.name.clone()).collect();
        let value_type =
            Scope::new(&self.vocabulary, params, self.chosen.clone()).value_type(&expr);
        if let Some(unknown) = expr.unknown_names(&names).first().filter(|_| self.it.is_none()) {
            widgets::warning(ui, &format!("It speaks of {unknown}, which is not a parameter."));
        } else if let Some(wanted) = self.gives.as_ref().filter(|wanted| !value_type.serves(wanted))
        {
            widgets::warning(
                ui,
                &format!("This is {}, where {} is wanted.", value_type.noun(), wanted.noun()),
            );
        }
        Some(expr)
    }

    fn as_menus(&mut self, ui: &mut Ui, params: &[Param]) -> Expr {
        let scope = Scope {
            it: self.it.clone(),
            ..Scope::new(&self.vocabulary, params, self.chosen.clone())
        };
        let spacing = ui.spacing_mut();
        (spacing.item_spacing, spacing.button_padding.x) = (vec2(4.0, 4.0), 7.0);
        let mut expr = self.expr.take().unwrap_or_else(|| match &self.gives {
            None => scope.first_clause(),
            Some(wanted) => Some(scope.example(wanted))
                .filter(|it| *it != Expr::Actor)
                .unwrap_or_else(|| scope.nearest()),
        });
        let text = expr.to_string();
        ui.horizontal_top(|ui| {
            let edit = widgets::tool_with_tip(
                ui,
                Icon::Code,
                &format!("Edit {} as text", self.name),
                "Edit as text",
            );
            ui.vertical(|ui| {
                widgets::code_block(ui, highlighted(&text, &self.vocabulary.game, Tokens::of(ui)))
            });
            self.text = edit.clicked().then_some(text);
        });
        let before = expr.clone();
        match &self.gives {
            None => {
                expr = clauses::group(ui, &self.name, expr, &scope, false)
                    .unwrap_or_else(|| scope.first_clause())
            }
            Some(wanted) => {
                ui.horizontal_wrapped(|ui| value::show(ui, &self.name, &mut expr, &scope, wanted));
                clauses::nested(ui, &self.name, &mut expr, &scope);
            }
        }
        // The text above was drawn before the change.
        if expr != before {
            ui.ctx().request_repaint();
        }
        self.expr.insert(expr).clone()
    }

    fn as_text(&mut self, ui: &mut Ui) -> Option<Expr> {
        let text = self.text.as_mut()?;
        let editor =
            TextEdit::multiline(text).font(egui::TextStyle::Monospace).desired_rows(2).margin(8);
        ui.add(editor.desired_width(f32::INFINITY)).accessible_name(self.name.as_str());
        let expr =
            text.parse::<Expr>().map_err(|error| widgets::failure(ui, &error.to_string())).ok();
        self.expr = expr.clone().or(self.expr.take());
        if widgets::button(ui, Icon::ListChecks, "Back to the menus").clicked() {
            self.text = None;
        }
        expr
    }
}
