//! The functions of directions and velocities, from which steering is built. A force toward or away
//! from a missing entity is zero and not null, so that a sum of forces always has a value.

use super::{Context, Datum, Expr, Function, eval::Scope, reads::POSITION};
use crate::game::{Entity, Point, controls::Vector};

impl<'a> Context<'a> {
    pub(super) fn motion(
        &self,
        function: Function,
        args: &'a [Expr],
        scope: &Scope<'a, '_>,
    ) -> Option<Datum<'a>> {
        let arg =
            |index: usize| args.get(index).map_or(Datum::Null, |arg| self.eval_in(arg, scope));
        let number = |index: usize| arg(index).number();
        let offset =
            || Some(Vector::between(self.position_of(self.actor?)?, self.position(&arg(0))?));
        let vector = match function {
            Function::Toward => match (offset(), number(1)) {
                (Some(offset), Some(beyond)) => {
                    offset.unit() * (offset.length() / beyond - 1.0).max(0.0)
                }
                (offset, _) => offset.unwrap_or_default().unit(),
            },
            Function::Avoid => match number(1) {
                Some(room) => self
                    .sum_of_forces(args.first()?, scope, false, |to, _| repulsion_within(to, room)),
                None => self
                    .sum_of_forces(args.first()?, scope, false, |to, _| to * (-1.0 / to.dot(to))),
            },
            Function::Dodge => {
                let (room, time) = (number(1)?, number(2)?);
                self.sum_of_forces(args.first()?, scope, true, |to, velocity| {
                    dodge_force(to, velocity, room, time)
                })
            }
            Function::Velocity => self.velocity(self.entity(&arg(0))?),
            Function::Ahead => {
                let entity = self.entity(&arg(0))?;
                Vector::from(self.position_of(entity)?) + self.velocity(entity) * number(1)?
            }
            Function::Middle => {
                self.note(super::reads::EVERYONE, super::reads::TERRAIN);
                self.state
                    .terrain()
                    .size
                    .map_or(Vector::ZERO, |size| size.map(|it| f64::from(it - 1) / 2.0).into())
            }
            _ => {
                let (actor, heading) = (self.actor?, self.game.controls.heading.as_ref()?);
                self.note(actor.id.key(), heading.attribute.key());
                return Some(Datum::Number(offset()?.rotated(-heading.of(actor)?).degrees()));
            }
        };
        Some(Datum::Point(vector.into()))
    }

    /// The entity's velocity since the previous tick. It is zero for an entity that has just
    /// appeared.
    pub fn velocity(&self, entity: &Entity) -> Vector {
        if let Some(tracker) = &self.tracker {
            tracker.expire(self.now);
        }
        let moved = || {
            let (then, state) = self.history?.state_before(self.now)?;
            Some(
                Vector::between(state.entity(&entity.id)?.position?, entity.position?)
                    * (1.0 / (self.now - then)),
            )
        };
        moved().unwrap_or_default()
    }

    /// The sum of `force` over the entities that a description matches, except those exactly at the
    /// actor's position. `force` gets the offset to each, and its velocity if `moving` is set.
    #[inline]
    fn sum_of_forces(
        &self,
        things: &'a Expr,
        scope: &Scope<'a, '_>,
        moving: bool,
        force: impl Fn(Vector, Vector) -> Vector,
    ) -> Vector {
        let Some(here) = self.actor.and_then(|actor| self.position_of(actor)) else {
            return Vector::ZERO;
        };
        let from = |there: Point, velocity: Vector| {
            let to = Vector::between(here, there);
            if to.dot(to) > 0.0 { force(to, velocity) } else { Vector::ZERO }
        };
        let of = |entity: &Entity| {
            let velocity = if moving { self.velocity(entity) } else { Vector::ZERO };
            entity.position.map_or(Vector::ZERO, |there| from(there, velocity))
        };
        let Expr::Pick(pick) = things else {
            let one = self
                .entity(&self.eval_in(things, scope))
                .filter(|it| self.position_of(it).is_some());
            return one.map_or(Vector::ZERO, of);
        };
        match self.members(pick.kind.as_ref()).filter(|_| pick.filter.is_none()) {
            Some(all) if moving => {
                all.points.iter().zip(all.velocities(self)).map(|(at, by)| from(*at, *by)).sum()
            }
            Some(all) => all.points.iter().map(|at| from(*at, Vector::ZERO)).sum(),
            None => {
                let filter = self.prepare_filter(pick.filter.as_ref(), None, scope);
                self.note(
                    pick.kind.as_ref().map_or(super::reads::EVERYONE, |kind| kind.key()),
                    POSITION,
                );
                self.candidates(pick.kind.as_ref(), filter)
                    .filter(|it| self.passes(filter, it, scope))
                    .map(of)
                    .sum()
            }
        }
    }
}

#[inline]
fn repulsion_within(offset: Vector, room: f64) -> Vector {
    if offset.dot(offset) < room * room {
        offset * (1.0 / room - 1.0 / offset.length())
    } else {
        Vector::ZERO
    }
}

/// A force away from the point where a moving thing will pass closest within `time`. It is stronger
/// the closer and the sooner that is.
fn dodge_force(offset: Vector, velocity: Vector, room: f64, time: f64) -> Vector {
    let speed_squared = velocity.dot(velocity);
    let until = if speed_squared > 0.0 {
        (-offset.dot(velocity) / speed_squared).min(time).max(0.0)
    } else {
        0.0
    };
    let miss = offset + velocity * until;
    // For a head-on approach either side will do.
    let away =
        if miss.length() > 1e-3 * room { -miss.unit() } else { velocity.rotated(90.0).unit() };
    away * ((1.0 - miss.length() / room).max(0.0) / (1.0 + until / time))
}

/// Vector arithmetic on positions. `None` if the operands do not suit the operator.
pub(super) fn arithmetic(
    operator: super::Operator,
    left: &Datum<'_>,
    right: &Datum<'_>,
) -> Option<Point> {
    use super::Operator::{Add, Divide, Multiply, Subtract};
    let both = |a: Point, b: Point, sign: f64| Point {
        x: a.x + sign * b.x,
        y: a.y + sign * b.y,
        z: a.z + sign * b.z,
    };
    Some(match (operator, left.number(), right.number()) {
        (Add, None, None) => both(left.point()?, right.point()?, 1.0),
        (Subtract, None, None) => both(left.point()?, right.point()?, -1.0),
        (Multiply, Some(factor), None) => both(Point::default(), right.point()?, factor),
        (Multiply, None, Some(factor)) => both(Point::default(), left.point()?, factor),
        (Divide, None, Some(divisor)) if divisor != 0.0 => {
            both(Point::default(), left.point()?, 1.0 / divisor)
        }
        _ => return None,
    })
}
