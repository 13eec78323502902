//! Matches the actions and subgoals of a behavior's cases to the behavior's steps.

use std::{collections::BTreeSet, ops::Range};

use crate::{
    game::{Expr, Name, Value, expr::Bound},
    learn::{
        corpus::{Corpus, DecisionPoint, DemoCase},
        describe::{Example, fits},
    },
    library::{Behavior, Id, Performer, Step, Task},
};

/// One time that a step was demonstrated.
pub(super) struct StepExample {
    step: Id,
    case: usize,
    entries: Range<usize>,
    pub point: DecisionPoint,
    pub args: Vec<Value>,
}

/// The demonstrated examples of each of a behavior's steps.
pub(super) struct StepExamples<'a> {
    corpus: &'a Corpus<'a>,
    behavior: &'a Behavior,
    cases: Vec<&'a DemoCase>,
    /// Case by case, in the order in which they start.
    examples: Vec<StepExample>,
}

/// An action or a subgoal of a case.
struct ShownStep<'a> {
    task: Task,
    args: &'a [Value],
    acts: &'a [usize],
    entries: Range<usize>,
}

impl<'a> StepExamples<'a> {
    /// Uses the cases of the `learned` behavior, or for a hand-written one, all the cases of its
    /// goal. Cases that are `off` are skipped.
    pub fn of(
        corpus: &'a Corpus<'a>,
        behavior: &'a Behavior,
        learned: Option<&Behavior>,
        off: &BTreeSet<Id>,
    ) -> Self {
        let is_own = |case: &&DemoCase| {
            learned.map_or(case.goal.name == behavior.goal, |it| it.cases.contains(&case.id))
        };
        let cases =
            corpus.cases.iter().filter(is_own).filter(|case| !off.contains(&case.id)).collect();
        let mut found = Self { corpus, behavior, cases, examples: Vec::new() };
        // A removed step keeps its examples, so that they are not assigned to another step.
        let removed =
            learned.iter().flat_map(|it| &it.steps).filter(|step| behavior.step(step.id).is_none());
        let steps: Vec<&Step> = behavior.steps.iter().chain(removed).collect();
        for (index, case) in found.cases.clone().into_iter().enumerate() {
            for shown_step in found.shown_steps(case) {
                found.assign(index, &shown_step, &steps);
            }
        }
        found
    }

    fn shown_steps(&self, case: &'a DemoCase) -> Vec<ShownStep<'a>> {
        let demo = &self.corpus.demos[case.demo];
        let children = || case.children.iter().map(|child| &self.corpus.cases[*child]);
        // The actions of a subgoal that no step calls were learned as this goal's own.
        let bare = children().filter(|child| !self.behavior.subgoals().contains(&&child.goal.name));
        let acts = case
            .own
            .iter()
            .chain(bare.flat_map(|child| &child.acts))
            .filter(|act| !demo.acts[**act].slip);
        let action = |index: &'a usize| {
            let act = &demo.acts[*index];
            let (task, acts) = (Task::Action(act.call.name.clone()), std::slice::from_ref(index));
            ShownStep { task, args: &act.call.args, acts, entries: act.start..act.end }
        };
        let subgoal = |it: &'a DemoCase| ShownStep {
            task: Task::Goal(it.goal.name.clone()),
            args: &it.goal.args,
            acts: &it.acts,
            entries: it.entries.clone(),
        };
        let mut shown_steps: Vec<ShownStep<'_>> =
            acts.map(action).chain(children().map(subgoal)).collect();
        shown_steps.sort_by_key(|shown_step| shown_step.acts[0]);
        shown_steps.dedup_by(|a, b| (&a.task, a.acts) == (&b.task, b.acts));
        shown_steps
    }

    /// Assigns something that was shown to the step that was learned from it, or else to the step
    /// that fits it best.
    fn assign(&mut self, index: usize, shown_step: &ShownStep<'_>, steps: &[&Step]) {
        let (corpus, case) = (self.corpus, self.cases[index]);
        let demo = &corpus.demos[case.demo];
        let actor = demo.acts[shown_step.acts[0]].actor();
        let point = self.named(index, corpus.point_of(case, shown_step.acts[0], Some(actor)));
        let params = shown_step.task.params(corpus.game).unwrap_or_default();
        let match_quality = |step: &&&Step| {
            let sources = step.sources.iter().filter(|source| source.trace == demo.name);
            let taught = sources.into_iter().any(|it| {
                shown_step.acts.iter().any(|act| demo.acts[*act].shown.id.0 == it.action)
            });
            let args = step.args.iter().zip(params).zip(shown_step.args);
            let fitting = args.filter(|((arg, param), value)| {
                fits(corpus, param.kind, &arg.description, &Example { point: &point, value })
            });
            let is_due = step.repeats()
                || !self.examples.iter().any(|it| (it.case, it.step) == (index, step.id));
            (
                taught,
                self.may_do(step, case, shown_step.entries.start, actor),
                is_due,
                fitting.count(),
            )
        };
        let matches_task = |step: &&&Step| {
            let mut words =
                step.args.iter().zip(shown_step.args).filter(|_| step.sources.is_empty());
            step.task == shown_step.task
                && words.all(|(arg, value)| {
                    !matches!(&arg.description, Expr::Const(word @ Value::Text(_))
                            if word != value)
                })
        };
        let Some(step) = steps.iter().rev().filter(matches_task).max_by_key(match_quality) else {
            return;
        };
        let is_shared = shown_step.acts.iter().any(|act| demo.acts[*act].actor() != actor);
        let point = DecisionPoint {
            actor: point.actor.clone().filter(|_| !is_shared && step.by != Performer::Team),
            ..point
        };
        self.examples.push(StepExample {
            step: step.id,
            case: index,
            entries: shown_step.entries.clone(),
            point,
            args: shown_step.args.into(),
        });
    }

    /// The decision point with the aliases that earlier steps of the case have bound.
    fn named(&self, case: usize, point: DecisionPoint) -> DecisionPoint {
        let mut params = point.params.to_vec();
        for step in self
            .behavior
            .steps
            .iter()
            .filter(|step| step.args.iter().any(|arg| arg.alias.is_some()))
        {
            let Some(last) = self
                .of_step(step.id)
                .filter(|it| it.case == case && it.entries.start <= point.entry)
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
        DecisionPoint { params: params.into(), ..point }
    }

    fn may_do(&self, step: &Step, case: &DemoCase, entry: usize, actor: &Name) -> bool {
        let fits = |kind| !matches!(&step.by, Performer::Kinds(kinds) if !kinds.contains(kind));
        self.corpus.entity(case.demo, entry, actor).is_some_and(|actor| fits(&actor.kind))
    }

    pub fn of_step(&self, step: Id) -> impl Iterator<Item = &StepExample> {
        self.examples.iter().filter(move |example| example.step == step)
    }
}
