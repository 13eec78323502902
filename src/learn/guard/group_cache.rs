//! Caches the members of each group of entities. Most features are about such a group, so
//! membership is computed once for a state and shared by all features and actors.

use crate::{
    game::{Context, Derived, Entity, Expr, Name, Point, State},
    learn::{corpus::Corpus, statistics::Group},
};

/// A feature as a measure of the group at this index in the corpus's statistics.
#[derive(Clone, Debug)]
pub(super) struct GroupQuery {
    pub group: usize,
    pub measure: GroupMeasure,
}

/// What is measured of a group.
#[derive(Clone, Debug)]
pub(super) enum GroupMeasure {
    Count,
    /// How far the nearest member is from something.
    Nearest(Expr),
    Farthest(Expr),
    /// The least value of an attribute.
    Least(Name),
    Greatest(Name),
    /// An attribute of the member that is nearest to the actor.
    NumberOfNearest(Name),
    FlagOfNearest(Name),
    /// Where that member is from the actor, along an axis.
    OffsetOfNearest(Name),
}

/// Evaluates [`GroupQuery`]s, reusing work while consecutive contexts have the same state.
pub(super) struct GroupCache<'a> {
    groups: &'a [Group],
    derived: &'a [Derived],
    cached_groups: Vec<CachedGroup<'a>>,
}

/// One group's members in the state that was last queried.
#[derive(Clone, Default)]
struct CachedGroup<'a> {
    state: Option<&'a State>,
    /// Every entity of the group's kind, and whether it passes the filter.
    membership: Vec<(&'a Entity, bool)>,
    members: Vec<&'a Entity>,
    /// The last position that was queried, with the nearest and the farthest member.
    around: Option<(Option<Point>, [&'a Entity; 2])>,
}

impl<'a> GroupCache<'a> {
    pub fn of(corpus: &'a Corpus<'_>) -> Self {
        let groups = &corpus.statistics.groups;
        Self {
            groups,
            derived: &corpus.game.derived,
            cached_groups: vec![CachedGroup::default(); groups.len()],
        }
    }

    fn members(&mut self, group: usize, context: &Context<'a>) -> &[&'a Entity] {
        let (Group { kind, filter, .. }, cached) =
            (&self.groups[group], &mut self.cached_groups[group]);
        if cached
            .state
            .replace(context.state)
            .is_some_and(|state| std::ptr::eq(state, context.state))
        {
            return &cached.members;
        }
        // An unchanged entity keeps its cached result, unless the filter reads a derived attribute,
        // which may depend on other entities.
        let is_derived = |part: &Expr| {
            matches!(part, Expr::Attribute(_, name)
                if self.derived.iter().any(|it| it.name == *name))
        };
        if !self.derived.is_empty() && filter.iter().any(|test| test.contains(is_derived)) {
            cached.membership.clear();
        }
        cached.members.clear();
        cached.around = None;
        for (index, entity) in context.state.of_kind(kind.as_ref()).enumerate() {
            let judged = || {
                (entity, filter.as_ref().is_none_or(|test| context.eval_on(test, entity).holds()))
            };
            match cached.membership.get_mut(index) {
                Some((known, _)) if std::ptr::eq(*known, entity) => {}
                Some(stale) => *stale = judged(),
                None => cached.membership.push(judged()),
            }
            if cached.membership[index].1 {
                cached.members.push(entity);
            }
        }
        &cached.members
    }

    /// The members nearest to a position and farthest from it. Several features use each.
    fn around(
        &mut self,
        group: usize,
        context: &Context<'a>,
        from: Option<Point>,
    ) -> Option<[&'a Entity; 2]> {
        let first = *self.members(group, context).first()?;
        let cached = &mut self.cached_groups[group];
        if cached.around.is_none_or(|(known, _)| known != from) {
            let (mut nearest, mut farthest) = ((f64::INFINITY, first), (f64::NEG_INFINITY, first));
            for member in &cached.members {
                let Some((from, to)) = from.zip(member.position) else { continue };
                let distance = context.metric.between(from, to);
                nearest = if distance < nearest.0 { (distance, member) } else { nearest };
                farthest = if distance > farthest.0 { (distance, member) } else { farthest };
            }
            cached.around = Some((from, [nearest.1, farthest.1]));
        }
        cached.around.map(|(_, extremes)| extremes)
    }

    /// The value of the feature's expression, if that is a number.
    pub fn answer(&mut self, query: &'a GroupQuery, context: &Context<'a>) -> Option<f64> {
        let home = context.actor.and_then(|actor| actor.position);
        let mut nearest = || Some(self.around(query.group, context, home)?[0]);
        match &query.measure {
            GroupMeasure::NumberOfNearest(name) => context.attribute(nearest()?, name).number(),
            GroupMeasure::FlagOfNearest(name) => {
                Some(f64::from(nearest().is_some_and(|it| context.attribute(it, name).holds())))
            }
            GroupMeasure::OffsetOfNearest(axis) => Some(
                context.attribute(nearest()?, axis).number()?
                    - context.attribute(context.actor?, axis).number()?,
            ),
            GroupMeasure::Nearest(subject) | GroupMeasure::Farthest(subject) => {
                let from = context.position(&context.eval(subject))?;
                let [nearest, farthest] = self.around(query.group, context, Some(from))?;
                let member = if matches!(query.measure, GroupMeasure::Nearest(_)) {
                    nearest
                } else {
                    farthest
                };
                Some(context.metric.between(from, member.position?))
            }
            GroupMeasure::Least(name) | GroupMeasure::Greatest(name) => {
                let members = self.members(query.group, context).iter();
                let mut slot = 0;
                let values = members.filter_map(|member| {
                    match member.attributes.value_from(name, &mut slot) {
                        Some(value) => value.as_number(),
                        None => context.attribute(member, name).number(),
                    }
                });
                values.reduce(if matches!(query.measure, GroupMeasure::Least(_)) {
                    f64::min
                } else {
                    f64::max
                })
            }
            GroupMeasure::Count => Some(self.members(query.group, context).len() as f64),
        }
    }
}
