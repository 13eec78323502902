use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::game::{
    Context, Entity, Name, Record, Value,
    expr::{Datum, similarity},
};

/// A summary of the state in which a goal was taken up, with no ids in it, so that it compares across levels.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Situation {
    /// The goal's arguments and its actor.
    #[serde(default, skip_serializing_if = "Record::is_empty")]
    pub goal: Record,
    /// How many there are of each kind, and of each kind with each flag.
    #[serde(default, skip_serializing_if = "Record::is_empty")]
    pub counts: Record,
    #[serde(default, skip_serializing_if = "Record::is_empty")]
    pub globals: Record,
    /// The width and height that the entities take up, added together.
    #[serde(default)]
    pub spread: Value,
}

impl Situation {
    /// The share of similarity that the goal has, where it has arguments or an actor.
    const GOAL_SHARE: f64 = 0.75;

    /// The situation of the goal whose parameters and actor the context holds.
    pub fn of(context: &Context<'_>) -> Self {
        let mut goal = Vec::new();
        for bound in context.params {
            match context.entity(&Datum::from(&bound.value)).filter(|_| bound.entity) {
                Some(entity) => describe(context, &bound.name, entity, &mut goal),
                None if bound.entity => {}
                None => goal.push((bound.name.to_string(), bound.value.clone())),
            }
        }
        if let Some(actor) = context.actor {
            describe(context, "actor", actor, &mut goal);
        }
        Self { goal: goal.into_iter().collect(), ..world(context) }
    }

    /// Follows the goal's parameters from their old names to new ones.
    pub(super) fn rename_params(&mut self, names: &BTreeMap<Name, Name>) {
        let renamed = |(key, value): (&str, &Value)| {
            let (param, rest) = key.split_at(key.find('.').unwrap_or(key.len()));
            (
                format!("{}{rest}", names.get(&Name::from(param)).map_or(param, Name::as_str)),
                value.clone(),
            )
        };
        self.goal = self.goal.iter().map(|(key, value)| renamed((key, value))).collect();
    }

    /// From 0 to 1. The planner's `SituationTree` computes the same formula for many situations at
    /// once.
    pub fn similarity(&self, other: &Self) -> f64 {
        // The parts weigh the same, or the many counts would outweigh the single spread.
        let parts = [
            agreement(&self.counts, &other.counts),
            agreement(&self.globals, &other.globals),
            similarity(&self.spread, &other.spread),
        ];
        let world = parts.iter().sum::<f64>() / parts.len() as f64;
        if self.goal.is_empty() && other.goal.is_empty() {
            return world;
        }
        Self::GOAL_SHARE * agreement(&self.goal, &other.goal) + (1.0 - Self::GOAL_SHARE) * world
    }
}

fn describe(context: &Context<'_>, role: &str, entity: &Entity, into: &mut Vec<(String, Value)>) {
    into.push((format!("{role}.kind"), entity.kind.clone().into()));
    for (name, value) in
        entity.attributes.iter().filter(|(_, value)| !matches!(value, Value::List(_)))
    {
        let referred = value.as_text().and_then(|id| context.state.entity(id));
        into.push((
            format!("{role}.{name}"),
            referred.map_or_else(|| value.clone(), |other| other.kind.clone().into()),
        ));
    }
}

fn world(context: &Context<'_>) -> Situation {
    let state = context.state;
    let mut counts: BTreeMap<(&Name, Option<&Name>), u32> = BTreeMap::new();
    for entity in state.of_kind(None) {
        let flags = entity.attributes.iter().filter(|(_, value)| **value == Value::Bool(true));
        for flag in flags.map(|(name, _)| Some(name)).chain([None]) {
            *counts.entry((&entity.kind, flag)).or_default() += 1;
        }
    }
    let counts = counts.into_iter().map(|((kind, flag), count)| match flag {
        Some(flag) => (format!("{kind} {flag}"), Value::from(count)),
        None => (kind.to_string(), count.into()),
    });
    let plain = |value: &Value| match value {
        Value::Text(text) => state.entity(text).is_none(),
        other => !matches!(other, Value::List(_)),
    };
    let globals = state.globals().iter().filter(|(_, value)| plain(value));
    let globals = globals.map(|(name, value)| (name, value.clone()));
    let points = || state.of_kind(None).filter_map(|entity| entity.position);
    let spread = |axis: fn(crate::game::Point) -> f64| {
        Some(points().map(axis).reduce(f64::max)? - points().map(axis).reduce(f64::min)?)
    };
    let spread = spread(|point| point.x).zip(spread(|point| point.y)).map(|(x, y)| (x + y).round());
    Situation {
        goal: Record::default(),
        counts: counts.collect(),
        globals: globals.collect(),
        spread: spread.into(),
    }
}

/// The mean similarity over the names that either record has. A missing value counts as zero.
fn agreement(a: &Record, b: &Record) -> f64 {
    let against = |value: &Value, other: Option<&Value>| {
        similarity(value, other.unwrap_or(&Value::Number(0.0)))
    };
    let shared = a.iter().map(|(name, value)| against(value, b.value(name)));
    let only_b =
        b.iter().filter(|(name, _)| a.value(name).is_none()).map(|(_, value)| against(value, None));
    let (sum, count) = shared
        .chain(only_b)
        .fold((0.0, 0), |(sum, count), similarity| (sum + similarity, count + 1));
    if count == 0 { 1.0 } else { sum / f64::from(count) }
}
