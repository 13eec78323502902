//! Which parts of a library a rehearsal never reached, and which fail most.

use std::collections::BTreeMap;

use crate::{
    library::{Behavior, Id, Library, script},
    planner::RunCounts,
};

/// The behaviors and steps that never ran in a rehearsal, and those that failed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Coverage {
    /// The behaviors that never ran, and the steps that never ran of those that did.
    pub never_ran: Vec<CoverageEntry>,
    /// The behaviors and steps that failed, most failures first.
    pub failing: Vec<CoverageEntry>,
}

/// A behavior or a step, with how often it ran and failed.
#[derive(Clone, Debug, PartialEq)]
pub struct CoverageEntry {
    pub behavior: Id,
    pub step: Option<Id>,
    /// As `HaveUnits(kind, count), way 2`, or `Train(kind) in HaveUnits`.
    pub label: String,
    pub tally: RunCounts,
}

impl Coverage {
    /// `tallies` are by the ids of behaviors and steps.
    pub fn of(library: &Library, tallies: &BTreeMap<Id, RunCounts>) -> Self {
        let (behaviors, mut findings) = (library.edited_behaviors(), Vec::new());
        let tally = |id: Id| tallies.get(&id).copied().unwrap_or_default();
        for (index, behavior) in behaviors.iter().enumerate() {
            let rivals = |behaviors: &[Behavior]| {
                behaviors.iter().filter(|other| other.goal == behavior.goal).count()
            };
            let way = if rivals(&behaviors) > 1 {
                format!(", way {}", rivals(&behaviors[..=index]))
            } else {
                String::new()
            };
            let label = script::heading(&library.game, behavior) + &way;
            findings.push(CoverageEntry {
                behavior: behavior.id,
                step: None,
                label,
                tally: tally(behavior.id),
            });
            findings.extend(behavior.steps.iter().filter(|_| tally(behavior.id).ran > 0).map(
                |step| CoverageEntry {
                    behavior: behavior.id,
                    step: Some(step.id),
                    label: format!("{} in {}{way}", script::call(step), behavior.goal),
                    tally: tally(step.id),
                },
            ));
        }
        let (never_ran, mut failing): (Vec<CoverageEntry>, _) =
            findings.into_iter().partition(|it| it.tally.ran == 0);
        failing.retain(|finding| finding.tally.failed > 0);
        failing.sort_by_key(|finding| std::cmp::Reverse(finding.tally.failed));
        Self { never_ran, failing }
    }
}
