//! What actions did to their actors and targets. This separates the purposes of one action, as when
//! one key fills a pot, lights it and empties it. It also shows what an action consumes.

use super::{StepOccurrence, TrainingSet};
use crate::{
    game::{Entity, Expr, Name, Value, expr::Operator},
    learn::{distinct, grouped, sample_evenly},
};

/// A purpose needs at least this many occurrences.
const MIN_OCCURRENCES: usize = 3;
const MAX_PURPOSES: usize = 4;
/// The share of the occurrences whose effect on the target must be the one that is usual for their
/// purpose.
const AGREEMENT: f64 = 0.9;

/// Groups the occurrences by their effect on one of the actor's attributes, if the groups also had
/// different effects on the target.
pub(super) fn purposes(
    training: &TrainingSet<'_>,
    occurrences: &[usize],
) -> Option<Vec<(String, Vec<usize>)>> {
    let corpus = training.corpus;
    let change = |occurrence: &StepOccurrence, id: Option<&Name>| {
        let at = |entry| corpus.entity(occurrence.point.demo, entry, id?);
        at(occurrence.point.entry)
            .zip(at(occurrence.entries.end))
            .filter(|_| occurrence.finished && !occurrence.has_failed(corpus))
    };
    let changes = |index: &usize| {
        let occurrence = &training.occurrences[*index];
        Some((
            *index,
            change(occurrence, occurrence.actor.as_ref())?,
            change(occurrence, occurrence.call.args.first()?.as_text())?,
        ))
    };
    let changes: Vec<_> = occurrences.iter().filter_map(changes).collect();
    let (_, (actor, _), (target, _)) =
        changes.first().filter(|_| changes.len() * 10 >= occurrences.len() * 9)?;
    let names = |entity: &Entity| {
        entity.attributes.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>()
    };

    for attribute in names(actor) {
        let parts = grouped(changes.iter().map(|change| (outcome(change.1, &attribute), change)));
        if !(2..=MAX_PURPOSES).contains(&parts.len())
            || parts.iter().any(|(_, part)| part.len() < MIN_OCCURRENCES)
        {
            continue;
        }
        // The effect that nearly all of a group had on each of the target's attributes.
        let signature = |part: &[&(usize, _, (&Entity, &Entity))]| {
            let usual = |name: &Name| {
                let outcomes = grouped(part.iter().map(|change| (outcome(change.2, name), ())));
                let is_usual = |times: usize| times as f64 >= AGREEMENT * part.len() as f64;
                outcomes
                    .into_iter()
                    .find(|(outcome, times)| !outcome.is_empty() && is_usual(times.len()))
                    .map(|it| it.0)
            };
            names(target).iter().map(usual).collect::<Vec<_>>()
        };
        if distinct(parts.iter().map(|(_, part)| signature(part))).len() == parts.len() {
            let indices = |part: Vec<&(usize, _, _)>| part.iter().map(|change| change.0).collect();
            return Some(
                parts
                    .into_iter()
                    .map(|(outcome, part)| (format!("{attribute} {outcome}"), indices(part)))
                    .collect(),
            );
        }
    }
    None
}

/// Tests that there is enough of each quantity that these occurrences always reduced by the same
/// amount. Nobody demonstrates making a table without the wood, so no negative example would teach
/// that.
pub(super) fn needs(training: &TrainingSet<'_>, occurrences: &[usize]) -> Vec<Expr> {
    let corpus = training.corpus;
    let worked = |occurrence: &&StepOccurrence| {
        occurrence.finished
            && !occurrence.has_failed(corpus)
            && (occurrence.subgoal.is_none() || occurrence.acts.len() == 1)
    };
    let done: Vec<&StepOccurrence> = sample_evenly(occurrences, 40)
        .map(|occurrence| &training.occurrences[*occurrence])
        .filter(worked)
        .collect();
    let [first, _, ..] = done[..] else { return Vec::new() };
    let context = corpus.context(&first.point);
    let own = context
        .actor
        .into_iter()
        .flat_map(|actor| actor.attributes.iter())
        .map(|(name, _)| Expr::Actor.dot(name));
    // The planner already checks a stock that the game declares.
    let stock = context.cost(&first.call).map(|(stock, _)| stock);
    let globals = context
        .state
        .globals()
        .iter()
        .filter(|(name, _)| Some(*name) != stock)
        .map(|(name, _)| Expr::Global(name.clone()));
    let need = |number: Expr| {
        let used = |occurrence: &&StepOccurrence| {
            let at = |entry| {
                corpus.demos[occurrence.point.demo]
                    .context(entry, occurrence.actor.as_ref())
                    .eval(&number)
                    .number()
            };
            let (before, after) = (at(occurrence.entries.end - 1)?, at(occurrence.entries.end)?);
            (after >= 0.0 && before > after && at(occurrence.point.entry) == Some(before))
                .then_some(before - after)
        };
        let amounts: Vec<f64> = done.iter().map(used).collect::<Option<_>>()?;
        amounts
            .iter()
            .all(|it| *it == amounts[0])
            .then(|| number.clone().binary(Operator::AtLeast, Expr::constant(amounts[0])))
    };
    own.chain(globals).filter_map(need).collect()
}

/// A label for how an attribute changed. Empty if it did not.
fn outcome((before, after): (&Entity, &Entity), attribute: &Name) -> String {
    match (before.attributes.value(attribute), after.attributes.value(attribute)) {
        (before, after) if before == after => String::new(),
        (Some(Value::Number(before)), Some(Value::Number(after))) => {
            if after > before { "rose" } else { "fell" }.into()
        }
        (_, after) => after.map_or_else(|| "went".into(), Value::to_string),
    }
}
