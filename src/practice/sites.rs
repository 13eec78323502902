//! Finds the numbers of a step that can be tuned, and changes them.
//!
//! A *site* is a number or a weighted sum. Sites are counted in one fixed order, so that several
//! changes that were each made for the same step can be applied together.

use crate::{
    game::{
        Expr, Game, Value,
        controls::Skill,
        expr::{Function, Operator, Term},
    },
    library::{Change, Id, Step, Task},
};

/// The terms of a sum, each with its signed weight. The constant term's value is 1.
pub(super) type Sum = Vec<(Expr, f64)>;

pub(super) enum Site<'a> {
    Number(&'a mut f64),
    Sum(&'a mut Sum),
}

/// A new value for a number, or a new weight for a term, which the sum need not have yet.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct NumberChange {
    pub step: Id,
    pub site: usize,
    pub term: Option<Expr>,
    pub to: f64,
}

impl NumberChange {
    pub fn is_of_same_number(&self, other: &Self) -> bool {
        (self.step, self.site, &self.term) == (other.step, other.site, &other.term)
    }
}

pub(super) fn constant_term() -> Expr {
    Expr::constant(1)
}

/// The step's changed guard, purpose and descriptions.
pub(super) fn changed(game: &Game, step: &Step, changes: &[&NumberChange]) -> Vec<Change> {
    let mut new = step.clone();
    visit_step(game, &mut new, &mut |index, mut site| {
        for change in changes.iter().filter(|change| change.site == index) {
            match (&mut site, &change.term) {
                (Site::Number(number), None) => **number = change.to,
                (Site::Sum(sum), Some(term)) => set_weight(sum, term, change.to),
                _ => {}
            }
        }
    });
    let args = new.args.into_iter().zip(&step.args).enumerate();
    let args = args.filter(|(_, (new, old))| new.description != old.description);
    let mut changed: Vec<Change> =
        args.map(|(index, (new, _))| Change::Description { index, to: new.description }).collect();
    changed.extend((new.guard != step.guard).then_some(Change::Guard(new.guard)));
    changed.extend((new.unless != step.unless).then_some(Change::Unless(new.unless)));
    changed
}

fn set_weight(sum: &mut Sum, term: &Expr, weight: f64) {
    match sum.iter_mut().find(|(value, _)| value == term) {
        Some((_, own)) => *own = weight,
        None => {
            let index = sum.iter().position(|(value, _)| *value == constant_term());
            sum.insert(index.unwrap_or(sum.len()), (term.clone(), weight));
        }
    }
}

/// Calls `visit` with each site and its index.
pub(super) fn visit_step(game: &Game, step: &mut Step, visit: &mut dyn FnMut(usize, Site<'_>)) {
    let action = if let Task::Action(name) = &step.task { game.action(name) } else { None };
    let steers = action.is_some_and(|action| action.skill == Some(Skill::Steer));
    let mut count = 0;
    let mut visit = |site: Site<'_>| {
        visit(count, site);
        count += 1;
    };
    for (index, arg) in step.args.iter_mut().enumerate() {
        let goes_to_game = action.is_some() && !(steers && index == 0);
        visit_expr(&mut arg.description, goes_to_game, &mut visit);
    }
    for condition in step.guard.iter_mut().chain(&mut step.unless) {
        visit_expr(condition, false, &mut visit);
    }
}

/// A number that `goes_to_game` as it is stays as it is, since the game may take no other.
fn visit_expr(expr: &mut Expr, goes_to_game: bool, visit: &mut dyn FnMut(Site<'_>)) {
    if expr.is_sum() && !goes_to_game {
        return visit_sum(expr, visit);
    }
    match expr {
        Expr::Const(Value::Number(number)) if !goes_to_game => visit(Site::Number(number)),
        Expr::Call(Function::Limit | Function::Strongest, args) => {
            for sum in args.iter_mut().take(1) {
                visit_sum(sum, visit);
            }
        }
        Expr::Call(Function::Either, args) => {
            for (index, arg) in args.iter_mut().enumerate() {
                visit_expr(arg, goes_to_game && index > 0, visit);
            }
        }
        // These numbers name something, and have no neighbours.
        Expr::Call(Function::Has | Function::Lookup, _)
        | Expr::Binary(Operator::Equal | Operator::Unequal, ..) => {}
        other => {
            let passes_on = matches!(
                other,
                Expr::Negate(_)
                    | Expr::Call(Function::Min | Function::Max | Function::Bonus, _)
                    | Expr::Binary(
                        Operator::Add | Operator::Subtract | Operator::Multiply | Operator::Divide,
                        ..
                    )
            );
            for child in other.children_mut() {
                visit_expr(child, goes_to_game && passes_on, visit);
            }
        }
    }
}

fn visit_sum(expr: &mut Expr, visit: &mut dyn FnMut(Site<'_>)) {
    let signed = |Term { is_subtracted, weight, value }: Term| {
        let weight = if is_subtracted { -weight } else { weight };
        match value {
            Expr::Const(Value::Number(number)) => (constant_term(), weight * number),
            value => (value, weight),
        }
    };
    let before: Sum = expr.terms().into_iter().map(signed).collect();
    let mut sum = before.clone();
    // The weights first, while the terms are still those that a change names.
    visit(Site::Sum(&mut sum));
    for (value, _) in &mut sum {
        if *value != constant_term() && before.iter().any(|(old, _)| old == value) {
            visit_expr(value, false, visit);
        }
    }
    if sum != before {
        let term = |(value, weight): (Expr, f64)| Term {
            is_subtracted: weight < 0.0,
            weight: weight.abs(),
            value,
        };
        let terms: Vec<Term> = sum.into_iter().filter(|it| it.1 != 0.0).map(term).collect();
        *expr = Expr::sum(&terms).unwrap_or(Expr::constant(0));
    }
}
