//! Makes names, values, calls and expressions, with a leaning toward those that are awkward to write.

use playact::internal::game::{
    Call, Expr, Name, Value,
    expr::{Function, Operator, Pick, Quantified, Quantifier, Rank},
};
use proptest::{collection::vec, option, prelude::*, sample::select};

pub const WORDS: &[&str] = &[
    "and",
    "or",
    "not",
    "true",
    "false",
    "null",
    "actor",
    "it",
    "chosen",
    "globals",
    "where",
    "with",
    "in",
    "entity",
    "nearest",
    "farthest",
    "the",
    "any",
    "all",
    "count",
    "first",
    "last",
    "random",
    "most",
    "as",
    "if",
    "while",
    "unless",
    "by",
    "after",
    "like",
    "to",
    "from",
    "greatest",
    "least",
    "exists",
    "free",
    "since",
    "parcel",
    "7",
    "12e4",
    "1e-5",
    "荷物",
    "ящик",
    "नमस्ते",
    "صندوق",
];

pub fn name() -> impl Strategy<Value = Name> {
    let any_letters = vec(any::<char>(), 0..6).prop_map(String::from_iter);
    prop_oneof![
        select(WORDS).prop_map(Name::from),
        "[a-z]{1,9}".prop_map(Name::from),
        any_letters.prop_map(Name::from)
    ]
}

/// Fit to name an action or a goal.
pub fn title() -> impl Strategy<Value = Name> {
    "[A-Zа-я一-十ا-ي][a-zक-ह ,.'\"-]{0,5}[a-z🙂]".prop_map(Name::from)
}

pub fn value() -> impl Strategy<Value = Value> {
    let plain = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (-20..20).prop_map(Value::from),
        proptest::num::f64::NORMAL.prop_map(Value::from),
        (-1e17..1e17).prop_map(Value::Number),
        name().prop_map(Value::from),
    ];
    plain.prop_recursive(2, 6, 3, |inner| vec(inner, 0..3).prop_map(Value::from))
}

pub fn call() -> impl Strategy<Value = Call> {
    (title(), vec(value(), 0..4)).prop_map(|(name, args)| Call::new(name, args))
}

fn rank(inner: BoxedStrategy<Expr>) -> impl Strategy<Value = Rank> {
    let measured: [fn(Expr) -> Rank; 4] =
        [Rank::Nearest, Rank::Farthest, Rank::Least, Rank::Greatest];
    prop_oneof![
        select(vec![Rank::Any, Rank::First, Rank::Last, Rank::Random]),
        (0..measured.len(), inner).prop_map(move |(which, operand)| measured[which](operand)),
        vec((name(), value()), 0..3).prop_map(|pairs| Rank::Like(pairs.into_iter().collect())),
    ]
}

pub fn expression() -> impl Strategy<Value = Expr> {
    use Operator::{Add, And, Divide, Multiply, Or, Subtract};
    let leaf = prop_oneof![
        value().prop_map(Expr::Const),
        select(vec![Expr::Actor, Expr::It, Expr::Chosen, Expr::TRUE]),
        name().prop_map(Expr::Name),
        name().prop_map(Expr::Global),
    ];
    leaf.prop_recursive(4, 24, 3, |inner| {
        let operator =
            select([Operator::COMPARISONS, [Add, And, Divide, Multiply, Or, Subtract]].concat());
        let quantifier = select(vec![Quantifier::All, Quantifier::Any, Quantifier::Count]);
        // A sign before a number is read as a part of it.
        let signed = inner
            .clone()
            .prop_filter("a number", |it| !matches!(it, Expr::Const(Value::Number(_))));
        prop_oneof![
            (inner.clone(), name()).prop_map(|(owner, attribute)| owner.dot(attribute)),
            inner.clone().prop_map(|it| Expr::Not(it.into())),
            signed.prop_map(|it| Expr::Negate(it.into())),
            (inner.clone(), operator, inner.clone())
                .prop_map(|(left, operator, right)| left.binary(operator, right)),
            (select(Function::ALL.to_vec()), vec(inner.clone(), 3))
                .prop_map(|(function, args)| function.of(&args[..*function.arity().end()])),
            (quantifier, option::of(name()), option::of(name()), inner.clone()).prop_map(
                |(quantifier, variable, kind, condition)| {
                    // A variable hides a word of the language that has its name.
                    let condition = variable
                        .iter()
                        .fold(condition, |condition, name| condition.shadowed_by(name));
                    Expr::Quantified(Quantified { quantifier, variable, kind, condition }.into())
                }
            ),
            (option::of(name()), rank(inner.clone()), option::of(inner))
                .prop_map(|(kind, rank, filter)| Pick { kind, rank, filter }.into()),
        ]
    })
}
