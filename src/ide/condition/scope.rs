//! What can be named at one point of an expression, the type of each thing, and default values.

use super::{
    MenuVocabulary,
    vocabulary::{Attributes, ValueType},
};
use crate::game::{
    Expr, Name, Param, Point, Value,
    expr::{Function, Operator, Pick, Quantified, Quantifier, Rank},
};
use crate::library::{Named, NamedKind};
use crate::wording::lexicon::{self, ARITHMETIC};

#[derive(Clone)]
pub(super) struct Scope<'a> {
    pub vocabulary: &'a MenuVocabulary,
    /// Variables and parameters, innermost first.
    pub names: Vec<(Name, ValueType)>,
    pub it: Option<ValueType>,
    pub chosen: Option<ValueType>,
}

fn of_kind(kind: &Option<Name>) -> ValueType {
    ValueType::Entity(kind.iter().cloned().collect())
}

impl<'a> Scope<'a> {
    pub fn new(
        vocabulary: &'a MenuVocabulary,
        params: &[Param],
        chosen: Option<ValueType>,
    ) -> Self {
        let value_type =
            |param: &Param| match (ValueType::of_param(param), vocabulary.param(&param.name)) {
                (ValueType::Entity(_), Some(seen @ ValueType::Entity(_))) => seen,
                (declared, _) => declared,
            };
        let names = params.iter().map(|param| (param.name.clone(), value_type(param))).collect();
        Self { vocabulary, names, it: None, chosen }
    }

    /// Within a test of each entity of a kind, which has a variable or else is `it`.
    pub fn within(&self, kind: &Option<Name>, variable: Option<&Name>) -> Self {
        let mut inner = self.clone();
        match variable {
            Some(variable) => inner.names.insert(0, (variable.clone(), of_kind(kind))),
            None => inner.it = Some(of_kind(kind)),
        }
        inner
    }

    pub fn named(&self, name: &Name) -> Option<&ValueType> {
        self.names.iter().find(|(own, _)| own == name).map(|(_, value_type)| value_type)
    }

    /// Within the test of an entity, a named place is shown by its name and not by its parts.
    pub fn named_place(&self, expr: &Expr) -> Option<&'a Named> {
        let mut names = self.vocabulary.names.iter().filter(|_| self.it.is_some());
        names.find(|named| named.kind == NamedKind::Place && named.is(expr))
    }

    pub fn new_variable(&self) -> Name {
        let names = ["one", "other"]
            .map(Name::from)
            .into_iter()
            .chain((3..).map(|number| format!("one{number}").into()));
        names.into_iter().find(|name| self.named(name).is_none()).unwrap_or_default()
    }

    pub fn attributes(&self, owner: &ValueType) -> Attributes {
        let coordinates = ["x", "y"].map(|axis| (Name::from(axis), ValueType::Number));
        match owner {
            ValueType::Entity(kinds) => {
                let kind = (
                    Name::from("kind"),
                    ValueType::Text(self.vocabulary.kinds().cloned().collect()),
                );
                self.vocabulary
                    .attributes(kinds)
                    .into_iter()
                    .chain(coordinates)
                    .chain([kind])
                    .collect()
            }
            ValueType::Unknown => self.attributes(&ValueType::ANY_ENTITY),
            ValueType::Position => coordinates.into(),
            ValueType::Event(name) => self.vocabulary.event(name),
            _ => Attributes::new(),
        }
    }

    pub fn value_type(&self, expr: &Expr) -> ValueType {
        let attribute = |owner: &ValueType, name: &Name| {
            self.attributes(owner).remove(name).unwrap_or_default()
        };
        match expr {
            Expr::Const(value) => ValueType::of(value),
            Expr::Actor => ValueType::ANY_ENTITY,
            Expr::It => self.it.clone().unwrap_or(ValueType::ANY_ENTITY),
            Expr::Chosen => self.chosen.clone().unwrap_or(ValueType::ANY_ENTITY),
            Expr::Name(name) => self
                .named(name)
                .cloned()
                .unwrap_or_else(|| attribute(&self.value_type(&Expr::It), name)),
            Expr::Global(name) => self.vocabulary.global(name),
            Expr::Attribute(owner, name) => attribute(&self.value_type(owner), name),
            Expr::Binary(operator, left, right)
                if ARITHMETIC.iter().any(|(it, _)| it == operator) =>
            {
                match (self.value_type(left), self.value_type(right)) {
                    (ValueType::Text(_), _) if *operator == Operator::Add => ValueType::ANY_TEXT,
                    (ValueType::Position, _) | (_, ValueType::Position) => ValueType::Position,
                    _ => ValueType::Number,
                }
            }
            Expr::Negate(inner) if self.value_type(inner) == ValueType::Position => {
                ValueType::Position
            }
            Expr::Negate(_) => ValueType::Number,
            Expr::Quantified(count) if count.quantifier == Quantifier::Count => ValueType::Number,
            Expr::Not(_) | Expr::Binary(..) | Expr::Quantified(_) => ValueType::Flag,
            Expr::Call(Function::Latest, args) => match args.first() {
                Some(Expr::Const(Value::Text(event))) => ValueType::Event(event.clone()),
                _ => ValueType::Unknown,
            },
            Expr::Call(function, _) => self.signature(*function).gives,
            Expr::Pick(pick) => of_kind(&pick.kind),
        }
    }

    pub fn signature(&self, function: Function) -> Signature {
        use Function as F;
        use ValueType::{Flag, List, Number, Position, Unknown};
        let (entity, happening) = (|| ValueType::ANY_ENTITY, || self.vocabulary.happenings());
        let (gives, takes) = match function {
            F::Exists => (Flag, vec![entity()]),
            F::Distance | F::Steps => (Number, vec![Position, Position]),
            F::Has => (Flag, vec![List, Unknown]),
            F::Lookup => (Unknown, vec![List, Unknown]),
            F::Abs | F::Round => (Number, vec![Number]),
            F::Min | F::Max => (Number, vec![Number, Number]),
            F::Bonus => (Number, vec![Flag, Number]),
            F::Claimed => (Number, vec![entity()]),
            F::Doing => (happening(), vec![entity()]),
            F::Underway => (Number, vec![happening(), Unknown]),
            F::Since => (Number, vec![happening(), entity()]),
            F::Ever => (Flag, vec![happening(), entity()]),
            F::Latest => (
                Unknown,
                vec![ValueType::Text(self.vocabulary.seen.events.keys().cloned().collect())],
            ),
            F::Offset | F::Inward => (Position, vec![Position, Number, Number]),
            F::Between => (Position, vec![Position, Position, Number]),
            F::Free | F::Toward => (Position, vec![Position, Number]),
            F::Limit => (Number, vec![Number, Number, Number]),
            F::Either => (Unknown, vec![Flag, Unknown, Unknown]),
            F::Strongest => (Flag, vec![Number]),
            F::Avoid | F::Ahead => (Position, vec![entity(), Number]),
            F::Dodge => (Position, vec![entity(), Number, Number]),
            F::Velocity => (Position, vec![entity()]),
            F::Bearing => (Number, vec![Position]),
            F::Middle => (Position, vec![]),
        };
        // The first words name the function, and so stand in its menu.
        let before = lexicon::function(function).before;
        let between = [""].into_iter().chain(before[1..].iter().copied());
        Signature { words: before[0], gives, takes: between.zip(takes).collect() }
    }

    /// The likeliest expression of a type, as a default for the author to change.
    pub fn example(&self, wanted: &ValueType) -> Expr {
        let named = self
            .names
            .iter()
            .find(|(_, value_type)| value_type.serves(wanted))
            .map(|(name, _)| Expr::Name(name.clone()));
        match wanted {
            ValueType::Entity(_) | ValueType::Position => self
                .it
                .as_ref()
                .map(|_| Expr::It)
                .or(named)
                .or(self.chosen.as_ref().map(|_| Expr::Chosen))
                .unwrap_or(Expr::Actor),
            ValueType::List => self
                .attribute_of(Expr::Actor, wanted)
                .unwrap_or(Expr::constant(Vec::<Value>::new())),
            _ => constant(wanted),
        }
    }

    pub fn attribute_of(&self, owner: Expr, wanted: &ValueType) -> Option<Expr> {
        let found = self
            .attributes(&self.value_type(&owner))
            .into_iter()
            .find(|(_, value_type)| value_type == wanted);
        found.map(|(name, _)| owner.dot(name))
    }

    pub fn call(&self, function: Function) -> Expr {
        let takes = self.signature(function).takes;
        let mut args: Vec<Expr> =
            takes.iter().take(*function.arity().start()).map(|(_, it)| self.example(it)).collect();
        // From the actor to something else.
        if takes.get(1).is_some_and(|(_, value_type)| *value_type == ValueType::Position) {
            args[0] = Expr::Actor;
        }
        // The actor is not drawn to itself, nor does it avoid itself.
        match (function, args.first_mut()) {
            (Function::Toward | Function::Bearing | Function::Ahead, Some(first @ Expr::Actor)) => {
                *first = self.nearest()
            }
            (Function::Avoid | Function::Dodge, Some(first @ Expr::Actor)) => {
                *first = Pick { kind: self.first_kind(), rank: Rank::Any, filter: None }.into()
            }
            _ => {}
        }
        function.of(args)
    }

    pub fn first_kind(&self) -> Option<Name> {
        self.vocabulary.kinds().next().cloned()
    }

    pub fn nearest(&self) -> Expr {
        Pick { kind: self.first_kind(), rank: Rank::Nearest(Expr::Actor), filter: None }.into()
    }

    pub fn quantified(&self, quantifier: Quantifier) -> Expr {
        let mut all = Quantified {
            quantifier,
            variable: None,
            kind: self.first_kind(),
            condition: Expr::TRUE,
        };
        if quantifier == Quantifier::All {
            self.give_a_test(&mut all);
        }
        Expr::Quantified(all.into())
    }

    pub fn give_a_test(&self, all: &mut Quantified) {
        let variable = all.variable.get_or_insert_with(|| self.new_variable());
        all.condition = self.within(&all.kind, Some(variable)).first_clause();
    }

    /// A default clause, about the entity that is being tested if there is one.
    pub fn first_clause(&self) -> Expr {
        let subject = self.example(&ValueType::ANY_ENTITY);
        let count =
            || self.quantified(Quantifier::Count).binary(Operator::AtLeast, Expr::constant(1));
        match subject {
            Expr::Actor => count(),
            subject => self.attribute_of(subject.clone(), &ValueType::Flag).unwrap_or(subject),
        }
    }
}

/// A function in words.
pub(super) struct Signature {
    pub words: &'static str,
    pub gives: ValueType,
    /// Each argument with the word before it.
    pub takes: Vec<(&'static str, ValueType)>,
}

pub(super) fn constant(value_type: &ValueType) -> Expr {
    match value_type {
        ValueType::Flag => Expr::TRUE,
        ValueType::Text(words) => Expr::constant(words.first().cloned().unwrap_or_default()),
        ValueType::Position => Expr::constant(Point::default()),
        _ => Expr::constant(1),
    }
}
