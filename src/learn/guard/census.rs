//! Most features ask about a group of entities. Who is in it is worked out once for a state, whatever the question and
//! whoever asks it.

use crate::{
    game::{Context, Derived, Entity, Expr, Name, State},
    learn::{corpus::Corpus, vocabulary::Group},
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
}

impl<'a> Census<'a> {
    pub fn of(corpus: &'a Corpus<'_>) -> Self {
        let groups = &corpus.vocabulary.groups;
        Self { groups, derived: &corpus.game.derived, rolls: vec![Roll::default(); groups.len()] }
    }

    fn members(&mut self, group: usize, context: &Context<'a>) -> &[&'a Entity] {
        let (Group { kind, filter, .. }, roll) = (&self.groups[group], &mut self.rolls[group]);
        if roll.state.replace(context.state).is_some_and(|state| std::ptr::eq(state, context.state)) {
            return &roll.members;
        }
        // A filter asks only about the entity's own attributes, so one that has not changed keeps its verdict.
        let is_derived =
            |part: &Expr| matches!(part, Expr::Attribute(_, name) if self.derived.iter().any(|it| it.name == *name));
        if !self.derived.is_empty() && filter.iter().any(|test| test.contains(is_derived)) {
            roll.verdicts.clear();
        }
        roll.members.clear();
        for (place, entity) in context.state.of_kind(kind.as_ref()).enumerate() {
            let judged = || (entity, filter.as_ref().is_none_or(|test| context.eval_on(test, entity).holds()));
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

    /// What the feature's expression comes to, if that is a number.
    pub fn answer(&mut self, survey: &'a Survey, context: &Context<'a>) -> Option<f64> {
        let members = self.members(survey.group, context);
        let distances = |subject: &'a Expr| {
            let from = context.position(&context.eval(subject))?;
            Some(members.iter().filter_map(move |member| Some(context.metric.between(from, member.position?))))
        };
        let values = |name: &'a Name| {
            let mut slot = 0;
            members.iter().filter_map(move |member| match member.attributes.value_from(name, &mut slot) {
                Some(value) => value.as_number(),
                None => context.attribute(member, name).number(),
            })
        };
        let nearest = || {
            let home = context.actor.and_then(|actor| actor.position);
            let away = |member: &Entity| {
                home.zip(member.position).map_or(f64::INFINITY, |(a, b)| context.metric.between(a, b))
            };
            members.iter().copied().min_by(|a, b| away(a).total_cmp(&away(b)))
        };
        match &survey.question {
            Question::Count => Some(members.len() as f64),
            Question::Nearest(subject) => distances(subject)?.reduce(f64::min),
            Question::Farthest(subject) => distances(subject)?.reduce(f64::max),
            Question::Least(name) => values(name).reduce(f64::min),
            Question::Greatest(name) => values(name).reduce(f64::max),
            Question::NumberOfNearest(name) => context.attribute(nearest()?, name).number(),
            Question::FlagOfNearest(name) => {
                Some(f64::from(nearest().is_some_and(|it| context.attribute(it, name).holds())))
            }
            Question::OffsetOfNearest(axis) => {
                Some(context.attribute(nearest()?, axis).number()? - context.attribute(context.actor?, axis).number()?)
            }
        }
    }
}
