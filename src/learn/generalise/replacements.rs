//! Rules that replace the last actor of a kind, where no demonstration lost it.
//!
//! A team's plan stops when nobody is left for one of its rules, and three demonstrations often
//! never show that. A rule is guessed where an action was seen to make other kinds, and the game
//! lets an entity that has no rule for that action make this kind too.

use crate::{
    game::{
        ActionType, Call, Entity, Expr, Name,
        expr::{Function, Operator, Quantifier},
    },
    learn::{Prior, corpus::Corpus, distinct, leads_to},
    library::{Behavior, Id, Performer, Question, Recurrence, Step, Task},
};

/// Puts such rules on top of each of the top goal's behaviors that is a team's.
pub(in crate::learn) fn add_replacements(corpus: &Corpus<'_>, behaviors: &mut [Behavior]) {
    if !corpus.uses(Prior::Replacement) {
        return;
    }
    for index in 0..behaviors.len() {
        let behavior = &behaviors[index];
        if behavior.goal != corpus.top.name || !behavior.team {
            continue;
        }
        let needed = distinct(behavior.steps.iter().filter(|it| it.repeats()).flat_map(performers));
        let mut rules = Vec::new();
        for action in making_actions(corpus) {
            let users = behavior.steps.iter().filter(|it| leads_to(behaviors, it, &action.name));
            let busy: Vec<&Name> = users.flat_map(performers).collect();
            for kind in &needed {
                let makers = makers(corpus, action, kind);
                if !makers.is_empty() && makers.iter().all(|maker| !busy.contains(&maker)) {
                    rules.push(rule(corpus, behavior.id, action, kind, makers));
                }
            }
        }
        for (step, question) in rules {
            behaviors[index].steps.insert(0, step);
            behaviors[index].questions.push(question);
        }
    }
}

fn performers(step: &Step) -> &[Name] {
    if let Performer::Kinds(kinds) = &step.by { kinds } else { &[] }
}

/// The actions whose only argument was the name of a kind whenever they were shown. Only a
/// precondition can say who may make what, so actions without one are left out.
fn making_actions<'a>(corpus: &Corpus<'a>) -> Vec<&'a ActionType> {
    let names_a_kind = |call: &Call| match &call.args[..] {
        [only] => only.as_text().is_some_and(|word| corpus.vocabulary().kinds.contains_key(word)),
        _ => false,
    };
    let makes = |action: &&ActionType| {
        let calls = corpus.demos.iter().flat_map(|demo| &demo.acts).map(|act| &act.call);
        let mut shown = calls.filter(|call| call.name == action.name).peekable();
        action.precondition.is_some() && shown.peek().is_some() && shown.all(names_a_kind)
    };
    corpus.game.actions.iter().filter(makes).collect()
}

/// The kinds of the demonstrator's entities that could make one at a trace's start or end.
fn makers(corpus: &Corpus<'_>, action: &ActionType, kind: &Name) -> Vec<Name> {
    let (call, mut makers) = (Call::new(&action.name, vec![kind.clone().into()]), Vec::new());
    for demo in &corpus.demos {
        for entry in [0, demo.len() - 1] {
            let may_make = |entity: &&Entity| {
                let context = demo.context(entry, Some(&entity.id));
                corpus.own_side.iter().all(|side| context.eval_on(side, entity).holds())
                    && context.allows(&call)
            };
            makers.extend(demo.state(entry).of_kind(None).filter(may_make).map(|it| &it.kind));
        }
    }
    makers.sort();
    makers.dedup();
    makers.into_iter().cloned().collect()
}

fn rule(
    corpus: &Corpus<'_>,
    behavior: Id,
    action: &ActionType,
    kind: &Name,
    makers: Vec<Name>,
) -> (Step, Question) {
    let word = |name: &Name| Expr::constant(name.clone());
    let count = Expr::quantified(Quantifier::Count, Some(kind.clone()), corpus.own_side.clone());
    let coming = Function::Underway.of([word(&action.name), word(kind)]);
    let guard = count.binary(Operator::Add, coming).binary(Operator::Less, Expr::constant(1));
    let guard = super::shortened(&guard, &[]);
    let id = Id::of(format_args!("{behavior} replace {kind} by {}", action.name));
    let step = Step {
        by: Performer::Kinds(makers),
        guard: Some(guard.clone()),
        recurrence: Recurrence::Rule,
        ..Step::new(id, Task::Action(action.name.clone()), [word(kind)])
    };
    let advice =
        format!("Or never? This is a guess. Show what you do when the last {kind} is lost.");
    (step, Question { step: id, taken: guard, other: Expr::constant(false), advice })
}
