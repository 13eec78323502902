//! Learns standing rules: for each kind of actor, a decision list in which the first rule that can
//! start gets the actor.
//!
//! `list` scores a list on the decision table, `search` finds the best, and `steps` converts it to
//! steps.

mod list;
mod search;
mod steps;

use super::{
    StepDraft, TrainingSet, calls,
    clusters::{ClusterForm, StepCluster},
    decisions::DecisionTable,
    occurrences,
    wrapper::WrapperCall,
};
use crate::{learn::distinct, library::Recurrence};

pub(super) struct Rules {
    /// The list of each kind of actor in turn, most urgent first.
    pub drafts: Vec<StepDraft>,
    /// The clusters that got no rule, because no guard explains when they were done.
    pub unexplained: Vec<usize>,
}

/// Learns the rules for the clusters whose form is [`ClusterForm::Rule`].
pub(super) fn learn(training: &TrainingSet<'_>, clusters: &[StepCluster]) -> Rules {
    let ruled: Vec<usize> = (0..clusters.len())
        .filter(|cluster| clusters[*cluster].form == ClusterForm::Rule)
        .collect();
    if training.is_wrapper {
        let drafts = ruled.iter().map(|cluster| plain(training, &clusters[*cluster])).collect();
        return Rules { drafts, unexplained: Vec::new() };
    }
    // A team pursues its subgoals side by side, so each of those is a list of its own.
    let performers = ruled.iter().flat_map(|cluster| {
        clusters[*cluster]
            .occurrences
            .iter()
            .map(move |it| training.occurrences[*it].kind.as_ref().ok_or(*cluster))
    });
    let performers = distinct(performers);
    let lists = training.map(performers.len(), |index| {
        let performer = performers[index];
        let own: Vec<usize> = ruled
            .iter()
            .copied()
            .filter(|cluster| performer.err().is_none_or(|only| only == *cluster))
            .collect();
        let table = DecisionTable::of(training, clusters, performer.ok(), &own);
        steps::written(training, clusters, &table, &search::best_list(training, &table))
    });
    let is_explained = |cluster: &usize| lists.iter().flatten().any(|(own, _)| own == cluster);
    let unexplained = ruled.iter().copied().filter(|cluster| !is_explained(cluster)).collect();
    let drafts = lists.into_iter().flatten().map(|(_, draft)| draft).collect();
    Rules { drafts, unexplained }
}

/// The unguarded rule of a wrapper goal, whose caller decides when it runs.
fn plain(training: &TrainingSet<'_>, cluster: &StepCluster) -> StepDraft {
    let mut draft = calls::draft(
        training,
        training.step_id(cluster, "rule"),
        &cluster.occurrences,
        &cluster.args,
    );
    if let Some(wrapper) = WrapperCall::of(training, &cluster.occurrences, false) {
        wrapper.apply(training, &mut draft.step);
    }
    draft.step.recurrence = Recurrence::Rule;
    draft.step.unless = occurrences::member_condition(training.corpus, training.cases[0]);
    draft
}
