use std::{borrow::Cow, ops::RangeInclusive};

use super::{Context, Datum, Expr, eval::Scope, placement};
use crate::game::{Doing, Metric, Point};

/// A built-in function of the language. To add one, list it in [`Self::ALL`], give it a
/// [`Self::usage`], and evaluate it in `Context::call`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Exists,
    Distance,
    Steps,
    Has,
    Lookup,
    Abs,
    Round,
    Min,
    Max,
    Bonus,
    Claimed,
    Doing,
    Underway,
    Since,
    Ever,
    Latest,
    Offset,
    Inward,
    Between,
    Free,
    Limit,
    Either,
    Strongest,
    Toward,
    Avoid,
    Dodge,
    Velocity,
    Ahead,
    Bearing,
    Middle,
}

impl Function {
    pub const ALL: [Self; 30] = [
        Self::Exists,
        Self::Distance,
        Self::Steps,
        Self::Has,
        Self::Lookup,
        Self::Abs,
        Self::Round,
        Self::Min,
        Self::Max,
        Self::Bonus,
        Self::Claimed,
        Self::Doing,
        Self::Underway,
        Self::Since,
        Self::Ever,
        Self::Latest,
        Self::Offset,
        Self::Inward,
        Self::Between,
        Self::Free,
        Self::Limit,
        Self::Either,
        Self::Strongest,
        Self::Toward,
        Self::Avoid,
        Self::Dodge,
        Self::Velocity,
        Self::Ahead,
        Self::Bearing,
        Self::Middle,
    ];

    /// Its signature, which also gives its name and arity. A parameter that ends with `?` is
    /// optional.
    pub fn usage(self) -> &'static str {
        match self {
            Self::Exists => "exists(entity)",
            Self::Distance => "distance(a, b)",
            Self::Steps => "steps(a, b)",
            Self::Has => "has(list, value)",
            Self::Lookup => "lookup(list, key)",
            Self::Abs => "abs(number)",
            Self::Round => "round(number)",
            Self::Min => "min(a, b)",
            Self::Max => "max(a, b)",
            Self::Bonus => "bonus(condition, amount)",
            Self::Claimed => "claimed(entity)",
            Self::Doing => "doing(entity)",
            Self::Underway => "underway(name, argument?)",
            Self::Since => "since(name, entity?)",
            Self::Ever => "ever(name, entity?)",
            Self::Latest => "latest(event)",
            Self::Offset => "offset(place, dx, dy)",
            Self::Inward => "inward(place, dx, dy)",
            Self::Between => "between(a, b, share)",
            Self::Free => "free(place, room?)",
            Self::Limit => "limit(number, least, most)",
            Self::Either => "either(condition, then, otherwise)",
            Self::Strongest => "strongest(urge)",
            Self::Toward => "toward(place, beyond?)",
            Self::Avoid => "avoid(things, room?)",
            Self::Dodge => "dodge(things, room, time)",
            Self::Velocity => "velocity(entity)",
            Self::Ahead => "ahead(entity, time)",
            Self::Bearing => "bearing(place)",
            Self::Middle => "middle()",
        }
    }

    pub fn name(self) -> &'static str {
        self.usage().split('(').next().unwrap_or_default()
    }

    pub fn arity(self) -> RangeInclusive<usize> {
        let most = self.usage().split(',').count() - usize::from(self.usage().ends_with("()"));
        most - self.usage().matches('?').count()..=most
    }

    /// Whether it needs the state of the tick before.
    pub fn reads_velocity(self) -> bool {
        matches!(self, Self::Dodge | Self::Velocity | Self::Ahead)
    }

    /// The function that measures by this metric.
    pub fn measuring(metric: Metric) -> Self {
        if metric == Metric::Steps { Self::Steps } else { Self::Distance }
    }

    pub fn of(self, args: impl Into<Vec<Expr>>) -> Expr {
        Expr::Call(self, args.into())
    }
}

impl<'a> Context<'a> {
    pub(super) fn call(
        &self,
        function: Function,
        args: &'a [Expr],
        scope: &Scope<'a, '_>,
    ) -> Option<Datum<'a>> {
        let arg =
            |index: usize| args.get(index).map_or(Datum::Null, |arg| self.eval_in(arg, scope));
        let (number, position) = (|index| arg(index).number(), |index| self.position(&arg(index)));
        let list = || if let Datum::List(items) = arg(0) { Some(items) } else { None };
        Some(match function {
            Function::Exists => Datum::Bool(self.exists(args, scope)),
            Function::Distance => {
                Datum::Number(Metric::Straight.between(position(0)?, position(1)?))
            }
            Function::Steps => Datum::Number(Metric::Steps.between(position(0)?, position(1)?)),
            Function::Has => {
                let wanted = arg(1);
                Datum::Bool(list()?.iter().any(|item| wanted.equals(&item.into())))
            }
            Function::Lookup => {
                let key = arg(1);
                (&list()?.chunks_exact(2).find(|pair| key.equals(&(&pair[0]).into()))?[1]).into()
            }
            Function::Abs => Datum::Number(number(0)?.abs()),
            Function::Round => Datum::Number(number(0)?.round()),
            Function::Min => Datum::Number(number(0)?.min(number(1)?)),
            Function::Max => Datum::Number(number(0)?.max(number(1)?)),
            Function::Bonus => Datum::Number(if arg(0).holds() { number(1)? } else { 0.0 }),
            Function::Claimed => {
                let id = &self.entity(&arg(0))?.id;
                Datum::Number(
                    self.teammates()
                        .filter(|mate| mate.calls().any(|call| call.mentions(id)))
                        .count() as f64,
                )
            }
            Function::Doing => {
                let id = &self.entity(&arg(0))?.id;
                Datum::Text(Cow::Borrowed(
                    &self.team.iter().find(|doing| doing.actor == *id)?.action.name,
                ))
            }
            Function::Underway => {
                let (name, wanted) = (arg(0), args.get(1).map(|_| arg(1)));
                let name = name.name()?;
                let fits = |mate: &&Doing| {
                    let mut calls = mate.calls().filter(|call| call.name == *name);
                    calls.any(|call| {
                        wanted
                            .as_ref()
                            .is_none_or(|it| call.args.iter().any(|arg| it.equals(&arg.into())))
                    })
                };
                Datum::Number(self.teammates().filter(fits).count() as f64)
            }
            Function::Since => {
                let since = self.since(args, scope)?;
                for tracker in self.tracker.iter().filter(|_| since.is_finite()) {
                    tracker.expire(self.now);
                }
                Datum::Number(since)
            }
            Function::Ever => Datum::Bool(self.since(args, scope)?.is_finite()),
            Function::Latest => Datum::Event(self.history?.latest(self.now, arg(0).name()?)?),
            Function::Offset | Function::Inward => {
                let from = position(0)?;
                let [x, y] = if function == Function::Inward {
                    placement::inward(self, from)
                } else {
                    [1.0; 2]
                };
                Datum::Point(Point {
                    x: from.x + x * number(1)?,
                    y: from.y + y * number(2)?,
                    z: from.z,
                })
            }
            Function::Between => {
                Datum::Point(placement::between(position(0)?, position(1)?, number(2)?))
            }
            Function::Free => {
                Datum::Point(placement::free(self, position(0)?, number(1).unwrap_or(0.0))?)
            }
            Function::Limit => Datum::Number(number(0)?.min(number(2)?).max(number(1)?)),
            Function::Either => arg(if arg(0).holds() { 1 } else { 2 }),
            // The planner adds the comparison with the other rules' urges.
            Function::Strongest => Datum::Bool(number(0)? > 0.0),
            Function::Toward
            | Function::Avoid
            | Function::Dodge
            | Function::Velocity
            | Function::Ahead
            | Function::Bearing
            | Function::Middle => self.motion(function, args, scope)?,
        })
    }

    pub(super) fn exists(&self, args: &'a [Expr], scope: &Scope<'a, '_>) -> bool {
        let datum = args.first().map_or(Datum::Null, |arg| self.eval_in(arg, scope));
        matches!(datum, Datum::Event(_)) || self.entity(&datum).is_some()
    }

    /// The value of `since`, without telling the tracker that it grows with time. The caller must
    /// do so if that matters.
    pub(super) fn since(&self, args: &'a [Expr], scope: &Scope<'a, '_>) -> Option<f64> {
        let about = match args.get(1) {
            Some(about) => Some(&self.entity(&self.eval_in(about, scope))?.id),
            None => None,
        };
        let name = self.eval_in(args.first()?, scope);
        let name = name.name()?;
        Some(self.history.map_or(f64::INFINITY, |history| history.since(self.now, name, about)))
    }

    pub(super) fn teammates(&self) -> impl Iterator<Item = &'a Doing> {
        let actor = self.actor;
        self.team.iter().filter(move |doing| actor.is_none_or(|actor| actor.id != doing.actor))
    }
}
