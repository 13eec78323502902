//! Learns the steps that run once: it aligns their occurrences across cases, and gives aliases to
//! entities that later steps use.

use std::collections::HashSet;

use super::{
    StepDraft, StepOccurrence, TrainingSet, calls,
    clusters::{ClusterForm, StepCluster},
    order, purpose, timing,
    wrapper::WrapperCall,
};
use crate::{
    game::{Expr, Name, ParamType, expr::Bound},
    learn::{describe::Description, sample_evenly},
    library::{Flag, Id},
};

/// Limits the aliases, since each is one more term for every later search to try.
const MAX_NAMES: usize = 8;

/// One step of a sequence, with its occurrence in each case that has it.
pub(super) struct SequenceSlot<'a> {
    pub cluster: &'a StepCluster,
    pub id: Id,
    pub occurrences: Vec<usize>,
    /// The index of the parameter that it searches for, and the alias by which later steps refer to
    /// the entity found.
    alias: Option<(usize, Name)>,
}

/// The steps that run once, in the order in which they were usually done.
pub(super) fn learn(training: &TrainingSet<'_>, clusters: &[StepCluster]) -> Vec<StepDraft> {
    let mut slots = in_usual_order(training, slots(training, clusters));
    name_aliases(training, &mut slots);
    loop {
        let drafts = drafts(training, clusters, &slots);
        // If a step that was left out has an alias that others use, start again without that alias.
        let is_left_out =
            |slot: &SequenceSlot<'_>| drafts.iter().all(|draft| draft.step.id != slot.id);
        let is_missed = |slot: &&mut SequenceSlot<'_>| {
            is_left_out(slot) && slot.alias.iter().any(|(_, name)| is_referenced(name, &drafts))
        };
        match slots.iter_mut().find(is_missed) {
            Some(slot) => slot.alias = None,
            None => return drafts,
        }
    }
}

fn drafts(
    training: &TrainingSet<'_>,
    clusters: &[StepCluster],
    slots: &[SequenceSlot<'_>],
) -> Vec<StepDraft> {
    let occurrences = with_aliases(training, slots);
    let (mut drafts, mut wrappers) = (Vec::new(), Vec::new());
    let (earlier, mut replaced) = (first_slots_after(training, clusters, slots), HashSet::new());
    for (index, slot) in slots.iter().enumerate() {
        let own: Vec<&StepOccurrence> =
            slot.occurrences.iter().map(|occurrence| &occurrences[*occurrence]).collect();
        let mut draft = calls::draft(
            training,
            slot.id,
            &slot.occurrences,
            &calls::describe_all(training, &own),
        );
        let step = &mut draft.step;
        if let Some((param, alias)) = &slot.alias {
            step.args[*param].alias = Some(alias.clone());
        }
        let goes_on = |index: &usize| {
            occurrences.get(index + 1).is_some_and(|next| next.case == occurrences[*index].case)
        };
        let has_failed = slot.occurrences.iter().any(|occurrence| {
            occurrences[*occurrence].has_failed(training.corpus) && goes_on(occurrence)
        });
        step.set_flag(Flag::Tentative, has_failed);
        if !training.is_wrapper {
            let is_earlier =
                |occurrence: usize| earlier[occurrence].is_some_and(|turn| turn <= index);
            let cases: HashSet<usize> =
                slot.occurrences.iter().map(|occurrence| occurrences[*occurrence].case).collect();
            // Steps that were each taken only where the one before was not are alternatives.
            if !is_alternative(training, &replaced, &cases) {
                replaced.clear();
            }
            draft.step.otherwise = !replaced.is_empty();
            if !timing::guard_against_skips(
                training,
                slot,
                &occurrences,
                is_earlier,
                &replaced,
                &mut draft,
            ) {
                continue;
            }
            replaced.extend(cases);
            drafts.extend(timing::pause_before(
                training,
                slot,
                &occurrences,
                index > 0,
                &mut draft,
            ));
            let guard = &draft.step.guard;
            let adds_to_guard = |purpose: &Expr| {
                !guard.iter().any(|it| it.conjuncts().contains(&&purpose.clone().negated()))
            };
            draft.step.unless = purpose::of(training, &own)
                .filter(|purpose| index + 1 < slots.len() && adds_to_guard(purpose));
        }
        let step = &mut draft.step;
        step.unless = step.unless.take().or_else(|| purpose::shared(training, &own));
        wrappers.extend(
            WrapperCall::of(training, &slot.occurrences, false)
                .map(|wrapper| (drafts.len(), wrapper)),
        );
        drafts.push(draft);
    }
    for (index, wrapper) in wrappers {
        let mut wrapped = drafts[index].step.clone();
        wrapper.apply(training, &mut wrapped);
        // Skip the wrapper if its goal would drop an alias that other steps use.
        let is_lost =
            |alias: &&Name| wrapped.args.iter().all(|arg| arg.alias.as_ref() != Some(alias));
        let mut lost =
            drafts[index].step.args.iter().filter_map(|arg| arg.alias.as_ref()).filter(is_lost);
        if !lost.any(|alias| is_referenced(alias, &drafts)) {
            drafts[index].step = wrapped;
        }
    }
    drafts
}

/// For each occurrence, the index of the first slot that the planner reaches after it, if that is
/// known.
fn first_slots_after(
    training: &TrainingSet<'_>,
    clusters: &[StepCluster],
    slots: &[SequenceSlot<'_>],
) -> Vec<Option<usize>> {
    let mut after = vec![None; training.occurrences.len()];
    for (index, slot) in slots.iter().enumerate() {
        for occurrence in &slot.occurrences {
            after[*occurrence] = Some(index + 1);
        }
    }
    for cluster in clusters.iter().filter(|cluster| cluster.form == ClusterForm::Rule) {
        let follower = slots.iter().position(|slot| {
            order::always_before(training, &cluster.occurrences, &slot.occurrences)
        });
        for occurrence in &cluster.occurrences {
            after[*occurrence] = follower;
        }
    }
    after
}

/// Whether a step occurs in none of the cases that have the `replaced` steps, and that is unlikely
/// to be chance.
fn is_alternative(
    training: &TrainingSet<'_>,
    replaced: &HashSet<usize>,
    own: &HashSet<usize>,
) -> bool {
    let by_chance = (replaced.len() * own.len()) as f64 / training.cases.len() as f64;
    !training.team
        && replaced.is_disjoint(own)
        && (by_chance >= 2.0 || replaced.len() + own.len() == training.cases.len())
}

fn is_referenced(alias: &Name, drafts: &[StepDraft]) -> bool {
    let mut expressions = drafts.iter().flat_map(|draft| draft.step.expressions());
    expressions.any(|expr| expr.contains(|part| matches!(part, Expr::Name(name) if name == alias)))
}

fn slots<'a>(training: &TrainingSet<'_>, clusters: &'a [StepCluster]) -> Vec<SequenceSlot<'a>> {
    let mut slots: Vec<SequenceSlot<'_>> = Vec::new();
    for cluster in clusters.iter().filter(|cluster| cluster.form == ClusterForm::Once) {
        let first = slots.len();
        for occurrences in cluster
            .occurrences
            .chunk_by(|a, b| training.occurrences[*a].case == training.occurrences[*b].case)
        {
            // An ongoing goal restarts its behavior, so only one period of a repeating sequence is
            // kept.
            let call = |index: usize| &training.occurrences[occurrences[index]].call;
            let is_lap = |lap: &usize| {
                training.goal.ongoing
                    && (*lap..occurrences.len()).all(|index| call(index) == call(index - lap))
            };
            let occurrences =
                &occurrences[..(1..occurrences.len()).find(is_lap).unwrap_or(occurrences.len())];
            let is_redone = |index: &usize| {
                occurrences.get(index + 1).is_some_and(|next| {
                    training.occurrences[occurrences[*index]]
                        .is_redone_by(training, &training.occurrences[*next])
                })
            };
            for (turn, index) in
                (0..occurrences.len()).filter(|index| !is_redone(index)).enumerate()
            {
                if first + turn == slots.len() {
                    slots.push(SequenceSlot {
                        cluster,
                        id: training.step_id(cluster, turn),
                        occurrences: Vec::new(),
                        alias: None,
                    });
                }
                slots[first + turn].occurrences.push(occurrences[index]);
            }
        }
    }
    slots
}

/// Sorts the slots greedily: the next is the one that the fewest remaining slots usually precede.
fn in_usual_order<'a>(
    training: &TrainingSet<'_>,
    mut slots: Vec<SequenceSlot<'a>>,
) -> Vec<SequenceSlot<'a>> {
    let case = |occurrence: &usize| training.occurrences[*occurrence].case;
    let precedes = |a: &SequenceSlot<'_>, b: &SequenceSlot<'_>| {
        let pairs = sample_evenly(&a.occurrences, 40).filter_map(|a| {
            Some((*a, b.occurrences[b.occurrences.binary_search_by_key(&case(a), case).ok()?]))
        });
        pairs.map(|(a, b)| b.cmp(&a) as i32).sum::<i32>() > 0
    };
    slots.sort_by_key(|slot| slot.occurrences[0]);
    let mut ordered = Vec::new();
    while let Some(next) = (0..slots.len())
        .min_by_key(|it| slots.iter().filter(|other| precedes(other, &slots[*it])).count())
    {
        ordered.push(slots.remove(next));
    }
    ordered
}

fn name_aliases(training: &TrainingSet<'_>, slots: &mut [SequenceSlot<'_>]) {
    let mut taken: Vec<Name> =
        training.goal.params.iter().map(|param| param.name.clone()).collect();
    for slot in slots {
        let params = slot.cluster.task.params(training.corpus.game).unwrap_or_default();
        if let Some(param) = slot
            .cluster
            .args
            .iter()
            .position(Description::searches)
            .filter(|at| params[*at].kind == ParamType::Entity)
            .filter(|_| taken.len() < MAX_NAMES)
        {
            let name = &params[param].name;
            let mut names = [name.clone()]
                .into_iter()
                .chain((2..).map(|number| format!("{name}{number}").into()));
            slot.alias = names.find(|name| !taken.contains(name)).map(|name| (param, name));
            taken.extend(slot.alias.iter().map(|(_, name)| name.clone()));
        }
    }
}

/// The occurrences, with the aliases of earlier steps added to their decision points.
fn with_aliases(training: &TrainingSet<'_>, slots: &[SequenceSlot<'_>]) -> Vec<StepOccurrence> {
    let mut occurrences = training.occurrences.clone();
    for (slot, (param, name)) in slots.iter().filter_map(|slot| Some((slot, slot.alias.as_ref()?)))
    {
        for source in &slot.occurrences {
            let (case, bound) = (
                occurrences[*source].case,
                Bound::new(name, ParamType::Entity, &occurrences[*source].call.args[*param]),
            );
            for later in occurrences[source + 1..].iter_mut().take_while(|later| later.case == case)
            {
                later.point.params =
                    later.point.params.iter().cloned().chain([bound.clone()]).collect();
            }
        }
    }
    occurrences
}
