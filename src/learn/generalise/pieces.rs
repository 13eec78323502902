//! Cuts cases into the pieces that steps are drawn from: their own actions and their direct subgoals.
//!
//! A goal whose every case is one action, such as killing by attacking, is thin. Where its caller spreads that action
//! over several such cases, or also does it bare, the timing and the choice belong to the action. The pieces are then
//! the actions, and the goals are remembered as their wrapping.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    ops::Range,
};

use crate::{
    game::{Call, Entity, Expr, Name, Param, ParamType, Value, expr::Quantifier},
    learn::{
        corpus::{Corpus, Pursuit, Spot},
        demo::Demo,
        describe::{Example, templates},
        grouped, share,
    },
    library::{Id, Task},
    trace::Ending,
};

/// The share of a thin goal's cases that are one action. The rest are taken for strays.
const MOSTLY: f64 = 0.85;

#[derive(Clone)]
pub(super) struct Piece {
    pub case: usize,
    /// `None`, with no kind, where several actors pursue a subgoal together.
    pub actor: Option<Name>,
    pub kind: Option<Name>,
    pub task: Task,
    pub call: Call,
    /// The subgoal that it is, among the corpus's pursuits.
    pub subgoal: Option<usize>,
    /// The outermost thin goal that it serves.
    pub wrapping: Option<usize>,
    pub acts: Vec<usize>,
    pub entries: Range<usize>,
    /// It came to its end by itself.
    pub finished: bool,
    /// The same for like pieces: the task, and the shape of its text arguments.
    pub label: String,
    pub spot: Spot,
}

/// Whether a case is one action, perhaps repeated, on the very entities that its goal is about.
pub(super) fn is_thin(corpus: &Corpus<'_>, case: &Pursuit) -> bool {
    let demo = &corpus.demos[case.demo];
    let mut acts = case.acts.iter().map(|act| &demo.acts[*act]).filter(|act| !act.slip);
    let Some(first) = acts.next() else { return true };
    let subjects: Vec<&Value> =
        case.params.iter().filter(|bound| bound.entity).map(|bound| &bound.value).collect();
    let targets =
        typed(corpus, &Task::Action(first.call.name.clone()), &first.call, ParamType::Entity);
    let same_entities = subjects.iter().all(|it| targets.contains(it))
        && targets.iter().all(|it| subjects.contains(it));
    acts.all(|act| act.call == first.call) && (subjects.is_empty() || same_entities)
}

pub(super) fn thin_goals(
    corpus: &Corpus<'_>,
    by_goal: &[(&Name, Vec<&Pursuit>)],
) -> BTreeSet<Name> {
    let is_plain = |name: &Name| {
        *name != corpus.top.name && corpus.game.goal(name).is_some_and(|goal| !goal.ongoing)
    };
    let mut thin: BTreeSet<Name> = by_goal
        .iter()
        .filter(|(name, cases)| {
            is_plain(name) && share(cases, |case| is_thin(corpus, case)) >= MOSTLY
        })
        .map(|(name, _)| (*name).clone())
        .collect();
    let calls_thick = |cases: &[&Pursuit], thin: &BTreeSet<Name>| {
        share(cases, |case| {
            case.children.iter().all(|child| thin.contains(&corpus.pursuits[*child].goal.name))
        }) < MOSTLY
    };
    while let Some((name, _)) =
        by_goal.iter().find(|(name, cases)| thin.contains(*name) && calls_thick(cases, &thin))
    {
        thin.remove(*name);
    }
    thin
}

/// Where a goal asks the same of every actor, as a gathering does, what it asks of one: `all(m in kind: m.here)` gives
/// `actor.here`. Such a goal is what makes a team wait for its members, so it is never unwrapped.
pub(super) fn own_part(corpus: &Corpus<'_>, case: &Pursuit) -> Option<Expr> {
    let Expr::Quantified(all) = corpus.game.goal(&case.goal.name)?.success.as_ref()? else {
        return None;
    };
    let member =
        all.variable.clone().map(Expr::Name).filter(|_| all.quantifier == Quantifier::All)?;
    let part = all.condition.rewritten(&|expr| (*expr == member).then_some(Expr::Actor));
    let does_its_part = |act: &usize| {
        let spot = corpus.spot_of(case, *act, Some(corpus.demos[case.demo].acts[*act].actor()));
        let context = corpus.context(&spot);
        context.actor.is_some_and(|actor| all.kind.as_ref().is_none_or(|kind| *kind == actor.kind))
            && !context.holds(&part)
    };
    (case.actors.len() > 1 && case.acts.iter().all(does_its_part)).then_some(part)
}

/// A call's arguments of one type.
pub(super) fn typed<'a>(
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

pub(super) fn of(corpus: &Corpus<'_>, cases: &[&Pursuit], thin: &BTreeSet<Name>) -> Vec<Piece> {
    let unwrapped = unwrapped_actions(corpus, cases, thin);
    let mut pieces = Vec::new();
    for (place, case) in cases.iter().enumerate() {
        let demo = &corpus.demos[case.demo];
        let mut acts: Vec<(usize, Option<usize>)> =
            case.own.iter().map(|act| (*act, None)).collect();
        let first = pieces.len();
        for (index, child) in case.children.iter().map(|child| (*child, &corpus.pursuits[*child])) {
            let Some(opening) = opening(demo, child) else { continue };
            if thin.contains(&child.goal.name)
                && unwrapped.contains(&wording(corpus, demo, opening))
                && own_part(corpus, child).is_none()
            {
                acts.extend(child.acts.iter().map(|act| (*act, Some(index))));
            } else {
                pieces.push(subgoal(corpus, place, case, index));
            }
        }
        // An action that serves overlapping goals is one piece.
        acts.sort_unstable();
        acts.dedup_by_key(|(act, _)| *act);
        pieces.extend(actions(corpus, place, case, acts));
        pieces[first..].sort_by_key(|piece: &Piece| piece.acts[0]);
    }
    share_with_teams(corpus, &mut pieces);
    label(corpus, &mut pieces);
    pieces
}

/// The actions beneath these cases, whatever goals they served on the way.
pub(super) fn flat(
    corpus: &Corpus<'_>,
    cases: &[&Pursuit],
    thin: &BTreeSet<Name>,
    cases_off: &BTreeSet<Id>,
) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for (place, case) in cases.iter().enumerate() {
        let mut wrappings: BTreeMap<usize, Option<usize>> =
            case.acts.iter().map(|act| (*act, None)).collect();
        let mut open: Vec<usize> = case.children.clone();
        while let Some(index) = open.pop() {
            let child = &corpus.pursuits[index];
            if cases_off.contains(&child.id) {
                wrappings.retain(|act, _| child.acts.binary_search(act).is_err());
            } else if thin.contains(&child.goal.name) {
                for act in &child.acts {
                    wrappings.entry(*act).and_modify(|it| *it = Some(index));
                }
            } else {
                open.extend(&child.children);
            }
        }
        pieces.extend(actions(corpus, place, case, wrappings));
    }
    label(corpus, &mut pieces);
    pieces
}

/// A piece for each of these acts that was meant, with the thin goal that it serves.
fn actions(
    corpus: &Corpus<'_>,
    place: usize,
    case: &Pursuit,
    acts: impl IntoIterator<Item = (usize, Option<usize>)>,
) -> Vec<Piece> {
    let meant = acts.into_iter().filter(|(act, _)| !corpus.demos[case.demo].acts[*act].slip);
    let mut pieces: Vec<Piece> = meant
        .map(|(act, wrapping)| Piece { wrapping, ..action(corpus, place, case, act) })
        .collect();
    pieces.sort_by_key(|piece| piece.acts[0]);
    pieces
}

/// The first act of a pursuit that was meant.
fn opening(demo: &Demo<'_>, pursuit: &Pursuit) -> Option<usize> {
    pursuit.acts.iter().copied().find(|act| !demo.acts[*act].slip)
}

/// An action's name with its text arguments.
fn wording(corpus: &Corpus<'_>, demo: &Demo<'_>, act: usize) -> String {
    let call = &demo.acts[act].call;
    let words = typed(corpus, &Task::Action(call.name.clone()), call, ParamType::Text);
    Call::new(&call.name, words.into_iter().cloned().collect()).to_string()
}

fn unwrapped_actions(
    corpus: &Corpus<'_>,
    cases: &[&Pursuit],
    thin: &BTreeSet<Name>,
) -> BTreeSet<String> {
    let mut unwrapped = BTreeSet::new();
    for case in cases {
        let demo = &corpus.demos[case.demo];
        let children = case
            .children
            .iter()
            .map(|child| &corpus.pursuits[*child])
            .filter(|it| thin.contains(&it.goal.name));
        // A goal with a condition says itself when it is needed, and a team is not bound to do it once and in turn.
        let has_condition = |child: &Pursuit| {
            corpus.game.goal(&child.goal.name).is_some_and(|it| it.success.is_some())
        };
        let is_team = case.actors.len() > 1;
        // One actor's goal without parameters leaves nothing to choose, and knows when it is over.
        let children = children
            .filter(|child| is_team || !child.goal.args.is_empty() || !has_condition(child));
        let wrapped = children
            .filter_map(|child| Some((opening(demo, child)?, is_team && has_condition(child))));
        let mut counts: HashMap<String, usize> = HashMap::new();
        // A thin goal's one action is the same step whether or not some case has it within another goal.
        if thin.contains(&case.goal.name) {
            unwrapped.extend(case.own.iter().map(|act| wording(corpus, demo, *act)));
        }
        for (act, loose) in wrapped
            .chain(case.own.iter().filter(|act| !demo.acts[**act].slip).map(|act| (*act, false)))
        {
            *counts.entry(wording(corpus, demo, act)).or_default() += 1 + usize::from(loose);
        }
        unwrapped
            .extend(counts.into_iter().filter(|(_, count)| *count > 1).map(|(wording, _)| wording));
    }
    unwrapped
}

fn action(corpus: &Corpus<'_>, place: usize, case: &Pursuit, index: usize) -> Piece {
    let demo = &corpus.demos[case.demo];
    let act = &demo.acts[index];
    // A corrected misclick was the start of this action, and the choice is judged as it was put right.
    let mut acts: Vec<usize> =
        std::iter::successors(Some(index), |later| demo.slip_before(*later)).collect();
    acts.reverse();
    Piece {
        case: place,
        actor: Some(act.actor().clone()),
        kind: demo.actor_at(act, act.start).map(|actor| actor.kind.clone()),
        task: Task::Action(act.call.name.clone()),
        call: act.call.clone(),
        subgoal: None,
        wrapping: None,
        entries: demo.acts[acts[0]].start..act.end,
        finished: matches!(act.ending, Ending::Finished | Ending::Failed),
        label: String::new(),
        spot: corpus.spot_of(case, index, Some(act.actor())),
        acts,
    }
}

fn subgoal(corpus: &Corpus<'_>, place: usize, case: &Pursuit, index: usize) -> Piece {
    let child = &corpus.pursuits[index];
    let last = &corpus.demos[case.demo].acts[child.acts[child.acts.len() - 1]];
    Piece {
        task: Task::Goal(child.goal.name.clone()),
        call: child.goal.clone(),
        subgoal: Some(index),
        acts: child.acts.clone(),
        entries: child.entries.clone(),
        finished: child.met || last.ending == Ending::Finished,
        ..action(
            corpus,
            place,
            case,
            opening(&corpus.demos[case.demo], child).unwrap_or(child.acts[0]),
        )
    }
}

/// Takes the actor from the pieces of any goal that is often pursued by several at once, or is kept up for good.
fn share_with_teams(corpus: &Corpus<'_>, pieces: &mut [Piece]) {
    let subgoals = pieces
        .iter()
        .filter_map(|piece| Some((piece.call.name.clone(), &corpus.pursuits[piece.subgoal?])));
    for (goal, pursuits) in grouped(subgoals) {
        if share(pursuits, |it| it.actors.len() > 1) > 0.3
            || corpus.game.goal(&goal).is_some_and(|goal| goal.ongoing)
        {
            for piece in pieces.iter_mut().filter(|piece| piece.task.goal() == Some(&goal)) {
                (piece.actor, piece.kind, piece.spot.actor) = (None, None, None);
            }
        }
    }
}

fn label(corpus: &Corpus<'_>, pieces: &mut [Piece]) {
    for (task, members) in
        grouped(pieces.iter().enumerate().map(|(place, piece)| (piece.task.clone(), place)))
    {
        let params = task.params(corpus.game).unwrap_or_default();
        let mut labels =
            vec![
                format!("{}{}", task.name(), if task.goal().is_some() { "()" } else { "" });
                members.len()
            ];
        for (param, _) in
            params.iter().enumerate().filter(|(_, param)| param.kind == ParamType::Text)
        {
            let spots: Vec<Spot> =
                members.iter().map(|piece| pieces[*piece].spot_for(corpus, param)).collect();
            let examples = members
                .iter()
                .zip(&spots)
                .map(|(piece, spot)| Example { spot, value: &pieces[*piece].call.args[param] });
            let shapes = templates(corpus, &examples.collect::<Vec<_>>());
            for (label, shape) in labels.iter_mut().zip(shapes) {
                *label += &format!(" {shape}");
            }
        }
        for (piece, label) in members.into_iter().zip(labels) {
            pieces[piece].label = label;
        }
    }
}

impl Piece {
    /// Its moment, as the description of one argument sees it: with `chosen`, if that is an earlier one.
    pub fn spot_for(&self, corpus: &Corpus<'_>, param: usize) -> Spot {
        let params = self.task.params(corpus.game).unwrap_or_default();
        Spot {
            chosen: Param::chosen(params, &self.call.args[..param]).cloned(),
            ..self.spot.clone()
        }
    }

    /// Its first argument, if that is an entity.
    pub fn target<'a>(&self, corpus: &Corpus<'a>) -> Option<&'a Entity> {
        corpus.entity(self.spot.demo, self.spot.entry, self.call.args.first()?.as_text()?)
    }

    pub fn has_failed(&self, corpus: &Corpus<'_>) -> bool {
        corpus.demos[self.spot.demo].acts[self.last_act()].ending == Ending::Failed
    }

    pub fn last_act(&self) -> usize {
        self.acts[self.acts.len() - 1]
    }
}
