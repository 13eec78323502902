//! Finds where a game has changed since a library was written or learned for it, and which
//! behaviors that affects.

use std::collections::BTreeSet;

use super::Report;
use crate::{
    game::{
        Error, Game, Name, Param,
        vocabulary::{Term, Vocabulary},
    },
    library::{Behavior, Library, Performer, Step, Task, script, terms::terms_of},
    sandbox::built_in_game,
};

/// What each trace has, by its name.
type TraceVocabularies<'a> = [(&'a str, &'a Vocabulary)];

fn names(params: &[Param]) -> Vec<Name> {
    params.iter().map(|param| param.name.clone()).collect()
}

fn behavior_location(behavior: &Behavior) -> String {
    format!("behavior {} ({})", behavior.goal, behavior.id)
}

/// Every step that runs, with where it is.
fn steps(behaviors: &[Behavior]) -> impl Iterator<Item = (&Behavior, &Step, String)> {
    behaviors.iter().flat_map(|behavior| {
        let location = move |(number, step)| {
            (behavior, step, format!("{}, step {number}", behavior_location(behavior)))
        };
        (1..).zip(&behavior.steps).map(location)
    })
}

/// A game's conditions that speak of what none of its traces has: most often, a misspelling.
pub(super) fn of_conditions(game: &Game, seen: &TraceVocabularies<'_>, report: &mut Report) {
    // A built-in goal has no misspelling, and may read what only some games have, such as fog.
    let built_in = built_in_game(&game.name).unwrap_or_default();
    let goals = game.goals.iter().filter(|goal| !built_in.goals.contains(goal)).flat_map(|goal| {
        [&goal.success, &goal.precondition]
            .map(|condition| (format!("goal {}", goal.name), condition, &goal.params))
    });
    let actions =
        game.actions.iter().map(|it| (format!("action {}", it.name), &it.precondition, &it.params));
    for (location, condition, params) in goals.chain(actions).filter(|_| !seen.is_empty()) {
        let Some(condition) = condition else { continue };
        // Game::problems has named those that are no parameters.
        let names = [names(params), condition.unknown_names(&names(params))].concat();
        for term in terms_of(condition, &names, game)
            .iter()
            .filter(|term| !seen.iter().any(|(_, it)| it.has(term)))
        {
            report.warn(
                Error::new(format!("\"{condition}\" speaks of {term}, which no trace has"))
                    .at(&location),
            );
        }
    }
}

/// The actions and goals that were added to the game or changed in it. [`Library::problems_in`]
/// names the steps that no longer fit at all.
pub(super) fn of_game(library: &Library, game: &Game, report: &mut Report) {
    let (old, behaviors) = (&library.game, library.edited_behaviors());
    let game = &game.with_controls_of(old);
    let stale = "has changed since this was learned; learn again from the same traces";
    for (_, step, location) in steps(&behaviors) {
        if let Task::Action(name) = &step.task
            && let Some((was, is)) = old.action(name).zip(game.action(name))
            && (&was.params, &was.precondition, &was.cost)
                != (&is.params, &is.precondition, &is.cost)
        {
            report.warn(Error::new(format!("the action {name} {stale}")).at(location));
        }
    }
    for behavior in &behaviors {
        if let Some((was, is)) = old.goal(&behavior.goal).zip(game.goal(&behavior.goal))
            && (&was.params, &was.success, was.ongoing) != (&is.params, &is.success, is.ongoing)
        {
            report.warn(
                Error::new(format!("the goal {} {stale}", is.name)).at(behavior_location(behavior)),
            );
        }
    }
    for derived in old.derived.iter().filter(|derived| !game.derived.contains(derived)) {
        let term = Term::Attribute(derived.name.clone());
        // Without the game's derived attributes, they stand as terms of their own.
        let underived = Game { derived: Vec::new(), ..old.clone() };
        for (location, _) in terms_read(&behaviors, &underived)
            .into_iter()
            .filter(|(_, terms)| terms.contains(&term))
        {
            report.warn(
                Error::new(format!("the derived attribute {} {stale}", derived.name)).at(location),
            );
        }
    }
    for action in game.actions.iter().filter(|action| old.action(&action.name).is_none()) {
        report.note(format!(
            "the action {} is new, and touches no behavior until it is demonstrated",
            action.name
        ));
    }
    let is_used =
        |name: &Name| steps(&behaviors).any(|(_, step, _)| step.task == Task::Action(name.clone()));
    for action in old
        .actions
        .iter()
        .filter(|action| game.action(&action.name).is_none() && !is_used(&action.name))
    {
        report.note(format!("the action {} is gone, which touches no behavior", action.name));
    }
}

/// What the behaviors read and the traces lack, and what the traces have that is new.
pub(super) fn of_states(library: &Library, seen: &TraceVocabularies<'_>, report: &mut Report) {
    let learned =
        Vocabulary::of_states(library.states.values().flatten().map(|snapshot| &snapshot.state));
    let terms_read = terms_read(&library.edited_behaviors(), &library.game);
    let lacks = |trace: &Vocabulary, term: &Term| trace.dropped_since(&learned).contains(term);
    for (location, term) in terms_read
        .iter()
        .flat_map(|(location, terms)| terms.iter().map(move |term| (location, term)))
    {
        let lacking: Vec<&str> =
            seen.iter().filter(|(_, trace)| lacks(trace, term)).map(|(name, _)| *name).collect();
        if !seen.is_empty() && !seen.iter().any(|(_, trace)| trace.has(term)) {
            report.warn(Error::new(format!("it reads {term}, which no trace has")).at(location));
        } else if !lacking.is_empty() {
            report.warn(
                Error::new(format!("it reads {term}, which is not in {}", lacking.join(", ")))
                    .at(location),
            );
        }
    }
    let added: BTreeSet<Term> =
        seen.iter().flat_map(|(_, trace)| learned.dropped_since(trace)).collect();
    let dropped: BTreeSet<Term> =
        seen.iter().flat_map(|(_, trace)| trace.dropped_since(&learned)).collect();
    for (terms, change) in [(added, "new"), (dropped, "gone")] {
        for term in
            terms.into_iter().filter(|term| !terms_read.iter().any(|(_, read)| read.contains(term)))
        {
            report.note(format!("{term} is {change}, which touches no behavior"));
        }
    }
}

/// The terms that each behavior's own conditions and each step read from states, with their
/// locations.
fn terms_read(behaviors: &[Behavior], game: &Game) -> Vec<(String, BTreeSet<Term>)> {
    let names_in = |behavior: &Behavior| {
        let params = game.goal(&behavior.goal).map(|goal| names(&goal.params)).unwrap_or_default();
        let aliases =
            behavior.steps.iter().flat_map(|step| &step.args).filter_map(|arg| arg.alias.clone());
        params.into_iter().chain(aliases).collect::<Vec<_>>()
    };
    let of_behaviors = behaviors.iter().map(|behavior| {
        let success = game.goal(&behavior.goal).and_then(|goal| goal.success.as_ref());
        let own = [&behavior.precondition, &behavior.alive, &behavior.suits]
            .into_iter()
            .flatten()
            .chain(success);
        (
            behavior_location(behavior),
            own.flat_map(|expr| terms_of(expr, &names_in(behavior), game)).collect(),
        )
    });
    let of_steps = steps(behaviors).map(|(behavior, step, location)| {
        let kinds = if let Performer::Kinds(kinds) = &step.by { &kinds[..] } else { &[] };
        let read = step.expressions().flat_map(|expr| terms_of(expr, &names_in(behavior), game));
        (
            format!("{location}, {}", script::call(step)),
            read.chain(kinds.iter().cloned().map(Term::Kind)).collect(),
        )
    });
    of_behaviors.chain(of_steps).collect()
}

/// What the library itself warns of.
pub(super) fn of_behaviors(library: &Library, report: &mut Report) {
    let behaviors = library.edited_behaviors();
    for warning in library.warnings() {
        let step = steps(&behaviors)
            .find(|(it, step, _)| (Some(it.id), Some(step.id)) == (warning.behavior, warning.step));
        let behavior =
            behaviors.iter().find(|it| Some(it.id) == warning.behavior).map(behavior_location);
        let whole = if warning.edit.is_some() { "\"edits\"" } else { "\"top\"" };
        report.warn(
            Error::new(warning.text)
                .at(step.map(|(.., location)| location).or(behavior).unwrap_or(whole.into())),
        );
    }
}
