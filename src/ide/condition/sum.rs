//! A sum of numbers or of pulls, with a row for each term.

use egui::{DragValue, Ui};
use lucide_icons::Icon;

use super::{
    menus::{choose, offer, word},
    scope::Scope,
    value,
    vocabulary::ValueType,
};
use crate::{
    game::{
        Expr,
        expr::{Function, Term},
    },
    ide::{theme::ROW, widgets},
};

const SIGNS: [(bool, &str); 2] = [(false, "plus"), (true, "minus")];

/// `value_type` is the type of the sum and of each term. Gives the sum if it was changed.
pub(super) fn show(
    ui: &mut Ui,
    name: &str,
    sum: &Expr,
    scope: &Scope<'_>,
    value_type: &ValueType,
) -> Option<Expr> {
    let (before, mut terms) = (sum.terms(), Vec::new());
    word(ui, "(");
    for (number, mut term) in (1..).zip(before.iter().cloned()) {
        let own = format!("{name} term {number}");
        if before.len() > 2 || *value_type == ValueType::Position {
            ui.end_row();
        }
        let sign = SIGNS[usize::from(term.is_subtracted)].1;
        term.is_subtracted =
            choose(ui, &format!("{own} sign"), sign, SIGNS).unwrap_or(term.is_subtracted);
        if !matches!(term.value, Expr::Const(_)) {
            weight(ui, &format!("{own} weight"), &mut term.weight);
            word(ui, "times");
        }
        value::show(ui, &own, &mut term.value, scope, value_type);
        let is_removed = widgets::tool(ui, Icon::X, &format!("Remove {own}")).clicked();
        terms.extend((!is_removed).then_some(term));
    }
    if before.len() > 2 || *value_type == ValueType::Position {
        ui.end_row();
    }
    if offer(
        ui,
        &format!("Add a term to {name}"),
        if *value_type == ValueType::Position { "a pull" } else { "a term" },
    ) {
        terms.push(Term::of(&new_term(scope, value_type)));
    }
    word(ui, ")");
    Expr::sum(&terms).filter(|_| terms != before)
}

pub(super) fn new_term(scope: &Scope<'_>, value_type: &ValueType) -> Expr {
    match value_type {
        ValueType::Position => scope.call(Function::Toward),
        _ => scope.attribute_of(Expr::Actor, value_type).unwrap_or(Expr::constant(1)),
    }
}

/// Weights differ by orders of magnitude, so dragging changes one by a share of itself.
fn weight(ui: &mut Ui, name: &str, weight: &mut f64) {
    let speed = (*weight / 100.0).max(1e-4);
    let field = DragValue::new(weight)
        .range(0.0..=f64::MAX)
        .speed(speed)
        .custom_formatter(|it, _| it.to_string());
    ui.add_sized([52.0, ROW], field).accessible_name(name);
}
