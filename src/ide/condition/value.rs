//! A value as a row of menus: what it starts from, the parts of that, and the way on from there.

use egui::{DragValue, Ui};

use super::{
    menus::{self, choose, offer, word},
    scope::{Scope, constant},
    sum,
    vocabulary::ValueType,
};
use crate::{
    game::{
        Expr, Name, Record, Value,
        expr::{Function, Operator, Pick, Quantified, Quantifier, Rank},
    },
    ide::{theme::ROW, widgets},
    library::{Named, NamedKind},
    wording::lexicon::{self, ARITHMETIC, QUANTIFIERS},
};

/// The conditions within it are shown beneath the row, by `clauses::nested`.
pub(super) fn show(
    ui: &mut Ui,
    name: &str,
    expr: &mut Expr,
    scope: &Scope<'_>,
    wanted: &ValueType,
) {
    path(ui, name, expr, scope, wanted);
    let value_type = scope.value_type(expr);
    let attributes = if matches!(expr, Expr::Const(_)) {
        Default::default()
    } else {
        scope.attributes(&value_type)
    };
    let mut onward: Vec<(Expr, String)> =
        attributes.into_keys().map(|name| (expr.clone().dot(&name), name.to_string())).collect();
    match value_type {
        ValueType::Number if !matches!(expr, Expr::Const(_)) => {
            onward.extend(ARITHMETIC.map(|(operator, words)| {
                (expr.clone().binary(operator, constant(&value_type)), words.into())
            }));
        }
        ValueType::Position if *wanted == ValueType::Position => {
            onward.push((
                expr.clone().binary(Operator::Add, sum::new_term(scope, &value_type)),
                "plus a pull".into(),
            ));
            onward.push((
                Expr::constant(2).binary(Operator::Multiply, expr.clone()),
                "times a weight".into(),
            ));
        }
        ValueType::Text(_) if *wanted == ValueType::ANY_TEXT => {
            onward.push((
                expr.clone().binary(Operator::Add, Expr::constant("")),
                "followed by".into(),
            ));
        }
        _ => {}
    }
    if !onward.is_empty()
        && let Some(longer) = choose(ui, &format!("{name} then"), "", onward)
    {
        *expr = longer;
    }
}

fn path(ui: &mut Ui, name: &str, expr: &mut Expr, scope: &Scope<'_>, wanted: &ValueType) {
    let summed = expr
        .is_sum()
        .then(|| scope.value_type(expr))
        .filter(|value_type| !matches!(value_type, ValueType::Text(_)));
    let changed = match expr {
        _ if let Some(place) = scope.named_place(expr) => {
            menus::open(ui, name, &place.name, |ui| starts(ui, expr, scope, wanted))
        }
        _ if let Some(value_type) = summed => sum::show(ui, name, expr, scope, &value_type),
        Expr::Attribute(owner, attribute) => {
            let before = owner.clone();
            path(ui, name, owner, scope, &ValueType::Unknown);
            // What the value now starts from may not have the attribute that followed.
            if *owner != before
                && !scope.attributes(&scope.value_type(owner)).contains_key(attribute)
            {
                *expr = (**owner).clone();
                return;
            }
            let hops = std::iter::successors(Some(&**owner), |it| {
                if let Expr::Attribute(it, _) = it { Some(it) } else { None }
            });
            let others = scope.attributes(&scope.value_type(owner)).into_keys();
            let choices = others.map(|other| ((**owner).clone().dot(&other), other.to_string()));
            let choices = [((**owner).clone(), "(itself)".into())].into_iter().chain(choices);
            word(ui, "'s");
            choose(ui, &format!("{name} attribute {}", hops.count()), attribute, choices)
        }
        Expr::Binary(operator, left, right) if ARITHMETIC.iter().any(|(it, _)| it == operator) => {
            word(ui, "(");
            let [first, second] = match (scope.value_type(left), scope.value_type(right)) {
                (ValueType::Text(_), _) => [ValueType::Unknown, ValueType::Unknown],
                (ValueType::Position, _) => [ValueType::Position, ValueType::Number],
                (_, ValueType::Position) => [ValueType::Number, ValueType::Position],
                _ => [ValueType::Number, ValueType::Number],
            };
            show(ui, &format!("{name} left"), left, scope, &first);
            let current = lexicon::operator(*operator);
            let others = ARITHMETIC
                .map(|(it, words)| (Expr::Binary(it, left.clone(), right.clone()), words));
            let choices = others.into_iter().chain([((**left).clone(), "(the first alone)")]);
            let changed = choose(ui, &format!("{name} operator"), current, choices);
            show(ui, &format!("{name} right"), right, scope, &second);
            word(ui, ")");
            changed
        }
        _ => {
            let changed = menus::open(ui, name, &start_words(expr, scope), |ui| {
                starts(ui, expr, scope, wanted)
            });
            parts(ui, name, expr, scope, wanted);
            changed
        }
    };
    if let Some(changed) = changed {
        *expr = changed;
    }
}

fn start_words(expr: &Expr, scope: &Scope<'_>) -> String {
    match expr {
        Expr::Const(Value::Number(_)) => "the number".into(),
        Expr::Const(Value::Text(_)) => "the text".into(),
        Expr::Const(Value::Null) => "nothing".into(),
        Expr::Const(value) if value.as_point().is_some() => "the position".into(),
        Expr::Actor => lexicon::ACTOR.into(),
        Expr::Chosen => lexicon::CHOSEN.into(),
        Expr::Name(name) if scope.named(name).is_none() && scope.it.is_some() => {
            format!("its {name}")
        }
        Expr::Name(name) => name.to_string(),
        Expr::Global(name) => format!("{} {name}", lexicon::GLOBALS),
        Expr::Negate(_) => "minus".into(),
        Expr::Not(_) | Expr::Binary(..) => "whether…".into(),
        Expr::Call(function, _) => scope.signature(*function).words.into(),
        Expr::Quantified(all) => lexicon::quantifier(all.quantifier).into(),
        Expr::Pick(pick) => lexicon::rank(&pick.rank).into(),
        other => other.to_string(),
    }
}

/// All that a value can start from. An entity can lead to anything, so those are always offered.
pub(super) fn starts(
    ui: &mut Ui,
    current: &Expr,
    scope: &Scope<'_>,
    wanted: &ValueType,
) -> Option<Expr> {
    let labelled = |exprs: Vec<Expr>| {
        let leads = |expr: &Expr| {
            matches!(scope.value_type(expr), ValueType::Entity(_) | ValueType::Event(_))
                || scope.value_type(expr).serves(wanted)
        };
        exprs
            .into_iter()
            .filter(leads)
            .map(|expr| (start_words(&expr, scope), expr))
            .map(|(words, expr)| (expr, words))
            .collect::<Vec<_>>()
    };
    let named = scope.names.iter().map(|(name, _)| Expr::Name(name.clone()));
    let own = scope
        .it
        .iter()
        .map(|_| Expr::It)
        .chain(named)
        .chain(scope.chosen.iter().map(|_| Expr::Chosen));
    let mut chosen = menus::items(ui, labelled(own.chain([Expr::Actor]).collect()));
    let is_usable =
        |it: &&Named| it.kind != NamedKind::Group && scope.value_type(&it.meaning).serves(wanted);
    let named = scope
        .vocabulary
        .names
        .iter()
        .filter(is_usable)
        .map(|it| (it.meaning.clone(), it.name.clone()));
    chosen = menus::submenu(ui, "something you named", named.collect()).or(chosen);
    let globals =
        labelled(scope.vocabulary.seen.globals.keys().cloned().map(Expr::Global).collect());
    chosen = menus::submenu(
        ui,
        lexicon::GLOBALS,
        globals
            .into_iter()
            .map(|(it, words)| (it, words.replace(lexicon::GLOBALS, "").trim().into()))
            .collect(),
    )
    .or(chosen);
    chosen = menus::submenu(ui, "a described entity", labelled(picks(current, scope))).or(chosen);
    let requantified = |quantifier| match current {
        Expr::Quantified(all) if quantifier != Quantifier::All || all.condition != Expr::TRUE => {
            Expr::Quantified(Quantified { quantifier, ..(**all).clone() }.into())
        }
        _ => scope.quantified(quantifier),
    };
    chosen = menus::items(ui, labelled(QUANTIFIERS.map(requantified).into())).or(chosen);
    chosen = menus::submenu(
        ui,
        "something worked out",
        labelled(Function::ALL.map(|it| scope.call(it)).into()),
    )
    .or(chosen);
    ui.separator();
    let text = if matches!(wanted, ValueType::Text(_)) { wanted } else { &ValueType::ANY_TEXT };
    let fixed = [&ValueType::Number, text, &ValueType::Position, &ValueType::Flag]
        .map(constant)
        .into_iter();
    menus::items(
        ui,
        labelled(fixed.chain([Expr::constant(false), Expr::Const(Value::Null)]).collect()),
    )
    .or(chosen)
}

/// A description with each rank. One that is there already keeps its kind and its filter.
fn picks(current: &Expr, scope: &Scope<'_>) -> Vec<Expr> {
    let (kind, filter) = if let Expr::Pick(pick) = current {
        (pick.kind.clone(), pick.filter.clone())
    } else {
        (scope.first_kind(), None)
    };
    let measure = || {
        scope
            .within(&kind, None)
            .attribute_of(Expr::It, &ValueType::Number)
            .unwrap_or(Expr::constant(1))
    };
    let ranks = [
        Rank::Nearest(Expr::Actor),
        Rank::Farthest(Expr::Actor),
        Rank::Greatest(measure()),
        Rank::Least(measure()),
        Rank::Any,
        Rank::First,
        Rank::Last,
        Rank::Random,
        Rank::Like(Record::default()),
    ];
    ranks.map(|rank| Pick { kind: kind.clone(), rank, filter: filter.clone() }.into()).into()
}

fn parts(ui: &mut Ui, name: &str, expr: &mut Expr, scope: &Scope<'_>, wanted: &ValueType) {
    match expr {
        Expr::Const(value) => fixed(ui, name, value, wanted),
        Expr::Negate(inner) => {
            let value_type = if scope.value_type(inner) == ValueType::Position {
                ValueType::Position
            } else {
                ValueType::Number
            };
            show(ui, &format!("{name} 1"), inner, scope, &value_type);
        }
        Expr::Call(function, args) => {
            for (index, (before, value_type)) in
                scope.signature(*function).takes.into_iter().enumerate()
            {
                let name = format!("{name} {}", index + 1);
                let Some(arg) = args.get_mut(index) else {
                    args.extend(
                        offer(ui, &format!("Add {name}"), before)
                            .then(|| scope.example(&value_type)),
                    );
                    break;
                };
                word(ui, before);
                show(ui, &name, arg, scope, &value_type);
                if index >= *function.arity().start()
                    && widgets::tool(ui, lucide_icons::Icon::Minus, &format!("Remove {name}"))
                        .clicked()
                {
                    args.pop();
                }
            }
        }
        Expr::Quantified(all) => {
            if let Some(filter) = kind(ui, name, &mut all.kind, scope) {
                (all.variable, all.condition) = (None, filter);
            }
            if all.condition == Expr::TRUE && offer(ui, &format!("Filter {name}"), "where") {
                scope.give_a_test(all);
            }
        }
        Expr::Pick(pick) => {
            pick.filter = kind(ui, name, &mut pick.kind, scope).or(pick.filter.take());
            let inner = scope.within(&pick.kind, None);
            match &mut pick.rank {
                Rank::Nearest(anchor) | Rank::Farthest(anchor) => {
                    word(ui, "from");
                    show(ui, &format!("{name} from"), anchor, scope, &ValueType::Position);
                }
                Rank::Least(measure) | Rank::Greatest(measure) => {
                    word(ui, "by");
                    show(ui, &format!("{name} by"), measure, &inner, &ValueType::Number);
                }
                Rank::Like(model) => likeness(ui, name, model, &inner),
                _ => {}
            }
            if pick.filter.is_none() && offer(ui, &format!("Filter {name}"), "where") {
                pick.filter = Some(inner.first_clause());
            }
        }
        _ => {}
    }
}

/// The menu of kinds and named groups. Gives the filter of a group that was chosen.
fn kind(ui: &mut Ui, name: &str, kind: &mut Option<Name>, scope: &Scope<'_>) -> Option<Expr> {
    const ANY: &str = "entity";
    let groups = scope.vocabulary.names.iter().filter_map(|named| {
        let members = named.members()?;
        Some(((members.kind.clone(), members.filter.clone()), named.name.as_str()))
    });
    let kinds = scope.vocabulary.kinds().map(|kind| ((Some(kind.clone()), None), kind.as_str()));
    let choices = groups.chain(kinds).chain([((None, None), ANY)]);
    let (chosen, filter) =
        choose(ui, &format!("{name} kind"), kind.as_deref().unwrap_or(ANY), choices)?;
    *kind = chosen;
    filter
}

/// The attributes that an entity is to be like. Its menu adds one, or drops one that is there.
fn likeness(ui: &mut Ui, name: &str, model: &mut Record, scope: &Scope<'_>) {
    let known = scope.attributes(&scope.value_type(&Expr::It));
    let mut pairs: Vec<(Name, Value)> =
        model.iter().map(|(name, value)| (name.clone(), value.clone())).collect();
    for (attribute, value) in &mut pairs {
        word(ui, &format!("with {attribute}"));
        let name = format!("{name} {attribute}");
        match value {
            Value::Bool(on) => drop(ui.checkbox(on, "").accessible_name(name)),
            _ => fixed(ui, &name, value, known.get(attribute).unwrap_or(&ValueType::Unknown)),
        }
    }
    let plain = known.iter().filter(|(_, value_type)| {
        matches!(value_type, ValueType::Flag | ValueType::Number | ValueType::Text(_))
    });
    match choose(
        ui,
        &format!("{name} likeness"),
        "in",
        plain.map(|(name, value_type)| ((name, value_type), name.as_str())),
    ) {
        Some((name, _)) if model.value(name).is_some() => pairs.retain(|(own, _)| own != name),
        Some((name, value_type)) => pairs.extend(if let Expr::Const(it) = constant(value_type) {
            Some((name.clone(), it))
        } else {
            None
        }),
        None => {}
    }
    *model = pairs.into_iter().collect();
}

fn fixed(ui: &mut Ui, name: &str, value: &mut Value, wanted: &ValueType) {
    let number = |ui: &mut Ui, name: String, number: &mut f64| {
        let before = *number;
        ui.add_sized(
            [52.0, ROW],
            DragValue::new(number).speed(0.25).custom_formatter(|number, _| number.to_string()),
        )
        .accessible_name(name);
        // The language has no word for these.
        *number = if number.is_finite() { *number } else { before };
    };
    match value {
        Value::Number(own) => number(ui, format!("{name} number"), own),
        Value::Text(text) => {
            let words: Vec<&Name> = if let ValueType::Text(words) = wanted {
                words.iter().collect()
            } else {
                Vec::new()
            };
            let field = ui.make_persistent_id(("typing", name));
            let is_typed =
                !words.contains(&&*text) || ui.data(|data| data.get_temp(field)).unwrap_or(false);
            if is_typed {
                let mut typed = text.to_string();
                let has_focus =
                    widgets::text_field(ui, &format!("{name} text"), &mut typed, "", 120.0)
                        .has_focus();
                ui.data_mut(|data| *data.get_temp_mut_or_default(field) = has_focus);
                *text = typed.into();
            }
            let choices = words
                .iter()
                .map(|word| ((*word).clone(), word.as_str()))
                .chain([(Name::default(), "(other text)")]);
            let current = if is_typed { "choose" } else { text.as_str() };
            let picked = (!words.is_empty())
                .then(|| choose(ui, &format!("{name} word"), current, choices))
                .flatten();
            if let Some(picked) = picked {
                *text = picked;
            }
        }
        Value::List(items) if value_is_point(items) => {
            let mut coordinates: Vec<f64> = items.iter().filter_map(Value::as_number).collect();
            for (own, axis) in coordinates.iter_mut().zip(["x", "y", "z"]) {
                number(ui, format!("{name} {axis}"), own);
            }
            *value = coordinates.into_iter().map(Value::Number).collect::<Vec<_>>().into();
        }
        _ => {}
    }
}

fn value_is_point(items: &[Value]) -> bool {
    (2..=3).contains(&items.len()) && items.iter().all(|item| item.as_number().is_some())
}
