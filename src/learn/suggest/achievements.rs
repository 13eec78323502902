//! Finds the goals whose success conditions turn from false to true at one entry.

use super::effects::{Effects, differences, involved};
use crate::{
    game::{Call, Context, GoalType, Name, Param, ParamType, Value, expr::Bound},
    learn::{demo::Demo, distinct},
};

/// Bounds the ways to fill in one goal's parameters at one entry.
const MAX_CALLS: usize = 2000;

/// The values that a goal's arguments might have at an entry.
pub(super) struct GoalArguments {
    entities: Vec<Value>,
    texts: Vec<Value>,
    positions: Vec<Value>,
    numbers: Vec<Value>,
    actors: Vec<Name>,
}

impl GoalArguments {
    pub fn at(demo: &Demo<'_>, effects: &Effects, entry: usize) -> Self {
        let (before, after) = (demo.state(entry - 1), demo.state(entry));
        let acts = || effects.running[entry].iter().map(|act| &demo.acts[*act]);
        let changed = differences(before, after)
            .into_iter()
            .filter_map(|change| before.entity(&change.entity));
        let gone = before.of_kind(None).filter(|entity| after.entity(&entity.id).is_none());
        let mut entities: Vec<_> =
            acts().flat_map(|act| involved(before, act)).chain(changed).chain(gone).collect();
        entities.sort_by_key(|entity| &entity.id);
        entities.dedup_by_key(|entity| &entity.id);
        let args = |keep: &dyn Fn(&Value) -> bool| {
            distinct(acts().flat_map(|act| &act.call.args).filter(|arg| keep(arg)).cloned())
        };
        let is_word =
            |value: &Value| value.as_text().is_some_and(|text| before.entity(text).is_none());
        let words = entities
            .iter()
            .flat_map(|entity| entity.attributes.iter_values())
            .filter(|value| is_word(value))
            .cloned();
        Self {
            texts: distinct(args(&is_word).into_iter().chain(words)),
            positions: args(&|arg| arg.as_point().is_some()),
            numbers: args(&|arg| arg.as_number().is_some()),
            entities: entities.iter().map(|entity| entity.id.clone().into()).collect(),
            actors: acts().map(|act| act.actor().clone()).collect(),
        }
    }

    fn choices(&self, goal: &GoalType, param: &Param) -> Vec<Value> {
        match param.kind {
            ParamType::Entity => self.entities.clone(),
            ParamType::Text => distinct(
                self.texts.iter().cloned().chain(param.choices.iter().cloned().map(Value::Text)),
            ),
            ParamType::Position => self.positions.clone(),
            ParamType::Boolean => vec![true.into(), false.into()],
            ParamType::Number if goal.measure(&param.name).is_some() => vec![Value::Null],
            ParamType::Number => self.numbers.clone(),
        }
    }

    /// The instances of this goal that came to hold at the entry, each with the actor for whom it
    /// did if that matters.
    pub fn achieved(
        &self,
        demo: &Demo<'_>,
        goal: &GoalType,
        entry: usize,
    ) -> Vec<(Call, Option<Name>)> {
        let Some(success) = &goal.success else { return Vec::new() };
        let mut fillings = vec![Vec::new()];
        for param in &goal.params {
            let choices = self.choices(goal, param);
            let longer = fillings.iter().flat_map(|args| {
                choices.iter().map(|choice| [&args[..], std::slice::from_ref(choice)].concat())
            });
            fillings = longer.take(MAX_CALLS).collect();
        }
        let personal = success.contains(|part| *part == crate::game::Expr::Actor);
        let actors: Vec<Option<&Name>> =
            if personal { self.actors.iter().map(Some).collect() } else { vec![None] };
        let mut achieved = Vec::new();
        for actor in actors {
            let (before, after) = (demo.context(entry - 1, actor), demo.context(entry, actor));
            for args in fillings.iter().filter_map(|args| measured(goal, args, &after)) {
                let params = Bound::all(&goal.params, &args);
                let (before, after) =
                    (Context { params: &params, ..before }, Context { params: &params, ..after });
                if after.holds(success)
                    && !before.holds(success)
                    && goal.precondition.iter().all(|it| before.holds(it))
                {
                    achieved.push((Call::new(&goal.name, args), actor.cloned()));
                }
            }
        }
        achieved
    }
}

/// The arguments with each number taken from the state.
fn measured(goal: &GoalType, args: &[Value], context: &Context<'_>) -> Option<Vec<Value>> {
    let params = Bound::all(&goal.params, args);
    let fill = |(param, arg): (&Param, &Value)| match goal
        .measure(&param.name)
        .filter(|_| *arg == Value::Null)
    {
        Some(measure) => Context { params: &params, ..*context }
            .eval(measure.of)
            .number()
            .map(|now| (now + measure.slack).into()),
        None => Some(arg.clone()),
    };
    goal.params.iter().zip(args).map(fill).collect()
}
