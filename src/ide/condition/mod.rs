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
use super::widgets;
use crate::{
    game::{Expr, Name, Param, ParamType, capitalised},
    library::Named,
    wording::Wording,
};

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
    /// Without an expression it shows an empty menu, and not a default.
    starts_empty: bool,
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
            starts_empty: false,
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

    #[must_use]
    pub fn starting_empty(self) -> Self {
        Self { starts_empty: true, ..self }
    }

    pub fn clear(&mut self) {
        (self.expr, self.text) = (None, None);
    }

    /// Whether it holds neither an expression nor text that may become one.
    pub fn is_empty(&self) -> bool {
        self.expr.is_none() && self.text.is_none()
    }

    pub fn set_names(&mut self, names: &[Named]) {
        names.clone_into(&mut self.vocabulary.names);
    }

    /// An expression in words, as the sentences have it.
    pub fn words(&self, expr: &Expr, params: &[Param]) -> String {
        let MenuVocabulary { game, seen, names, .. } = &self.vocabulary;
        let wording = Wording::new(game, seen, names).with_params(params);
        if self.gives.is_some() { wording.value(expr) } else { wording.condition(expr) }
    }

    /// Whether an expression is of the type that is wanted.
    pub fn accepts(&self, expr: &Expr, params: &[Param]) -> bool {
        let value_type = Scope::new(&self.vocabulary, params, self.chosen.clone()).value_type(expr);
        self.gives.as_ref().is_none_or(|wanted| value_type.serves(wanted))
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
                if self.text.is_some() { self.as_text(ui) } else { self.as_menus(ui, params) }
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

    fn as_menus(&mut self, ui: &mut Ui, params: &[Param]) -> Option<Expr> {
        let scope = Scope {
            it: self.it.clone(),
            ..Scope::new(&self.vocabulary, params, self.chosen.clone())
        };
        let spacing = ui.spacing_mut();
        (spacing.item_spacing, spacing.button_padding.x) = (vec2(4.0, 4.0), 7.0);
        if self.starts_empty && self.expr.is_none() {
            (self.expr, self.text) = self.empty_row(ui, &scope);
            return self.expr.clone();
        }
        let mut expr = self.expr.take().unwrap_or_else(|| match &self.gives {
            None => scope.first_clause(),
            Some(wanted) => Some(scope.example(wanted))
                .filter(|it| *it != Expr::Actor)
                .unwrap_or_else(|| scope.nearest()),
        });
        let edits_text = ui.horizontal_top(|ui| {
            let edits_text = self.text_button(ui);
            ui.vertical(|ui| widgets::code_block(ui, capitalised(&self.words(&expr, params))));
            edits_text
        });
        self.text = edits_text.inner.then(|| expr.to_string());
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
        Some(self.expr.insert(expr).clone())
    }

    fn text_button(&self, ui: &mut Ui) -> bool {
        widgets::tool_with_tip(
            ui,
            Icon::Code,
            &format!("Edit {} as text", self.name),
            "Edit as text",
        )
        .clicked()
    }

    /// Gives the expression or the text that the author has begun with.
    fn empty_row(&self, ui: &mut Ui, scope: &Scope<'_>) -> (Option<Expr>, Option<String>) {
        let row = |ui: &mut Ui| {
            let text = self.text_button(ui).then(String::new);
            let (name, prompt) = match self.gives {
                Some(_) => (self.name.clone(), "Choose a value…"),
                None => (format!("{} 1 subject", self.name), "Choose what to test…"),
            };
            let wanted = self.gives.clone().unwrap_or_default();
            let start =
                menus::open(ui, &name, prompt, |ui| value::starts(ui, &Expr::TRUE, scope, &wanted));
            (
                start.map(|it| if self.gives.is_some() { it } else { clauses::about(it, scope) }),
                text,
            )
        };
        ui.horizontal(row).inner
    }

    fn as_text(&mut self, ui: &mut Ui) -> Option<Expr> {
        let text = self.text.as_mut()?;
        let editor =
            TextEdit::multiline(text).font(egui::TextStyle::Monospace).desired_rows(2).margin(8);
        ui.add(editor.desired_width(f32::INFINITY)).accessible_name(self.name.as_str());
        let typed = Some(&*text).filter(|text| !self.starts_empty || !text.is_empty());
        let expr = typed.and_then(|it| {
            it.parse::<Expr>().map_err(|error| widgets::failure(ui, &error.to_string())).ok()
        });
        self.expr = expr.clone().or(self.expr.take());
        if widgets::button(ui, Icon::ListChecks, "Back to the menus").clicked() {
            self.text = None;
        }
        expr
    }
}
