//! Finds in a behavior's cases the moments at which each step was taken.

use std::{collections::BTreeSet, ops::Range};

use crate::{
    game::{Expr, Name, Value, expr::Bound},
    learn::{
        corpus::{Corpus, Pursuit, Spot},
        describe::{Example, fits},
    },
    library::{Behavior, Id, Performer, Step, Task},
};

/// One time that a step was taken.
pub(super) struct Occasion {
    step: Id,
    case: usize,
    entries: Range<usize>,
    pub spot: Spot,
    pub args: Vec<Value>,
}

pub(super) struct Moments<'a> {
    corpus: &'a Corpus<'a>,
    behavior: &'a Behavior,
    cases: Vec<&'a Pursuit>,
    /// Case by case, in the order in which they start.
    occasions: Vec<Occasion>,
}

/// An action or a subgoal of a case.
struct Deed<'a> {
    task: Task,
    args: &'a [Value],
    acts: &'a [usize],
    entries: Range<usize>,
}

impl<'a> Moments<'a> {
    /// A behavior that the author wrote is held against all the cases of its goal.
    pub fn of(
        corpus: &'a Corpus<'a>,
        behavior: &'a Behavior,
        learned: Option<&Behavior>,
        off: &BTreeSet<Id>,
    ) -> Self {
        let is_own = |case: &&Pursuit| {
            learned.map_or(case.goal.name == behavior.goal, |it| it.cases.contains(&case.id))
        };
        let cases =
            corpus.pursuits.iter().filter(is_own).filter(|case| !off.contains(&case.id)).collect();
        let mut moments = Self { corpus, behavior, cases, occasions: Vec::new() };
        // A step that was removed still claims what taught it.
        let removed =
            learned.iter().flat_map(|it| &it.steps).filter(|step| behavior.step(step.id).is_none());
        let steps: Vec<&Step> = behavior.steps.iter().chain(removed).collect();
        for (place, case) in moments.cases.clone().into_iter().enumerate() {
            for deed in moments.deeds(case) {
                moments.note(place, &deed, &steps);
            }
        }
        moments
    }

    fn deeds(&self, case: &'a Pursuit) -> Vec<Deed<'a>> {
        let demo = &self.corpus.demos[case.demo];
        let children = || case.children.iter().map(|child| &self.corpus.pursuits[*child]);
        // The actions of a subgoal that no step calls were learned as this goal's own.
        let bare = children().filter(|child| !self.behavior.subgoals().contains(&&child.goal.name));
        let acts = case
            .own
            .iter()
            .chain(bare.flat_map(|child| &child.acts))
            .filter(|act| !demo.acts[**act].slip);
        let action = |place: &'a usize| {
            let act = &demo.acts[*place];
            let (task, acts) = (Task::Action(act.call.name.clone()), std::slice::from_ref(place));
            Deed { task, args: &act.call.args, acts, entries: act.start..act.end }
        };
        let subgoal = |it: &'a Pursuit| Deed {
            task: Task::Goal(it.goal.name.clone()),
            args: &it.goal.args,
            acts: &it.acts,
            entries: it.entries.clone(),
        };
        let mut deeds: Vec<Deed<'_>> = acts.map(action).chain(children().map(subgoal)).collect();
        deeds.sort_by_key(|deed| deed.acts[0]);
        deeds.dedup_by(|a, b| (&a.task, a.acts) == (&b.task, b.acts));
        deeds
    }

    /// Gives a deed to the step that it taught, or else to the one that it fits best.
    fn note(&mut self, place: usize, deed: &Deed<'_>, steps: &[&Step]) {
        let (corpus, case) = (self.corpus, self.cases[place]);
        let demo = &corpus.demos[case.demo];
        let actor = demo.acts[deed.acts[0]].actor();
        let spot = self.named(place, corpus.spot_of(case, deed.acts[0], Some(actor)));
        let params = deed.task.params(corpus.game).unwrap_or_default();
        let claim = |step: &&&Step| {
            let sources = step.sources.iter().filter(|source| source.trace == demo.name);
            let taught = sources
                .into_iter()
                .any(|it| deed.acts.iter().any(|act| demo.acts[*act].shown.id.0 == it.action));
            let args = step.args.iter().zip(params).zip(deed.args);
            let fitting = args.filter(|((arg, param), value)| {
                fits(corpus, param.kind, &arg.description, &Example { spot: &spot, value })
            });
            let is_due = step.repeat
                || !self.occasions.iter().any(|it| (it.case, it.step) == (place, step.id));
            (taught, self.may_do(step, case, deed.entries.start, actor), is_due, fitting.count())
        };
        let says_the_same = |step: &&&Step| {
            let mut words = step.args.iter().zip(deed.args).filter(|_| step.sources.is_empty());
            step.task == deed.task
                && words.all(
                    |(arg, value)| !matches!(&arg.description, Expr::Const(word @ Value::Text(_)) if word != value),
                )
        };
        let Some(step) = steps.iter().rev().filter(says_the_same).max_by_key(claim) else { return };
        let is_shared = deed.acts.iter().any(|act| demo.acts[*act].actor() != actor);
        let spot = Spot {
            actor: spot.actor.clone().filter(|_| !is_shared && step.by != Performer::Team),
            ..spot
        };
        self.occasions.push(Occasion {
            step: step.id,
            case: place,
            entries: deed.entries.clone(),
            spot,
            args: deed.args.into(),
        });
    }

    /// The moment with the names that the steps taken until then have given.
    fn named(&self, case: usize, spot: Spot) -> Spot {
        let mut params = spot.params.to_vec();
        for step in self
            .behavior
            .steps
            .iter()
            .filter(|step| step.args.iter().any(|arg| arg.alias.is_some()))
        {
            let Some(last) = self
                .of_step(step.id)
                .filter(|it| it.case == case && it.entries.start <= spot.entry)
                .last()
            else {
                continue;
            };
            let args = step
                .args
                .iter()
                .zip(step.task.params(self.corpus.game).unwrap_or_default())
                .zip(&last.args);
            params.extend(args.filter_map(|((arg, param), value)| {
                Some(Bound::new(arg.alias.as_ref()?, param.kind, value))
            }));
        }
        Spot { params: params.into(), ..spot }
    }

    fn may_do(&self, step: &Step, case: &Pursuit, entry: usize, actor: &Name) -> bool {
        let fits = |kind| !matches!(&step.by, Performer::Kinds(kinds) if !kinds.contains(kind));
        self.corpus.entity(case.demo, entry, actor).is_some_and(|actor| fits(&actor.kind))
    }

    pub fn of_step(&self, step: Id) -> impl Iterator<Item = &Occasion> {
        self.occasions.iter().filter(move |occasion| occasion.step == step)
    }
}
