//! Most features ask about a group of entities. Who is in it is worked out once for a state, whatever the question and
//! whoever asks it.

use crate::{
    game::{Context, Entity, Expr, Name, State},
    learn::vocabulary::Group,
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
}

pub(super) struct Census<'a> {
    groups: &'a [Group],
    /// For each group, the state that it was last asked about, and its members there.
    members: Vec<(Option<&'a State>, Vec<&'a Entity>)>,
}

impl<'a> Census<'a> {
    pub fn of(groups: &'a [Group]) -> Self {
        Self { groups, members: vec![(None, Vec::new()); groups.len()] }
    }

    /// What the feature's expression comes to, if that is a number.
    pub fn answer(&mut self, survey: &'a Survey, context: &Context<'a>) -> Option<f64> {
        let (Group { kind, filter, .. }, (asked, members)) =
            (&self.groups[survey.group], &mut self.members[survey.group]);
        if !asked.replace(context.state).is_some_and(|state| std::ptr::eq(state, context.state)) {
            let belongs =
                |entity: &&'a Entity| filter.as_ref().is_none_or(|test| context.eval_on(test, entity).holds());
            members.clear();
            members.extend(context.state.of_kind(kind.as_ref()).filter(belongs));
        }
        let members = &*members;
        let distances = |subject: &'a Expr| {
            let from = context.position(&context.eval(subject))?;
            Some(members.iter().filter_map(move |member| Some(context.metric.between(from, member.position?))))
        };
        let values = |name: &'a Name| members.iter().filter_map(move |member| context.attribute(member, name).number());
        match &survey.question {
            Question::Count => Some(members.len() as f64),
            Question::Nearest(subject) => distances(subject)?.reduce(f64::min),
            Question::Farthest(subject) => distances(subject)?.reduce(f64::max),
            Question::Least(name) => values(name).reduce(f64::min),
            Question::Greatest(name) => values(name).reduce(f64::max),
        }
    }
}
