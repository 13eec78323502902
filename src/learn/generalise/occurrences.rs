//! Cuts cases into step occurrences: their own actions and their direct subgoals.
//!
//! A goal whose cases are each one action, such as killing by attacking, is a wrapper goal. If a
//! caller repeats that action over several such cases, or also does it directly, then the timing
//! and the target are better learned from the action. The occurrences are then the actions, and
//! each records its wrapper.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    ops::Range,
};

use crate::{
    game::{Call, Entity, Expr, Name, Param, ParamType, Value, expr::Quantifier},
    learn::{
        corpus::{Corpus, DecisionPoint, DemoCase},
        demo::Demo,
        describe::{Example, templates},
        grouped, share,
    },
    library::{Id, Task},
    trace::ActionEnding,
};

/// The share of a goal's cases that must be one action for it to be a wrapper. The rest are treated
/// as noise.
const WRAPPER_SHARE: f64 = 0.85;

/// One action or direct subgoal of a case. Steps are generalised from these.
#[derive(Clone)]
pub(super) struct StepOccurrence {
    /// The index of its case in the training set.
    pub case: usize,
    /// This and `kind` are `None` for a subgoal that several actors pursue together.
    pub actor: Option<Name>,
    pub kind: Option<Name>,
    pub task: Task,
    pub call: Call,
    /// If it is a subgoal, its index among the corpus's cases.
    pub subgoal: Option<usize>,
    /// The outermost wrapper goal that it serves, as an index among the corpus's cases.
    pub wrapper: Option<usize>,
    pub acts: Vec<usize>,
    pub entries: Range<usize>,
    /// It came to its end by itself.
    pub finished: bool,
    /// A key that similar occurrences share: the task, and the templates of its text arguments.
    pub label: String,
    pub point: DecisionPoint,
}

/// Whether a case is one action, perhaps repeated, on exactly the entities that its goal names.
pub(super) fn is_wrapper(corpus: &Corpus<'_>, case: &DemoCase) -> bool {
    let demo = &corpus.demos[case.demo];
    let mut acts = case.acts.iter().map(|act| &demo.acts[*act]).filter(|act| !act.slip);
    let Some(first) = acts.next() else { return true };
    let subjects: Vec<&Value> =
        case.params.iter().filter(|bound| bound.entity).map(|bound| &bound.value).collect();
    let targets = args_of_type(
        corpus,
        &Task::Action(first.call.name.clone()),
        &first.call,
        ParamType::Entity,
    );
    let same_entities = subjects.iter().all(|it| targets.contains(it))
        && targets.iter().all(|it| subjects.contains(it));
    acts.all(|act| act.call == first.call) && (subjects.is_empty() || same_entities)
}

/// The goals whose cases are nearly all one action, and that call only other wrappers.
pub(super) fn find_wrapper_goals(
    corpus: &Corpus<'_>,
    by_goal: &[(&Name, Vec<&DemoCase>)],
) -> BTreeSet<Name> {
    let is_plain = |name: &Name| {
        *name != corpus.top.name && corpus.game.goal(name).is_some_and(|goal| !goal.ongoing)
    };
    let mut wrapper_goals: BTreeSet<Name> = by_goal
        .iter()
        .filter(|(name, cases)| {
            is_plain(name) && share(cases, |case| is_wrapper(corpus, case)) >= WRAPPER_SHARE
        })
        .map(|(name, _)| (*name).clone())
        .collect();
    let calls_non_wrapper = |cases: &[&DemoCase], wrapper_goals: &BTreeSet<Name>| {
        share(cases, |case| {
            case.children
                .iter()
                .all(|child| wrapper_goals.contains(&corpus.cases[*child].goal.name))
        }) < WRAPPER_SHARE
    };
    while let Some((name, _)) = by_goal.iter().find(|(name, cases)| {
        wrapper_goals.contains(*name) && calls_non_wrapper(cases, &wrapper_goals)
    }) {
        wrapper_goals.remove(*name);
    }
    wrapper_goals
}

/// If a goal requires the same of every actor, the condition for one: `all(m in kind: m.here)`
/// gives `actor.here`. Such a goal makes a team wait for its members, so it is never unwrapped.
pub(super) fn member_condition(corpus: &Corpus<'_>, case: &DemoCase) -> Option<Expr> {
    let Expr::Quantified(all) = corpus.game.goal(&case.goal.name)?.success.as_ref()? else {
        return None;
    };
    let member =
        all.variable.clone().map(Expr::Name).filter(|_| all.quantifier == Quantifier::All)?;
    let part = all.condition.rewritten(&|expr| (*expr == member).then_some(Expr::Actor));
    let does_its_part = |act: &usize| {
        let point = corpus.point_of(case, *act, Some(corpus.demos[case.demo].acts[*act].actor()));
        let context = corpus.context(&point);
        context.actor.is_some_and(|actor| all.kind.as_ref().is_none_or(|kind| *kind == actor.kind))
            && !context.holds(&part)
    };
    (case.actors.len() > 1 && case.acts.iter().all(does_its_part)).then_some(part)
}

/// A call's arguments of one type.
pub(super) fn args_of_type<'a>(
    corpus: &Corpus<'_>,
    task: &Task,
    call: &'a Call,
    kind: ParamType,
) -> Vec<&'a Value> {
    let params = task.params(corpus.game).unwrap_or_default();
    params
        .iter()
        .zip(&call.args)
        .filter(|(param, _)| param.kind == kind)
        .map(|(_, value)| value)
        .collect()
}

/// The occurrences in these cases, case by case, in the order in which they start.
pub(super) fn of(
    corpus: &Corpus<'_>,
    cases: &[&DemoCase],
    wrapper_goals: &BTreeSet<Name>,
) -> Vec<StepOccurrence> {
    let unwrapped = unwrapped_actions(corpus, cases, wrapper_goals);
    let mut occurrences = Vec::new();
    for (case_index, case) in cases.iter().enumerate() {
        let demo = &corpus.demos[case.demo];
        let mut acts: Vec<(usize, Option<usize>)> =
            case.own.iter().map(|act| (*act, None)).collect();
        let first = occurrences.len();
        for (source, child) in case.children.iter().map(|child| (*child, &corpus.cases[*child])) {
            let Some(first_act) = first_act(demo, child) else { continue };
            if wrapper_goals.contains(&child.goal.name)
                && unwrapped.contains(&action_key(corpus, demo, first_act))
                && member_condition(corpus, child).is_none()
            {
                acts.extend(child.acts.iter().map(|act| (*act, Some(source))));
            } else {
                occurrences.push(subgoal(corpus, case_index, case, source));
            }
        }
        // An action that serves overlapping goals is one occurrence.
        acts.sort_unstable();
        acts.dedup_by_key(|(act, _)| *act);
        occurrences.extend(actions(corpus, case_index, case, acts));
        occurrences[first..].sort_by_key(|occurrence: &StepOccurrence| occurrence.acts[0]);
    }
    share_with_teams(corpus, &mut occurrences);
    label(corpus, &mut occurrences);
    occurrences
}

/// All the actions under these cases as occurrences, ignoring the subgoals between.
pub(super) fn flat(
    corpus: &Corpus<'_>,
    cases: &[&DemoCase],
    wrapper_goals: &BTreeSet<Name>,
    cases_off: &BTreeSet<Id>,
) -> Vec<StepOccurrence> {
    let mut occurrences = Vec::new();
    for (case_index, case) in cases.iter().enumerate() {
        let mut wrappers: BTreeMap<usize, Option<usize>> =
            case.acts.iter().map(|act| (*act, None)).collect();
        let mut open: Vec<usize> = case.children.clone();
        while let Some(source) = open.pop() {
            let child = &corpus.cases[source];
            if cases_off.contains(&child.id) {
                wrappers.retain(|act, _| child.acts.binary_search(act).is_err());
            } else if wrapper_goals.contains(&child.goal.name) {
                for act in &child.acts {
                    wrappers.entry(*act).and_modify(|it| *it = Some(source));
                }
            } else {
                open.extend(&child.children);
            }
        }
        occurrences.extend(actions(corpus, case_index, case, wrappers));
    }
    label(corpus, &mut occurrences);
    occurrences
}

/// An occurrence for each of these acts that is not a slip, with the wrapper goal that it serves.
fn actions(
    corpus: &Corpus<'_>,
    case_index: usize,
    case: &DemoCase,
    acts: impl IntoIterator<Item = (usize, Option<usize>)>,
) -> Vec<StepOccurrence> {
    let meant = acts.into_iter().filter(|(act, _)| !corpus.demos[case.demo].acts[*act].slip);
    let mut occurrences: Vec<StepOccurrence> = meant
        .map(|(act, wrapper)| StepOccurrence { wrapper, ..action(corpus, case_index, case, act) })
        .collect();
    occurrences.sort_by_key(|occurrence| occurrence.acts[0]);
    occurrences
}

/// The first act of a case that is not a slip.
fn first_act(demo: &Demo<'_>, case: &DemoCase) -> Option<usize> {
    case.acts.iter().copied().find(|act| !demo.acts[*act].slip)
}

/// An action's name with its text arguments.
fn action_key(corpus: &Corpus<'_>, demo: &Demo<'_>, act: usize) -> String {
    let call = &demo.acts[act].call;
    let words = args_of_type(corpus, &Task::Action(call.name.clone()), call, ParamType::Text);
    Call::new(&call.name, words.into_iter().cloned().collect()).to_string()
}

/// The keys of the actions that are learned directly, rather than as calls of their wrapper goals.
fn unwrapped_actions(
    corpus: &Corpus<'_>,
    cases: &[&DemoCase],
    wrapper_goals: &BTreeSet<Name>,
) -> BTreeSet<String> {
    let mut unwrapped = BTreeSet::new();
    for case in cases {
        let demo = &corpus.demos[case.demo];
        let children = case
            .children
            .iter()
            .map(|child| &corpus.cases[*child])
            .filter(|it| wrapper_goals.contains(&it.goal.name));
        // A team's subgoal with a success condition is always unwrapped: the condition says when it
        // is needed, not its position in a sequence.
        let has_condition = |child: &DemoCase| {
            corpus.game.goal(&child.goal.name).is_some_and(|it| it.success.is_some())
        };
        let is_team = case.actors.len() > 1;
        // One actor's subgoal with no parameters and a success condition has nothing left to learn,
        // and stays a call.
        let children = children
            .filter(|child| is_team || !child.goal.args.is_empty() || !has_condition(child));
        let wrapped = children
            .filter_map(|child| Some((first_act(demo, child)?, is_team && has_condition(child))));
        let mut counts: HashMap<String, usize> = HashMap::new();
        // Within a wrapper goal, the action is the same step whether or not some case nests it in
        // another goal.
        if wrapper_goals.contains(&case.goal.name) {
            unwrapped.extend(case.own.iter().map(|act| action_key(corpus, demo, *act)));
        }
        for (act, loose) in wrapped
            .chain(case.own.iter().filter(|act| !demo.acts[**act].slip).map(|act| (*act, false)))
        {
            *counts.entry(action_key(corpus, demo, act)).or_default() += 1 + usize::from(loose);
        }
        unwrapped.extend(
            counts.into_iter().filter(|(_, count)| *count > 1).map(|(action_key, _)| action_key),
        );
    }
    unwrapped
}

fn action(
    corpus: &Corpus<'_>,
    case_index: usize,
    case: &DemoCase,
    source: usize,
) -> StepOccurrence {
    let demo = &corpus.demos[case.demo];
    let act = &demo.acts[source];
    // The occurrence starts with any slips that this act corrected, and has the corrected
    // arguments.
    let mut acts: Vec<usize> =
        std::iter::successors(Some(source), |later| demo.slip_before(*later)).collect();
    acts.reverse();
    StepOccurrence {
        case: case_index,
        actor: Some(act.actor().clone()),
        kind: demo.actor_at(act, act.start).map(|actor| actor.kind.clone()),
        task: Task::Action(act.call.name.clone()),
        call: act.call.clone(),
        subgoal: None,
        wrapper: None,
        entries: demo.acts[acts[0]].start..act.end,
        finished: matches!(act.ending, ActionEnding::Finished | ActionEnding::Failed),
        label: String::new(),
        point: corpus.point_of(case, source, Some(act.actor())),
        acts,
    }
}

fn subgoal(
    corpus: &Corpus<'_>,
    case_index: usize,
    case: &DemoCase,
    source: usize,
) -> StepOccurrence {
    let child = &corpus.cases[source];
    let last = &corpus.demos[case.demo].acts[child.acts[child.acts.len() - 1]];
    StepOccurrence {
        task: Task::Goal(child.goal.name.clone()),
        call: child.goal.clone(),
        subgoal: Some(source),
        acts: child.acts.clone(),
        entries: child.entries.clone(),
        finished: child.met || last.ending == ActionEnding::Finished,
        ..action(
            corpus,
            case_index,
            case,
            first_act(&corpus.demos[case.demo], child).unwrap_or(child.acts[0]),
        )
    }
}

/// Clears the actor from the occurrences of any goal that is ongoing, or that several actors often
/// pursue together.
fn share_with_teams(corpus: &Corpus<'_>, occurrences: &mut [StepOccurrence]) {
    let subgoals = occurrences.iter().filter_map(|occurrence| {
        Some((occurrence.call.name.clone(), &corpus.cases[occurrence.subgoal?]))
    });
    for (goal, cases) in grouped(subgoals) {
        if share(cases, |it| it.actors.len() > 1) > 0.3
            || corpus.game.goal(&goal).is_some_and(|goal| goal.ongoing)
        {
            for occurrence in
                occurrences.iter_mut().filter(|occurrence| occurrence.task.goal() == Some(&goal))
            {
                (occurrence.actor, occurrence.kind, occurrence.point.actor) = (None, None, None);
            }
        }
    }
}

fn label(corpus: &Corpus<'_>, occurrences: &mut [StepOccurrence]) {
    for (task, members) in grouped(
        occurrences.iter().enumerate().map(|(index, occurrence)| (occurrence.task.clone(), index)),
    ) {
        let params = task.params(corpus.game).unwrap_or_default();
        let mut labels =
            vec![
                format!("{}{}", task.name(), if task.goal().is_some() { "()" } else { "" });
                members.len()
            ];
        for (param, _) in
            params.iter().enumerate().filter(|(_, param)| param.kind == ParamType::Text)
        {
            let points: Vec<DecisionPoint> = members
                .iter()
                .map(|occurrence| occurrences[*occurrence].point_for(corpus, param))
                .collect();
            let examples = members.iter().zip(&points).map(|(occurrence, point)| Example {
                point,
                value: &occurrences[*occurrence].call.args[param],
            });
            let shapes = templates(corpus, &examples.collect::<Vec<_>>());
            for (label, shape) in labels.iter_mut().zip(shapes) {
                *label += &format!(" {shape}");
            }
        }
        for (occurrence, label) in members.into_iter().zip(labels) {
            occurrences[occurrence].label = label;
        }
    }
}

impl StepOccurrence {
    /// The decision point for describing one argument, with `chosen` set if an earlier argument
    /// provides it.
    pub fn point_for(&self, corpus: &Corpus<'_>, param: usize) -> DecisionPoint {
        let params = self.task.params(corpus.game).unwrap_or_default();
        DecisionPoint {
            chosen: Param::chosen(params, &self.call.args[..param]).cloned(),
            ..self.point.clone()
        }
    }

    /// Its first argument, if that is an entity.
    pub fn target<'a>(&self, corpus: &Corpus<'a>) -> Option<&'a Entity> {
        corpus.entity(self.point.demo, self.point.entry, self.call.args.first()?.as_text()?)
    }

    pub fn has_failed(&self, corpus: &Corpus<'_>) -> bool {
        corpus.demos[self.point.demo].acts[self.last_act()].ending == ActionEnding::Failed
    }

    pub fn last_act(&self) -> usize {
        self.acts[self.acts.len() - 1]
    }
}
