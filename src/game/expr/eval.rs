//! Evaluates expressions. Conditions take a separate path, `holds_in`, which avoids building a
//! [`Datum`] for each operand.

use std::borrow::Cow;

use super::{Bound, Context, Datum, Expr, Function, Operator, motion};
use crate::game::{Entity, Name, Point, Value, position};

/// The entities bound by the enclosing quantifiers and descriptions, innermost first.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope<'a, 'outer> {
    pub it: Option<&'a Entity>,
    variable: Option<(&'a Name, &'a Entity, &'outer Scope<'a, 'outer>)>,
    /// The current depth of nested derived attributes.
    deriving: u8,
}

impl<'a, 'outer> Scope<'a, 'outer> {
    pub fn with_it(self, it: &'a Entity) -> Self {
        Self { it: Some(it), ..self }
    }

    pub fn with_variable(&'outer self, name: &'a Name, entity: &'a Entity) -> Self {
        Self { variable: Some((name, entity, self)), ..*self }
    }

    #[inline]
    pub fn variable(&self, name: &Name) -> Option<&'a Entity> {
        let mut scope = self;
        loop {
            let (own, entity, outer) = scope.variable?;
            if own == name {
                return Some(entity);
            }
            scope = outer;
        }
    }
}

impl<'a> Context<'a> {
    /// Evaluates an expression. Leaves are the commonest nodes, so they are handled inline.
    #[inline]
    pub(super) fn eval_in(&self, expr: &'a Expr, scope: &Scope<'a, '_>) -> Datum<'a> {
        match expr {
            Expr::Const(value) => value.into(),
            Expr::Actor => self.actor.map_or(Datum::Null, Datum::Entity),
            Expr::Name(name) => self.named(name, scope),
            Expr::Attribute(owner, name) => self.dotted(owner, name, scope),
            _ => self.compound(expr, scope),
        }
    }

    fn compound(&self, expr: &'a Expr, scope: &Scope<'a, '_>) -> Datum<'a> {
        let entity = |entity: Option<&'a Entity>| entity.map_or(Datum::Null, Datum::Entity);
        match expr {
            Expr::Const(_) | Expr::Actor | Expr::Name(_) | Expr::Attribute(..) => {
                self.eval_in(expr, scope)
            }
            Expr::It => entity(scope.it),
            Expr::Chosen => self.chosen.map_or(Datum::Null, Into::into),
            Expr::Global(name) => self.global(name).map_or(Datum::Null, Into::into),
            Expr::Not(_)
            | Expr::Binary(
                Operator::Or | Operator::And | Operator::Equal | Operator::Unequal,
                ..,
            ) => Datum::Bool(self.holds_in(expr, scope)),
            Expr::Negate(inner) => match self.eval_in(inner, scope) {
                Datum::Number(number) => Datum::Number(-number),
                other => motion::arithmetic(Operator::Multiply, &Datum::Number(-1.0), &other)
                    .map_or(Datum::Null, Datum::Point),
            },
            Expr::Binary(operator, left, right) => self.binary(*operator, left, right, scope),
            Expr::Call(function, args) => self.call(*function, args, scope).unwrap_or_default(),
            Expr::Quantified(quantified) => self.quantified(quantified, scope),
            Expr::Pick(pick) => entity(self.best(pick, scope)),
        }
    }

    pub(super) fn holds_in(&self, expr: &'a Expr, scope: &Scope<'a, '_>) -> bool {
        match expr {
            Expr::Not(inner) => !self.holds_in(inner, scope),
            Expr::Binary(Operator::Or, left, right) => {
                self.holds_in(left, scope) || self.holds_in(right, scope)
            }
            Expr::Binary(Operator::And, left, right) => {
                self.holds_in(left, scope) && self.holds_in(right, scope)
            }
            Expr::Binary(operator @ (Operator::Equal | Operator::Unequal), left, right) => {
                self.same(&self.eval_in(left, scope), &self.eval_in(right, scope))
                    == (*operator == Operator::Equal)
            }
            Expr::Call(Function::Exists, args) => self.exists(args, scope),
            _ => self.eval_in(expr, scope).holds(),
        }
    }

    #[inline]
    fn named(&self, name: &Name, scope: &Scope<'a, '_>) -> Datum<'a> {
        if let Some(entity) = scope.variable(name) {
            return Datum::Entity(entity);
        }
        match self.params.iter().find(|bound| bound.name == *name) {
            Some(Bound { value, entity: true, .. }) => {
                self.entity(&value.into()).map_or(Datum::Null, Datum::Entity)
            }
            Some(bound) => (&bound.value).into(),
            None => scope.it.map_or(Datum::Null, |it| self.attribute_in(it, name, scope)),
        }
    }

    fn dotted(&self, owner: &'a Expr, name: &'a Name, scope: &Scope<'a, '_>) -> Datum<'a> {
        let bound_entity = match owner {
            Expr::Actor => self.actor,
            Expr::It => scope.it,
            Expr::Name(variable) => scope.variable(variable),
            _ => None,
        };
        if let Some(entity) = bound_entity {
            return self.attribute_in(entity, name, scope);
        }
        match owner {
            Expr::Attribute(..) | Expr::Global(_) => self.path(owner, name, scope),
            Expr::Name(first) if !self.is_bound(first, scope) => self.path(owner, name, scope),
            _ => self.part_of(&self.eval_in(owner, scope), name, scope),
        }
    }

    #[inline]
    pub(super) fn is_bound(&self, name: &Name, scope: &Scope<'a, '_>) -> bool {
        self.params.iter().any(|bound| bound.name == *name) || scope.variable(name).is_some()
    }

    #[inline]
    pub(super) fn part_of(
        &self,
        owner: &Datum<'a>,
        name: &Name,
        scope: &Scope<'a, '_>,
    ) -> Datum<'a> {
        match owner {
            Datum::Event(event) => event.value(name).map_or(Datum::Null, Into::into),
            owner => match self.entity(owner) {
                Some(entity) => self.attribute_in(entity, name, scope),
                None => coordinate(owner.point(), name),
            },
        }
    }

    #[inline]
    pub(super) fn attribute_in(
        &self,
        entity: &'a Entity,
        name: &Name,
        scope: &Scope<'a, '_>,
    ) -> Datum<'a> {
        self.note(entity.id.key(), name.key());
        entity
            .attributes
            .value(name)
            .map_or_else(|| self.implicit_attribute(entity, name, scope), Into::into)
    }

    /// The value of a built-in or derived attribute, for a name that is not among the entity's own.
    pub(super) fn implicit_attribute(
        &self,
        entity: &'a Entity,
        name: &Name,
        scope: &Scope<'a, '_>,
    ) -> Datum<'a> {
        match name.utf8() {
            b"id" => Datum::Entity(entity),
            b"kind" => Datum::Text(Cow::Borrowed(&entity.kind)),
            b"x" | b"y" | b"z" => coordinate(self.position_of(entity), name),
            _ => {
                let mut derived = self.game.derived.iter().filter(|derived| derived.name == *name);
                match derived
                    .find(|derived| derived.kind.as_ref().is_none_or(|kind| *kind == entity.kind))
                {
                    Some(derived)
                        if usize::from(scope.deriving) < crate::game::limits::DERIVING.max =>
                    {
                        let scope = Scope {
                            it: Some(entity),
                            variable: None,
                            deriving: scope.deriving + 1,
                        };
                        Context { params: &[], ..*self }.eval_in(&derived.value, &scope)
                    }
                    // The names under which a game may have given the position.
                    None if position::is_name(name.utf8()) => {
                        self.position_of(entity).map_or(Datum::Null, Datum::Point)
                    }
                    None if position::axis(name.utf8()).is_some() => {
                        coordinate(self.position_of(entity), name)
                    }
                    _ => Datum::Null,
                }
            }
        }
    }

    fn binary(
        &self,
        operator: Operator,
        left: &'a Expr,
        right: &'a Expr,
        scope: &Scope<'a, '_>,
    ) -> Datum<'a> {
        let is_comparison = || Operator::COMPARISONS.contains(&operator);
        let operands = match (left, right) {
            (Expr::Call(Function::Since, args), limit) if is_comparison() => {
                self.since_and_limit(args, limit, scope)
            }
            (limit, Expr::Call(Function::Since, args)) if is_comparison() => {
                let (since, limit) = self.since_and_limit(args, limit, scope);
                (limit, since)
            }
            _ => (self.eval_in(left, scope), self.eval_in(right, scope)),
        };
        match &operands {
            (Datum::Number(a), Datum::Number(b)) => operator.on_numbers(*a, *b),
            (a, b) => match motion::arithmetic(operator, a, b) {
                Some(point) => Datum::Point(point),
                None if operator == Operator::Add => joined(a, b).unwrap_or_default(),
                None => Datum::Null,
            },
        }
    }

    /// Evaluates both sides of a comparison with `since(...)`, and tells the tracker the time at
    /// which its result will flip.
    fn since_and_limit(
        &self,
        args: &'a [Expr],
        limit: &'a Expr,
        scope: &Scope<'a, '_>,
    ) -> (Datum<'a>, Datum<'a>) {
        let (since, limit) = (self.since(args, scope), self.eval_in(limit, scope));
        if let (Some(tracker), Some(since), Some(limit)) = (self.tracker, since, limit.number())
            && since <= limit
            && limit.is_finite()
        {
            tracker.expire(self.now + (limit - since));
        }
        (since.map_or(Datum::Null, Datum::Number), limit)
    }

    /// Equality, where `7` and `"7"` are the same if they are an entity's id.
    #[inline]
    fn same(&self, a: &Datum<'a>, b: &Datum<'a>) -> bool {
        match (a, b) {
            (Datum::Text(a), Datum::Text(b)) => a == b,
            (id @ Datum::Text(_), number @ Datum::Number(_))
            | (number @ Datum::Number(_), id @ Datum::Text(_)) => {
                self.entity(id).is_some_and(|entity| Datum::Entity(entity).equals(number))
            }
            _ => a.equals(b),
        }
    }
}

fn coordinate<'a>(point: Option<Point>, axis: &Name) -> Datum<'a> {
    let coordinate = point
        .zip(position::axis(axis.utf8()))
        .map(|(point, axis)| [point.x, point.y, point.z][axis]);
    coordinate.map_or(Datum::Null, Datum::Number)
}

impl Operator {
    /// The result for two numbers. Equality and logic are not evaluated here, and give null.
    #[inline]
    pub fn on_numbers<'a>(self, a: f64, b: f64) -> Datum<'a> {
        match self {
            Self::Less => Datum::Bool(a < b),
            Self::AtMost => Datum::Bool(a <= b),
            Self::Greater => Datum::Bool(a > b),
            Self::AtLeast => Datum::Bool(a >= b),
            Self::Add => Datum::Number(a + b),
            Self::Subtract => Datum::Number(a - b),
            Self::Multiply => Datum::Number(a * b),
            Self::Divide if b != 0.0 => Datum::Number(a / b),
            _ => Datum::Null,
        }
    }
}

/// `+` on text: a template such as `"Hi " + who.name`.
fn joined<'a>(left: &Datum<'_>, right: &Datum<'_>) -> Option<Datum<'a>> {
    let text = |datum: &Datum<'_>| match datum {
        Datum::Number(number) => Some(Value::Number(*number).to_string()),
        other => other.name().map(Name::to_string),
    };
    Some(Datum::Text(Cow::Owned((text(left)? + &text(right)?).into())))
}
