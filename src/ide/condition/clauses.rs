//! A condition as rows of clauses. Groups, and the conditions within a clause, stand indented.

use egui::{Frame, Margin, Stroke, Ui};
use lucide_icons::Icon;

use super::{
    menus::{choose, offer, word},
    scope::{Scope, constant},
    value,
    vocabulary::ValueType,
};
use crate::{
    game::{
        Expr,
        expr::{Function, Operator, Rank},
    },
    ide::{theme::Tokens, widgets},
    library::NamedKind,
    wording::lexicon::COMPARISONS,
};

/// How far from a named place something still counts as being at it, until the author says otherwise.
const NEAR_STEPS: i32 = 3;

/// The joint, whether the whole is negated, and that in words.
const MODES: [((Operator, bool), &str); 4] = [
    ((Operator::And, false), "All must hold"),
    ((Operator::Or, false), "One is enough"),
    ((Operator::Or, true), "None may hold"),
    ((Operator::And, true), "Not all may hold"),
];

fn is_comparison(expr: &Expr) -> bool {
    matches!(expr, Expr::Binary(operator, ..) if Operator::COMPARISONS.contains(operator))
}

/// Whether it takes more than one clause to say.
fn is_group(expr: &Expr) -> bool {
    match expr {
        Expr::Binary(Operator::And | Operator::Or, ..) => true,
        Expr::Not(inner) => {
            is_group(inner) || is_comparison(inner) || matches!(**inner, Expr::Not(_))
        }
        _ => false,
    }
}

fn taken_apart(condition: Expr) -> (Vec<Expr>, (Operator, bool)) {
    let (is_group, mut parts) = (is_group(&condition), Vec::new());
    let (mut rest, negated) = match condition {
        Expr::Not(inner) if is_group => (*inner, true),
        other => (other, false),
    };
    let joint = match rest {
        Expr::Binary(joint @ (Operator::And | Operator::Or), ..) => joint,
        _ if negated => Operator::Or,
        _ => Operator::And,
    };
    loop {
        match rest {
            Expr::Binary(operator, left, right) if operator == joint => {
                parts.insert(0, *right);
                rest = *left;
            }
            first => return ([vec![first], parts].concat(), (joint, negated)),
        }
    }
}

/// Gives the condition as it now is. Its last clause can be removed only if it is `optional`.
pub(super) fn group(
    ui: &mut Ui,
    name: &str,
    condition: Expr,
    scope: &Scope<'_>,
    optional: bool,
) -> Option<Expr> {
    let (parts, mut mode) = taken_apart(condition);
    let (several, mut kept) = (parts.len() > 1, Vec::new());
    if several || mode.1 {
        let current = MODES.iter().find(|(it, _)| *it == mode).map_or("", |(_, words)| words);
        mode = ui
            .horizontal(|ui| choose(ui, &format!("{name} joint"), current, MODES))
            .inner
            .unwrap_or(mode);
    }
    for (number, mut part) in (1..).zip(parts) {
        let own = format!(
            "{name}{}{number}",
            if name.ends_with(|it: char| it.is_ascii_digit()) { '.' } else { ' ' }
        );
        ui.push_id(number, |ui| {
            if is_group(&part) {
                return kept.extend(indented(ui, |ui| group(ui, &own, part, scope, true)));
            }
            let row = |ui: &mut Ui| {
                clause(ui, &own, &mut part, scope);
                (several || optional)
                    && widgets::tool(ui, Icon::X, &format!("Remove {own}")).clicked()
            };
            let removed = ui.horizontal_wrapped(row).inner;
            for operand in operands(&mut part) {
                nested(ui, &own, operand, scope);
            }
            kept.extend((!removed).then_some(part));
        });
    }
    ui.horizontal_wrapped(|ui| {
        kept.extend(
            offer(ui, &format!("Add to {name}"), mode.0.symbol()).then(|| scope.first_clause()),
        );
        let places = scope.vocabulary.names.iter().filter(|it| it.kind == NamedKind::Place);
        for place in places.filter(|_| scope.it.is_some()) {
            let label = format!("at {}", place.name);
            let steps = Function::Steps.of([Expr::It, place.centre().clone()]);
            let is_near = || steps.binary(Operator::AtMost, Expr::constant(NEAR_STEPS));
            kept.extend(offer(ui, &format!("Add “{label}” to {name}"), &label).then(is_near));
        }
        let other = if mode.0 == Operator::And { Operator::Or } else { Operator::And };
        let pair = || scope.first_clause().binary(other, scope.first_clause());
        kept.extend(offer(ui, &format!("Add a group to {name}"), "a group").then(pair));
    });
    let whole = kept.into_iter().reduce(|left, right| left.binary(mode.0, right))?;
    Some(if mode.1 { Expr::Not(whole.into()) } else { whole })
}

fn indented<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let shown = Frame::new().inner_margin(Margin { left: 20, ..Margin::ZERO }).show(ui, contents);
    let rect = shown.response.rect;
    ui.painter().vline(rect.left() + 8.0, rect.y_range(), Stroke::new(2.0, Tokens::of(ui).hover));
    shown.inner
}

/// The subject of a clause, and what it is compared with.
fn operands(clause: &mut Expr) -> Vec<&mut Expr> {
    if is_comparison(clause) || matches!(clause, Expr::Not(_)) {
        clause.children_mut()
    } else {
        vec![clause]
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Test {
    Is(bool),
    Compare(Operator),
}

fn usual_test(value_type: &ValueType) -> Test {
    match value_type {
        ValueType::Number => Test::Compare(Operator::AtLeast),
        ValueType::Text(_) | ValueType::Position => Test::Compare(Operator::Equal),
        _ => Test::Is(true),
    }
}

/// The first clause about a subject, for the author to change.
pub(super) fn about(subject: Expr, scope: &Scope<'_>) -> Expr {
    let value_type = scope.value_type(&subject);
    match usual_test(&value_type) {
        Test::Compare(operator) => subject.binary(operator, constant(&value_type)),
        Test::Is(_) => subject,
    }
}

fn clause(ui: &mut Ui, name: &str, clause: &mut Expr, scope: &Scope<'_>) {
    let (mut subject, mut test, mut operand) = match clause.clone() {
        Expr::Binary(operator, subject, operand) if is_comparison(clause) => {
            (*subject, Test::Compare(operator), Some(*operand))
        }
        Expr::Not(subject) => (*subject, Test::Is(false), None),
        subject => (subject, Test::Is(true), None),
    };
    let before = scope.value_type(&subject);
    value::show(ui, &format!("{name} subject"), &mut subject, scope, &ValueType::Unknown);
    let value_type = scope.value_type(&subject);
    if std::mem::discriminant(&value_type) != std::mem::discriminant(&before) {
        (test, operand) = (usual_test(&value_type), None);
    }
    let [yes, no] = match value_type {
        ValueType::Entity(_) | ValueType::Event(_) => ["is there", "is not there"],
        ValueType::Number => ["is not zero", "is zero"],
        ValueType::Text(_) | ValueType::Position | ValueType::List => ["is set", "is not set"],
        ValueType::Flag | ValueType::Unknown => ["is true", "is false"],
    };
    let tests = [(Test::Is(true), yes), (Test::Is(false), no)];
    let tests: Vec<_> = tests
        .into_iter()
        .chain(COMPARISONS.map(|(it, words)| (Test::Compare(it), words)))
        .collect();
    let current = tests.iter().find(|(it, _)| *it == test).map_or("", |(_, words)| words);
    let offered = if matches!(value_type, ValueType::Number | ValueType::Unknown) {
        &tests[..]
    } else {
        &tests[..4]
    };
    test = choose(ui, &format!("{name} test"), current, offered.iter().copied()).unwrap_or(test);
    *clause = match test {
        Test::Is(true) => subject,
        Test::Is(false) => Expr::Not(subject.into()),
        Test::Compare(operator) => {
            let blank = || {
                if matches!(value_type, ValueType::Entity(_)) {
                    Expr::Actor
                } else {
                    constant(&value_type)
                }
            };
            let mut operand = operand.unwrap_or_else(blank);
            value::show(ui, &format!("{name} value"), &mut operand, scope, &value_type);
            subject.binary(operator, operand)
        }
    };
}

/// The conditions within a value, each beneath a line that says what it is about.
pub(super) fn nested(ui: &mut Ui, name: &str, value: &mut Expr, scope: &Scope<'_>) {
    let block = |ui: &mut Ui, about: &str, heading: String, condition: Expr, scope: &Scope<'_>| {
        indented(ui, |ui| {
            word(ui, &heading);
            group(ui, &format!("{name} {about}"), condition, scope, true)
        })
    };
    match value {
        _ if scope.named_place(value).is_some() => {}
        Expr::Quantified(all) if all.condition != Expr::TRUE => {
            let (kind, each) =
                (all.kind.as_deref().unwrap_or("entity"), all.variable.as_deref().unwrap_or("it"));
            let inner = scope.within(&all.kind, all.variable.as_ref());
            let condition = block(
                ui,
                "where",
                format!("where, for the {kind} \"{each}\""),
                all.condition.clone(),
                &inner,
            );
            all.variable = all.variable.take().filter(|_| condition.is_some());
            all.condition = condition.unwrap_or(Expr::TRUE);
        }
        Expr::Pick(pick) => {
            let inner = scope.within(&pick.kind, None);
            match &mut pick.rank {
                Rank::Nearest(anchor) | Rank::Farthest(anchor) => {
                    nested(ui, &format!("{name} from"), anchor, scope)
                }
                Rank::Least(measure) | Rank::Greatest(measure) => {
                    nested(ui, &format!("{name} by"), measure, &inner)
                }
                _ => {}
            }
            let heading =
                format!("where, for the {} \"it\"", pick.kind.as_deref().unwrap_or("entity"));
            pick.filter =
                pick.filter.take().and_then(|filter| block(ui, "where", heading, filter, &inner));
        }
        _ if is_group(value) || is_comparison(value) || matches!(value, Expr::Not(_)) => {
            *value =
                block(ui, "whether", "whether".into(), value.clone(), scope).unwrap_or(Expr::TRUE);
        }
        _ => {
            for part in value.children_mut() {
                nested(ui, name, part, scope);
            }
        }
    }
}
