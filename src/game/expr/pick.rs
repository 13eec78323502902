use super::{Context, Expr, Function, eval::Scope};
use crate::game::{Entity, Metric, Name, Point, Record, Value, stable_hash};

/// A way to pick out one entity: of a kind, passing a filter, best by a rank. Ties go to the one
/// nearest the actor, and then to the first in the state.
#[derive(Clone, Debug, PartialEq)]
pub struct Pick {
    /// `None` is the kind `entity`, which is everything.
    pub kind: Option<Name>,
    pub rank: Rank,
    pub filter: Option<Expr>,
}

/// How a description orders the entities that pass its filter.
#[derive(Clone, Debug, PartialEq)]
pub enum Rank {
    Any,
    /// In the order in which the game lists its entities.
    First,
    Last,
    Random,
    Nearest(Expr),
    Farthest(Expr),
    Least(Expr),
    Greatest(Expr),
    /// Most similar to these attributes.
    Like(Record),
}

impl Rank {
    pub(super) fn operand(&self) -> Option<&Expr> {
        match self {
            Self::Nearest(expr)
            | Self::Farthest(expr)
            | Self::Least(expr)
            | Self::Greatest(expr) => Some(expr),
            _ => None,
        }
    }

    pub(super) fn operand_mut(&mut self) -> Option<&mut Expr> {
        match self {
            Self::Nearest(expr)
            | Self::Farthest(expr)
            | Self::Least(expr)
            | Self::Greatest(expr) => Some(expr),
            _ => None,
        }
    }
}

impl From<Pick> for Expr {
    fn from(pick: Pick) -> Self {
        Self::Pick(Box::new(pick))
    }
}

/// How similar two values are, from 0 to 1. Numbers are compared by their ratio, and anything else
/// by equality.
pub fn similarity(a: &Value, b: &Value) -> f64 {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => 1.0 - (a - b).abs() / (a.abs() + b.abs() + 1.0),
        _ => f64::from(a == b),
    }
}

impl<'a> Context<'a> {
    /// The best entity for a description, among those that `admit` accepts.
    pub fn pick(
        &self,
        pick: &'a Pick,
        mut admit: impl FnMut(&'a Entity) -> bool,
    ) -> Option<&'a Entity> {
        // `admit` costs more than ranking and usually accepts the best entity, so that is tried
        // first.
        let best = self.best(pick, &Scope::default())?;
        if admit(best) { Some(best) } else { self.pick_in(pick, &Scope::default(), admit) }
    }

    /// The sort key of each entity under `rank`. Lower is better, and infinite means that the rank
    /// does not apply.
    pub fn rank_keys(&self, rank: &'a Rank, entities: &[&'a Entity]) -> Vec<f64> {
        let scope = Scope::default();
        let anchor = self.anchor(rank, &scope);
        entities
            .iter()
            .enumerate()
            .map(|(index, entity)| self.rank_key(rank, anchor, index, entity, &scope))
            .collect()
    }

    pub(super) fn best(&self, pick: &'a Pick, scope: &Scope<'a, '_>) -> Option<&'a Entity> {
        self.nearest_to_actor(pick, scope).unwrap_or_else(|_| self.pick_in(pick, scope, |_| true))
    }

    #[inline(never)]
    fn pick_in(
        &self,
        pick: &'a Pick,
        scope: &Scope<'a, '_>,
        mut admit: impl FnMut(&'a Entity) -> bool,
    ) -> Option<&'a Entity> {
        let anchor = self.anchor(&pick.rank, scope);
        let home = self.actor.and_then(|actor| self.position_of(actor));
        let filter = self.prepare_filter(pick.filter.as_ref(), None, scope);
        if let (Rank::Nearest(Expr::Actor), Some(home)) = (&pick.rank, home)
            && let Some(members) = self.members(pick.kind.as_ref())
        {
            drop(self.candidates(pick.kind.as_ref(), filter));
            let accepts = |index: usize| {
                let entity = members.entity(self, index);
                self.passes(filter, entity, scope) && admit(entity)
            };
            let square = |it: Point| {
                (it.x - home.x).powi(2) + (it.y - home.y).powi(2) + (it.z - home.z).powi(2)
            };
            let nearest = match self.metric {
                Metric::Straight => members.nearest(square, accepts),
                Metric::Steps => members.nearest(|it| Metric::Steps.between(home, it), accepts),
            };
            if let Some(index) = nearest {
                return Some(members.entity(self, index));
            }
        }
        let mut best: Option<((f64, f64), &Entity)> = None;
        for (index, entity) in self.candidates(pick.kind.as_ref(), filter).enumerate() {
            if !self.passes(filter, entity, scope) {
                continue;
            }
            // This notes the position as read, for the rank too.
            let from_home = self.distance_between(home, self.position_of(entity));
            let rank_key = match pick.rank {
                Rank::Nearest(Expr::Actor) => (from_home, from_home),
                _ => (self.rank_key(&pick.rank, anchor, index, entity, scope), from_home),
            };
            if best.is_none_or(|(leading, _)| rank_key < leading) && admit(entity) {
                best = Some((rank_key, entity));
            }
        }
        best.map(|(_, entity)| entity)
    }

    fn anchor(&self, rank: &'a Rank, scope: &Scope<'a, '_>) -> Option<Point> {
        match rank {
            Rank::Nearest(anchor) | Rank::Farthest(anchor) => {
                self.position(&self.eval_in(anchor, scope))
            }
            _ => None,
        }
    }

    #[inline]
    fn distance_between(&self, from: Option<Point>, to: Option<Point>) -> f64 {
        from.zip(to).map_or(f64::INFINITY, |(from, to)| self.metric.between(from, to))
    }

    #[inline]
    fn rank_key(
        &self,
        rank: &'a Rank,
        anchor: Option<Point>,
        index: usize,
        it: &'a Entity,
        scope: &Scope<'a, '_>,
    ) -> f64 {
        let measure = |expr: &'a Expr| match expr {
            // `since` grows at the same rate for all entities, so time does not change their order.
            Expr::Call(Function::Since, args) => self.since(args, &scope.with_it(it)),
            _ => self.eval_in(expr, &scope.with_it(it)).number().filter(|number| !number.is_nan()),
        };
        match rank {
            Rank::Any => 0.0,
            Rank::First => index as f64,
            Rank::Last => -(index as f64),
            Rank::Random => {
                let mixed = (stable_hash(&it.id) ^ self.seed).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 11) as f64
            }
            Rank::Nearest(_) => self.distance_between(anchor, it.position),
            Rank::Farthest(_) => Some(-self.distance_between(anchor, it.position))
                .filter(|far| far.is_finite())
                .unwrap_or(f64::INFINITY),
            Rank::Least(expr) => measure(expr).unwrap_or(f64::INFINITY),
            Rank::Greatest(expr) => measure(expr).map_or(f64::INFINITY, |number| -number),
            Rank::Like(model) => -model
                .iter()
                .map(|(name, value)| similarity(value, &self.attribute(it, name).to_value()))
                .sum::<f64>(),
        }
    }
}
