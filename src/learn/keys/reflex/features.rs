//! The features for reflexes: numbers, steering vectors, and gates, which are conditions outside
//! which a reflex is idle.

use super::ReflexFrame;
use crate::{
    game::{
        Entity, Expr, Game, Name, Point,
        controls::Vector,
        expr::{Function, Operator, Pick, Rank},
    },
    learn::{distinct, keys::controls::rounded, priors::bits, quantile, sample_evenly, share},
};

/// Of the kinds of entity, this many of the nearest are looked at.
const MAX_KINDS: usize = 8;
/// The most attributes that are used of each entity.
const MAX_ATTRIBUTES: usize = 24;
/// Two of the actor's own numbers are multiplied only where it has no more than this many.
const FEW_NUMBERS: usize = 4;
/// The extra cost, in bits, of an absolute value. `PRODUCT` is that of multiplying two numbers.
const SIZE: f64 = 3.0;
const PRODUCT: f64 = 8.0;

/// An expression that a reflex may use, with its value in every frame.
pub(super) struct ReflexFeature {
    pub expr: Expr,
    /// In bits.
    pub cost: f64,
    /// A number or a flag has only an `x`, which is NaN where it has no value.
    pub values: Vec<Vector>,
    pub is_flag: bool,
}

impl ReflexFeature {
    fn times(&self, other: &Self) -> Self {
        let values = self.values.iter().zip(&other.values).map(|(a, b)| *a * b.x).collect();
        let expr = self.expr.clone().binary(Operator::Multiply, other.expr.clone());
        Self { expr, cost: self.cost + other.cost + PRODUCT, values, is_flag: false }
    }

    /// A flag itself, or that a number is below each of some round limits.
    pub fn thresholds(&self) -> Vec<Self> {
        const PARTS: u32 = 16;
        if self.is_flag {
            return vec![Self { expr: self.expr.clone(), values: self.values.clone(), ..*self }];
        }
        let numbers: Vec<f64> = self.values.iter().map(|it| it.x).collect();
        let limits =
            distinct((1..PARTS).map(|part| {
                rounded(quantile(numbers.clone(), f64::from(part) / f64::from(PARTS)), 2)
            }));
        let below = |limit: f64| Self {
            expr: self.expr.clone().binary(Operator::Less, Expr::constant(limit)),
            cost: self.cost + bits::THRESHOLD + bits::WEIGHT,
            values: numbers.iter().map(|it| Vector { x: f64::from(*it < limit), y: 0.0 }).collect(),
            is_flag: true,
        };
        limits.into_iter().map(below).collect()
    }
}

/// An entity that the actor may attend to.
struct FocusEntity {
    expr: Expr,
    /// If it is the nearest of several, an expression for all of them.
    all: Option<Expr>,
    cost: f64,
}

/// Generates the features for one kind of actor's frames.
pub(super) struct FeatureBuilder<'a> {
    game: &'a Game,
    frames: &'a [ReflexFrame<'a>],
    subjects: Vec<FocusEntity>,
}

impl<'a> FeatureBuilder<'a> {
    pub fn new(game: &'a Game, frames: &'a [ReflexFrame<'a>]) -> Self {
        let mut seen: Vec<(f64, &Entity)> = Vec::new();
        for frame in sample_evenly(frames, 100) {
            let here = frame.track.position(frame.entry);
            let apart = |it: &Entity| {
                here.zip(it.position).map_or(f64::MAX, |(a, b)| Vector::between(a, b).length())
            };
            seen.extend(frame.track.others(frame.entry).map(|entity| (apart(entity), entity)));
        }
        seen.sort_by(|a, b| a.0.total_cmp(&b.0));
        let own_kind =
            frames.first().and_then(|it| it.track.entity(it.entry)).map(|actor| &actor.kind);
        let params = frames
            .first()
            .map_or(&[][..], |frame| frame.params)
            .iter()
            .filter(|bound| bound.entity);
        let mut subjects: Vec<FocusEntity> = params
            .map(|bound| FocusEntity { expr: Expr::Name(bound.name.clone()), all: None, cost: 0.0 })
            .collect();
        // An entity that is always at the actor's position is treated as a part of it.
        let kinds =
            distinct(seen.iter().filter(|(apart, _)| *apart > 0.0).map(|(_, entity)| &entity.kind));
        for kind in kinds.into_iter().take(MAX_KINDS) {
            let members =
                || seen.iter().map(|(_, entity)| *entity).filter(|entity| entity.kind == *kind);
            let names = distinct(
                members().take(20).flat_map(|it| it.attributes.iter()).map(|(name, _)| name),
            );
            let is_flag = |name: &&Name| {
                [true, false].iter().all(|truth| {
                    members().any(|it| it.attributes.value(name) == Some(&(*truth).into()))
                })
            };
            let tests =
                names.into_iter().filter(is_flag).take(3).map(|name| Expr::Name(name.clone()));
            let others =
                (Some(kind) == own_kind).then(|| Expr::It.binary(Operator::Unequal, Expr::Actor));
            for test in [None]
                .into_iter()
                .chain(tests.flat_map(|it| [Some(it.clone()), Some(it.negated())]))
            {
                let cost = if test.is_some() { bits::FLAG_FILTER } else { 0.0 } + bits::HOP;
                let pick =
                    |rank, filter| Expr::from(Pick { kind: Some(kind.clone()), rank, filter });
                let expr = pick(
                    Rank::Nearest(Expr::Actor),
                    Expr::all(others.iter().chain(&test).cloned()),
                );
                subjects.push(FocusEntity { expr, all: Some(pick(Rank::Any, test)), cost });
            }
        }
        let mut features = Self { game, frames, subjects };
        let references =
            features.attributes(&Expr::Actor).into_iter().map(|name| Expr::Actor.dot(name));
        let references: Vec<Expr> = references
            .filter(|it| !features.entities(it).is_empty() && features.numbers_of(it).is_empty())
            .collect();
        features.subjects.extend(references.into_iter().map(|expr| FocusEntity {
            expr,
            all: None,
            cost: bits::HOP,
        }));
        features
    }

    fn entities(&self, subject: &Expr) -> Vec<Entity> {
        let entity = |frame: &ReflexFrame<'_>| {
            let context = frame.context(self.game);
            context.entity(&context.eval(subject)).cloned()
        };
        sample_evenly(self.frames, 20).filter_map(entity).collect()
    }

    fn attributes(&self, subject: &Expr) -> Vec<Name> {
        let entities = self.entities(subject);
        let own = entities
            .iter()
            .flat_map(|entity| entity.attributes.iter())
            .map(|(name, _)| name.clone());
        let is_theirs = |kind: &Option<Name>| {
            entities.iter().any(|it| kind.as_ref().is_none_or(|kind| *kind == it.kind))
        };
        let derived =
            self.game.derived.iter().filter(|it| is_theirs(&it.kind)).map(|it| it.name.clone());
        distinct(own.chain(derived)).into_iter().take(MAX_ATTRIBUTES).collect()
    }

    fn numbers_of(&self, expr: &Expr) -> Vec<f64> {
        sample_evenly(self.frames, 200)
            .filter_map(|frame| frame.context(self.game).eval(expr).number())
            .collect()
    }

    /// `None` if it never varies.
    fn feature(&self, expr: Expr, cost: f64) -> Option<ReflexFeature> {
        let mut is_flag = false;
        let mut value = |frame: &ReflexFrame<'_>| {
            let context = frame.context(self.game);
            let datum = context.eval(&expr);
            let truth = datum.to_value().as_bool();
            is_flag |= truth.is_some();
            let number = truth.map(f64::from).or(datum.number()).filter(|it| it.is_finite());
            datum
                .point()
                .filter(|_| number.is_none())
                .map_or(Vector { x: number.unwrap_or(f64::NAN), y: 0.0 }, Vector::from)
        };
        let values: Vec<Vector> = self.frames.iter().map(&mut value).collect();
        let first = values.iter().find(|it| !it.x.is_nan())?;
        let varies = values.iter().any(|it| !it.x.is_nan() && it != first);
        varies.then_some(ReflexFeature { expr, cost, values, is_flag })
    }

    /// Whether the actor has enough inertia for its velocity to say more than its last key does.
    fn has_inertia(&self) -> bool {
        self.game.controls.inertia >= 0.3
    }

    pub fn numbers(&self) -> Vec<ReflexFeature> {
        let mut exprs: Vec<(Expr, f64)> = Vec::new();
        exprs.extend(
            self.attributes(&Expr::Actor).into_iter().map(|name| (Expr::Actor.dot(name), 0.0)),
        );
        exprs.extend(["x", "y"].map(|axis| (Expr::Actor.dot(axis), bits::HOP)));
        let speeds = |of: &Expr, cost: f64| {
            ["x", "y"].map(|axis| (Function::Velocity.of([of.clone()]).dot(axis), cost))
        };
        exprs.extend(
            speeds(&Expr::Actor, bits::DESCRIBED).into_iter().filter(|_| self.has_inertia()),
        );
        let Some(first) = self.frames.first() else { return Vec::new() };
        let globals = first.track.state(first.entry).globals().iter().take(MAX_ATTRIBUTES);
        exprs.extend(globals.map(|(name, _)| (Expr::Global(name.clone()), bits::GLOBAL)));
        exprs.extend(
            first
                .params
                .iter()
                .filter(|it| !it.entity)
                .map(|it| (Expr::Name(it.name.clone()), 0.0)),
        );
        for FocusEntity { expr, cost, .. } in &self.subjects {
            exprs.extend(
                self.attributes(expr).into_iter().map(|name| (expr.clone().dot(name), *cost)),
            );
            let offset = |axis: &str| {
                expr.clone().dot(axis).binary(Operator::Subtract, Expr::Actor.dot(axis))
            };
            exprs.extend(["x", "y"].map(|axis| (offset(axis), cost + bits::HOP)));
            exprs.push((Function::Distance.of([Expr::Actor, expr.clone()]), cost + bits::HOP));
            exprs.extend(
                self.game
                    .controls
                    .heading
                    .iter()
                    .map(|_| (Function::Bearing.of([expr.clone()]), cost + bits::HOP)),
            );
            exprs.extend(speeds(expr, cost + bits::DESCRIBED));
        }
        exprs.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut features: Vec<ReflexFeature> = Vec::new();
        for mut feature in exprs.into_iter().filter_map(|(expr, cost)| self.feature(expr, cost)) {
            if feature.values.iter().any(|it| it.y != 0.0)
                || features.iter().any(|known| is_the_same(known, &feature))
            {
                continue;
            }
            feature.cost += if !feature.is_flag && self.is_running_total(&feature) {
                bits::COORDINATE
            } else {
                0.0
            };
            let has_both_signs = [-1.0, 1.0]
                .iter()
                .all(|sign| share(&feature.values, |it| it.x * sign > 0.0) > 0.05);
            let size = has_both_signs.then(|| ReflexFeature {
                expr: Function::Abs.of([feature.expr.clone()]),
                values: feature.values.iter().map(|it| Vector { x: it.x.abs(), y: 0.0 }).collect(),
                cost: feature.cost + SIZE,
                is_flag: false,
            });
            features.extend([feature].into_iter().chain(size));
        }
        let is_own = |it: &&ReflexFeature| {
            !it.is_flag && matches!(&it.expr, Expr::Attribute(owner, _) if **owner == Expr::Actor)
        };
        if features.iter().filter(is_own).count() <= FEW_NUMBERS {
            let is_a_size = |it: &&ReflexFeature| {
                matches!(it.expr, Expr::Call(Function::Abs, _)) && it.cost == SIZE
            };
            let own: Vec<&ReflexFeature> =
                features.iter().filter(is_own).chain(features.iter().filter(is_a_size)).collect();
            let pairs = own
                .iter()
                .enumerate()
                .flat_map(|(index, a)| own[index + 1..].iter().map(move |b| a.times(b)));
            features.extend(pairs.collect::<Vec<_>>());
        }
        features
    }

    /// Whether it only ever rises or only ever falls. Such a feature mostly measures time.
    fn is_running_total(&self, feature: &ReflexFeature) -> bool {
        let changes = (1..self.frames.len()).filter(|it| self.frames[*it].before > 0);
        let changes: Vec<f64> =
            changes.map(|it| feature.values[it].x - feature.values[it - 1].x).collect();
        changes.iter().all(|it| *it >= 0.0) || changes.iter().all(|it| *it <= 0.0)
    }

    /// The vectors that steering can be a sum of. The actor's own velocity is last, if it is
    /// included.
    pub fn steering_terms(&self) -> Vec<ReflexFeature> {
        let (mut exprs, number) = (Vec::<(Expr, f64)>::new(), |it: f64| Expr::constant(it));
        let some_distances = |to: &Expr, shares: &[f64]| {
            let distances = self.numbers_of(&Function::Distance.of([Expr::Actor, to.clone()]));
            distinct(
                shares
                    .iter()
                    .map(|share| rounded(quantile(distances.clone(), *share), 1))
                    .filter(|it| *it > 0.0),
            )
        };
        for FocusEntity { expr, all, cost } in &self.subjects {
            let (all, rooms) =
                (all.as_ref().unwrap_or(expr), some_distances(expr, &[0.05, 0.2, 0.5, 0.9]));
            exprs.push((Function::Toward.of([expr.clone()]), *cost));
            exprs.push((Function::Avoid.of([all.clone()]), *cost));
            for room in &rooms {
                exprs.push((
                    Function::Toward.of([expr.clone(), number(*room)]),
                    cost + bits::WEIGHT,
                ));
                exprs.push((Function::Avoid.of([all.clone(), number(*room)]), cost + bits::WEIGHT));
            }
            let velocity = Function::Velocity.of([expr.clone()]);
            let speed = quantile(
                self.numbers_of(
                    &Function::Distance.of([velocity.clone(), Expr::constant(Point::default())]),
                ),
                0.5,
            );
            let Some(usual) = rooms.get(rooms.len() / 2).filter(|_| speed > 0.0) else { continue };
            exprs.push((velocity, cost + bits::HOP));
            for time in [0.25, 0.5, 1.0, 2.0].map(|share| rounded(share * usual / speed, 1)) {
                exprs.push((
                    Function::Toward.of([Function::Ahead.of([expr.clone(), number(time)])]),
                    cost + bits::WEIGHT,
                ));
                let dodge =
                    |room: &f64| Function::Dodge.of([all.clone(), number(*room), number(time)]);
                exprs.extend(
                    rooms.iter().take(3).map(|room| (dodge(room), cost + 2.0 * bits::WEIGHT)),
                );
            }
        }
        let usual = |axis: &str| {
            let own = self.numbers_of(&Expr::Actor.dot(axis));
            rounded((quantile(own.clone(), 0.02) + quantile(own, 0.98)) / 2.0, 2)
        };
        for (middle, cost) in [
            (Function::Middle.of([]), 0.0),
            (Expr::constant(Point::new(usual("x"), usual("y"))), bits::COORDINATE),
        ] {
            exprs.push((Function::Toward.of([middle.clone()]), cost));
            let beyond = some_distances(&middle, &[0.05, 0.25, 0.5, 0.75, 0.9]).into_iter();
            exprs.extend(beyond.map(|room| {
                (Function::Toward.of([middle.clone(), number(room)]), cost + bits::WEIGHT)
            }));
        }

        let mut steering_terms: Vec<ReflexFeature> =
            exprs.into_iter().filter_map(|(expr, cost)| self.feature(expr, cost)).collect();
        steering_terms.retain(|pull| pull.values.iter().all(|it| it.x.is_finite()));
        let steady = |way: Point| ReflexFeature {
            expr: Expr::constant(way),
            cost: bits::COORDINATE,
            values: vec![way.into(); self.frames.len()],
            is_flag: false,
        };
        steering_terms.extend([Point::new(1, 0), Point::new(0, 1)].map(steady));
        steering_terms.extend(
            self.feature(Function::Velocity.of([Expr::Actor]), bits::HOP)
                .filter(|_| self.has_inertia()),
        );
        steering_terms
    }

    /// Conditions under which there may be something to react to: a flag either way, neither of
    /// two, and that an entity is near, for a few meanings of near.
    pub fn gates(&self, numbers: &[ReflexFeature]) -> Vec<ReflexFeature> {
        let flags: Vec<&ReflexFeature> = numbers.iter().filter(|it| it.is_flag).take(8).collect();
        let mut exprs: Vec<(Expr, f64)> = Vec::new();
        for (index, flag) in flags.iter().enumerate() {
            exprs
                .extend([flag.expr.clone(), flag.expr.clone().negated()].map(|it| (it, flag.cost)));
            let neither = |other: &&ReflexFeature| {
                flag.expr.clone().binary(Operator::Or, other.expr.clone()).negated()
            };
            exprs.extend(
                flags[index + 1..]
                    .iter()
                    .map(|other| (neither(other), flag.cost + other.cost + bits::FLAG)),
            );
        }
        for FocusEntity { expr, cost, .. } in &self.subjects {
            exprs.push((Function::Exists.of([expr.clone()]), *cost));
            let distance = Function::Distance.of([Expr::Actor, expr.clone()]);
            let distances = self.numbers_of(&distance);
            let limits = distinct(
                (1..12).map(|part| rounded(quantile(distances.clone(), f64::from(part) / 12.0), 2)),
            );
            let near = |limit: f64| distance.clone().binary(Operator::Less, Expr::constant(limit));
            exprs.extend(
                limits
                    .into_iter()
                    .map(|limit| (near(limit), cost + bits::THRESHOLD + bits::WEIGHT)),
            );
        }
        // A comparison with what is missing does not hold.
        let as_flag = |(expr, cost): (Expr, f64)| {
            let holds = |frame: &ReflexFrame<'_>| Vector {
                x: frame.context(self.game).holds(&expr).into(),
                y: 0.0,
            };
            ReflexFeature {
                values: self.frames.iter().map(holds).collect(),
                expr,
                cost,
                is_flag: true,
            }
        };
        exprs.into_iter().map(as_flag).collect()
    }
}

/// Whether one is the other in other units, as an offset to something that never moves is the
/// actor's own coordinate.
fn is_the_same(a: &ReflexFeature, b: &ReflexFeature) -> bool {
    let [a, b] = [a, b]
        .map(|feature| sample_evenly(&feature.values, 200).map(|it| it.x).collect::<Vec<_>>());
    a.iter().zip(&b).all(|(a, b)| a.is_nan() == b.is_nan())
        && crate::learn::correlation(&a, &b).abs() > 0.999
}
