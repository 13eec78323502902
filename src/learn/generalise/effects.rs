//! What actions did to their actors and targets. That tells the purposes of one verb apart, as when one key fills a
//! pot, lights it and empties it, and it tells what an action uses up.

use super::{Lesson, Piece};
use crate::{
    game::{Entity, Expr, Name, Value, expr::Operator},
    learn::{distinct, grouped, spread},
};

/// A purpose is shown at least this often.
const LEAST_PIECES: usize = 3;
const MOST_PURPOSES: usize = 4;
/// The share of the pieces whose effect on the target must be the one that is usual for their purpose.
const AGREEMENT: f64 = 0.9;

/// The pieces by what became of one of the actor's attributes, if the parts also did different things to the target.
pub(super) fn purposes(lesson: &Lesson<'_>, pieces: &[usize]) -> Option<Vec<(String, Vec<usize>)>> {
    let corpus = lesson.corpus;
    let change = |piece: &Piece, id: Option<&Name>| {
        let at = |entry| corpus.entity(piece.spot.demo, entry, id?);
        at(piece.spot.entry)
            .zip(at(piece.entries.end))
            .filter(|_| piece.finished && !piece.has_failed(corpus))
    };
    let changes = |place: &usize| {
        let piece = &lesson.pieces[*place];
        Some((
            *place,
            change(piece, piece.actor.as_ref())?,
            change(piece, piece.call.args.first()?.as_text())?,
        ))
    };
    let changes: Vec<_> = pieces.iter().filter_map(changes).collect();
    let (_, (actor, _), (target, _)) =
        changes.first().filter(|_| changes.len() * 10 >= pieces.len() * 9)?;
    let names = |entity: &Entity| {
        entity.attributes.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>()
    };

    for attribute in names(actor) {
        let parts = grouped(changes.iter().map(|change| (outcome(change.1, &attribute), change)));
        if !(2..=MOST_PURPOSES).contains(&parts.len())
            || parts.iter().any(|(_, part)| part.len() < LEAST_PIECES)
        {
            continue;
        }
        // What nearly all of a part did to each of the target's attributes.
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
            let places = |part: Vec<&(usize, _, _)>| part.iter().map(|change| change.0).collect();
            return Some(
                parts
                    .into_iter()
                    .map(|(outcome, part)| (format!("{attribute} {outcome}"), places(part)))
                    .collect(),
            );
        }
    }
    None
}

/// That there is enough of each number that these pieces always used the same amount of. Nobody shows making a table
/// without the wood, so nothing else would teach that.
pub(super) fn needs(lesson: &Lesson<'_>, pieces: &[usize]) -> Vec<Expr> {
    let corpus = lesson.corpus;
    let worked = |piece: &&Piece| {
        piece.finished
            && !piece.has_failed(corpus)
            && (piece.subgoal.is_none() || piece.acts.len() == 1)
    };
    let done: Vec<&Piece> =
        spread(pieces, 40).map(|piece| &lesson.pieces[*piece]).filter(worked).collect();
    let [first, _, ..] = done[..] else { return Vec::new() };
    let context = corpus.context(&first.spot);
    let own = context
        .actor
        .into_iter()
        .flat_map(|actor| actor.attributes.iter())
        .map(|(name, _)| Expr::Actor.dot(name));
    // The planner sees to a stock that the game declares.
    let stock = context.cost(&first.call).map(|(stock, _)| stock);
    let globals = context
        .state
        .globals()
        .iter()
        .filter(|(name, _)| Some(*name) != stock)
        .map(|(name, _)| Expr::Global(name.clone()));
    let need = |number: Expr| {
        let used = |piece: &&Piece| {
            let at = |entry| {
                corpus.demos[piece.spot.demo]
                    .context(entry, piece.actor.as_ref())
                    .eval(&number)
                    .number()
            };
            let (before, after) = (at(piece.entries.end - 1)?, at(piece.entries.end)?);
            (after >= 0.0 && before > after && at(piece.spot.entry) == Some(before))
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

/// What became of an attribute. Empty if nothing did.
fn outcome((before, after): (&Entity, &Entity), attribute: &Name) -> String {
    match (before.attributes.value(attribute), after.attributes.value(attribute)) {
        (before, after) if before == after => String::new(),
        (Some(Value::Number(before)), Some(Value::Number(after))) => {
            if after > before { "rose" } else { "fell" }.into()
        }
        (_, after) => after.map_or_else(|| "went".into(), Value::to_string),
    }
}
