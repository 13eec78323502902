//! Most features ask about a group of entities. Who is in it is worked out once for a state, whatever the question and
//! whoever asks it.

use crate::{
    game::{Context, Derived, Entity, Expr, Name, Point, State},
    learn::{corpus::Corpus, statistics::Group},
};

/// A feature as a question about the group at this place in the vocabulary.
#[derive(Clone, Debug)]
pub(super) struct Survey {
    pub group: usize,
    pub question: Question,
}

#[derive(Clone, Debug)]
pub(super) enum Question {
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

pub(super) struct Census<'a> {
    groups: &'a [Group],
    derived: &'a [Derived],
    rolls: Vec<Roll<'a>>,
}

/// One group, in the state that it was last asked about.
#[derive(Clone, Default)]
struct Roll<'a> {
    state: Option<&'a State>,
    /// Everyone of its kind, and whether they belong.
    verdicts: Vec<(&'a Entity, bool)>,
    members: Vec<&'a Entity>,
    /// The last place that was asked about, and the members nearest to it and farthest from it.
    around: Option<(Option<Point>, [&'a Entity; 2])>,
}

impl<'a> Census<'a> {
    pub fn of(corpus: &'a Corpus<'_>) -> Self {
        let groups = &corpus.statistics.groups;
        Self { groups, derived: &corpus.game.derived, rolls: vec![Roll::default(); groups.len()] }
    }

    fn members(&mut self, group: usize, context: &Context<'a>) -> &[&'a Entity] {
        let (Group { kind, filter, .. }, roll) = (&self.groups[group], &mut self.rolls[group]);
        if roll.state.replace(context.state).is_some_and(|state| std::ptr::eq(state, context.state))
        {
            return &roll.members;
        }
        // A filter asks only about the entity's own attributes, so one that has not changed keeps its verdict.
        let is_derived = |part: &Expr| matches!(part, Expr::Attribute(_, name) if self.derived.iter().any(|it| it.name == *name));
        if !self.derived.is_empty() && filter.iter().any(|test| test.contains(is_derived)) {
            roll.verdicts.clear();
        }
        roll.members.clear();
        roll.around = None;
        for (place, entity) in context.state.of_kind(kind.as_ref()).enumerate() {
            let judged = || {
                (entity, filter.as_ref().is_none_or(|test| context.eval_on(test, entity).holds()))
            };
            match roll.verdicts.get_mut(place) {
                Some((known, _)) if std::ptr::eq(*known, entity) => {}
                Some(stale) => *stale = judged(),
                None => roll.verdicts.push(judged()),
            }
            if roll.verdicts[place].1 {
                roll.members.push(entity);
            }
        }
        &roll.members
    }

    /// The members nearest to a place and farthest from it. Several questions ask for each.
    fn around(
        &mut self,
        group: usize,
        context: &Context<'a>,
        from: Option<Point>,
    ) -> Option<[&'a Entity; 2]> {
        let first = *self.members(group, context).first()?;
        let roll = &mut self.rolls[group];
        if roll.around.is_none_or(|(known, _)| known != from) {
            let (mut nearest, mut farthest) = ((f64::INFINITY, first), (f64::NEG_INFINITY, first));
            for member in &roll.members {
                let Some((from, to)) = from.zip(member.position) else { continue };
                let distance = context.metric.between(from, to);
                nearest = if distance < nearest.0 { (distance, member) } else { nearest };
                farthest = if distance > farthest.0 { (distance, member) } else { farthest };
            }
            roll.around = Some((from, [nearest.1, farthest.1]));
        }
        roll.around.map(|(_, extremes)| extremes)
    }

    /// What the feature's expression comes to, if that is a number.
    pub fn answer(&mut self, survey: &'a Survey, context: &Context<'a>) -> Option<f64> {
        let home = context.actor.and_then(|actor| actor.position);
        let mut nearest = || Some(self.around(survey.group, context, home)?[0]);
        match &survey.question {
            Question::NumberOfNearest(name) => context.attribute(nearest()?, name).number(),
            Question::FlagOfNearest(name) => {
                Some(f64::from(nearest().is_some_and(|it| context.attribute(it, name).holds())))
            }
            Question::OffsetOfNearest(axis) => Some(
                context.attribute(nearest()?, axis).number()?
                    - context.attribute(context.actor?, axis).number()?,
            ),
            Question::Nearest(subject) | Question::Farthest(subject) => {
                let from = context.position(&context.eval(subject))?;
                let [nearest, farthest] = self.around(survey.group, context, Some(from))?;
                let member = if matches!(survey.question, Question::Nearest(_)) {
                    nearest
                } else {
                    farthest
                };
                Some(context.metric.between(from, member.position?))
            }
            Question::Least(name) | Question::Greatest(name) => {
                let members = self.members(survey.group, context).iter();
                let mut slot = 0;
                let values = members.filter_map(|member| {
                    match member.attributes.value_from(name, &mut slot) {
                        Some(value) => value.as_number(),
                        None => context.attribute(member, name).number(),
                    }
                });
                values.reduce(if matches!(survey.question, Question::Least(_)) {
                    f64::min
                } else {
                    f64::max
                })
            }
            Question::Count => Some(self.members(survey.group, context).len() as f64),
        }
    }
}
