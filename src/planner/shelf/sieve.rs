//! Tests a condition for each of many behaviors at once.
//!
//! A part that several conditions share is evaluated once. So is an expression that they compare with constants, as in
//! `item.weight >= 3` and `item.colour == "red"`, and its value is then looked up for 64 behaviors at a time.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::choice::{Choice, WORD, ways_in};
use crate::game::{
    Context, Expr, Name, Value,
    expr::{Datum, Function, Operator},
};

#[derive(Debug)]
pub(super) struct Sieve(Vec<Test>);

#[derive(Debug)]
struct Test {
    probe: Expr,
    scale: Scale,
    /// For a probe of text, the number that stands for each constant.
    texts: FxHashMap<Name, f64>,
    meshes: Vec<Mesh>,
}

/// How a probe's value becomes a number.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Scale {
    Number,
    Text,
    /// One if it holds.
    Truth,
}

/// One test for one word of a choice.
#[derive(Debug)]
struct Mesh {
    word: usize,
    tested: u64,
    /// Rising numbers, each with those that pass from there up to the next.
    steps: Vec<(f64, u64)>,
}

/// The least and the greatest number that pass.
type Span = (f64, f64);

impl Sieve {
    pub fn new<'a>(conditions: impl Iterator<Item = Option<&'a Expr>>) -> Self {
        let mut tests: Vec<(Test, BTreeMap<usize, Span>)> = Vec::new();
        let mut places: FxHashMap<String, usize> = FxHashMap::default();
        for (way, condition) in conditions.enumerate() {
            for part in condition.map(Expr::conjuncts).unwrap_or_default() {
                let (probe, scale, span, text) = take_apart(part);
                let place = *places.entry(format!("{scale:?} {probe:?}")).or_insert(tests.len());
                if place == tests.len() {
                    let test = Test {
                        probe: probe.clone(),
                        scale,
                        texts: FxHashMap::default(),
                        meshes: Vec::new(),
                    };
                    tests.push((test, BTreeMap::new()));
                }
                let (test, spans) = &mut tests[place];
                let next = test.texts.len() as f64;
                let code = text.map(|text| *test.texts.entry(text.clone()).or_insert(next));
                let (least, greatest) = code.map_or(span, |code| (code, code));
                let span = spans.entry(way).or_insert((least, greatest));
                *span = (span.0.max(least), span.1.min(greatest));
            }
        }
        let finish = |(test, spans): (Test, BTreeMap<usize, Span>)| {
            let spans: Vec<(usize, Span)> = spans.into_iter().collect();
            Test {
                meshes: spans.chunk_by(|a, b| a.0 / WORD == b.0 / WORD).map(Mesh::new).collect(),
                ..test
            }
        };
        Self(tests.into_iter().map(finish).collect())
    }

    /// Keeps those whose condition holds, or that have none.
    pub fn sift<'a>(
        &self,
        choice: &mut Choice,
        context: &Context<'_>,
        condition: impl Fn(usize) -> Option<&'a Expr>,
    ) {
        for test in &self.0 {
            if test.meshes.iter().all(|mesh| choice.words[mesh.word] & mesh.tested == 0) {
                continue;
            }
            let number = test.measure(context);
            for mesh in &test.meshes {
                match number {
                    Some(number) => choice.words[mesh.word] &= !mesh.tested | mesh.passing(number),
                    None => {
                        for way in ways_in(mesh.word, choice.words[mesh.word] & mesh.tested).filter(
                            |way| {
                                condition(*way).is_some_and(|condition| !context.holds(condition))
                            },
                        ) {
                            choice.remove(way);
                        }
                    }
                }
            }
        }
    }
}

impl Test {
    /// Not a number where nothing passes, and `None` where an id may equal a constant of another type.
    fn measure(&self, context: &Context<'_>) -> Option<f64> {
        let datum = context.eval(&self.probe);
        match (self.scale, datum.name(), &datum) {
            (Scale::Truth, ..) => Some(f64::from(u8::from(datum.holds()))),
            (Scale::Number, _, Datum::Number(number)) => Some(*number),
            (Scale::Number, Some(_), _) | (Scale::Text, _, Datum::Number(_)) => None,
            (Scale::Text, Some(text), _) => Some(self.texts.get(text).copied().unwrap_or(f64::NAN)),
            _ => Some(f64::NAN),
        }
    }
}

impl Mesh {
    /// The spans are those of one word's behaviors, and there is at least one.
    fn new(spans: &[(usize, Span)]) -> Self {
        let those = |passes: &dyn Fn(Span) -> bool| {
            spans
                .iter()
                .filter(|(_, span)| passes(*span))
                .fold(0, |bits, (way, _)| bits | 1 << (way % WORD))
        };
        let mut edges: Vec<f64> =
            spans.iter().flat_map(|(_, span)| [span.0, span.1.next_up()]).collect();
        edges.sort_by(f64::total_cmp);
        edges.dedup();
        let step =
            |edge: f64| (edge, those(&|(least, greatest)| least <= edge && edge <= greatest));
        Self {
            word: spans[0].0 / WORD,
            tested: those(&|_| true),
            steps: edges.into_iter().map(step).collect(),
        }
    }

    fn passing(&self, number: f64) -> u64 {
        self.steps[..self.steps.partition_point(|(edge, _)| *edge <= number)]
            .last()
            .map_or(0, |(_, bits)| *bits)
    }
}

/// What a condition measures, and the numbers or else the text that it lets pass.
fn take_apart(condition: &Expr) -> (&Expr, Scale, Span, Option<&Name>) {
    const ALL: Span = (f64::NEG_INFINITY, f64::INFINITY);
    let whole = (condition, Scale::Truth, (1.0, 1.0), None);
    let Expr::Binary(operator, left, right) = condition else { return whole };
    let (probe, constant, is_mirrored) = match (&**left, &**right) {
        // Only the whole comparison can tell when the passing of time will change it.
        (Expr::Call(Function::Since, _), _) | (_, Expr::Call(Function::Since, _)) => return whole,
        (probe, Expr::Const(constant)) => (probe, constant, false),
        (Expr::Const(constant), probe) => (probe, constant, true),
        _ => return whole,
    };
    let span = match (operator, is_mirrored, constant) {
        (Operator::Equal, _, Value::Text(text)) => return (probe, Scale::Text, ALL, Some(text)),
        (_, _, Value::Number(number)) if !number.is_finite() => return whole,
        (Operator::Equal, _, Value::Number(number)) => (*number, *number),
        (Operator::Less, false, Value::Number(it))
        | (Operator::Greater, true, Value::Number(it)) => (ALL.0, it.next_down()),
        (Operator::AtMost, false, Value::Number(it))
        | (Operator::AtLeast, true, Value::Number(it)) => (ALL.0, *it),
        (Operator::Greater, false, Value::Number(it))
        | (Operator::Less, true, Value::Number(it)) => (it.next_up(), ALL.1),
        (Operator::AtLeast, false, Value::Number(it))
        | (Operator::AtMost, true, Value::Number(it)) => (*it, ALL.1),
        _ => return whole,
    };
    (probe, Scale::Number, span, None)
}
