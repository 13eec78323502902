//! Rules whose actors gather, and start together.

use serde::{Deserialize, Serialize};

use super::{
    Planner,
    act::{ActorCandidates, Offer, Offers, StepRef},
    adapt::Blocker,
    tree::{Attempt, GoalNode, StepRun},
    visitor::TreeVisitor,
};
use crate::game::{Entity, Name};

/// Who has been given each of a behavior's group rules, by the rule's index. Anyone else is a
/// newcomer to it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Members")]
pub(super) struct GroupMembers(Vec<(usize, Name)>);

impl GroupMembers {
    pub fn has(&self, index: usize, actor: Option<&Entity>) -> bool {
        actor.is_some_and(|actor| {
            self.0.iter().any(|(rule, member)| *rule == index && *member == actor.id)
        })
    }

    /// Leaves only the offers to members, and returns the others.
    pub fn split_off_newcomers<'a>(&self, index: usize, offers: &mut Offers<'a>) -> Vec<Offer<'a>> {
        let (members, newcomers): (Vec<_>, _) =
            offers.drain(..).partition(|(actor, _)| self.has(index, *actor));
        offers.extend(members);
        newcomers
    }

    /// Adds those who have a job of this rule.
    pub fn admit(&mut self, index: usize, run: &StepRun) {
        for actor in run.jobs.iter().filter_map(|job| job.actor.clone()) {
            let member = (index, actor);
            if !self.0.contains(&member) {
                self.0.push(member);
            }
        }
    }

    /// Takes over the members of a rule that had another index in an earlier library.
    pub fn inherit(&mut self, index: usize, earlier: &Self, earlier_index: usize) {
        let own = earlier.0.iter().filter(|(rule, _)| *rule == earlier_index);
        self.0.extend(own.map(|(_, member)| (index, member.clone())));
    }
}

impl Planner {
    /// Whether some rule of the library starts in groups.
    pub fn has_groups(&self) -> bool {
        self.library
            .behaviors
            .iter()
            .flat_map(|behavior| &behavior.source.steps)
            .any(|step| step.group.is_some())
    }
}

impl<'a> TreeVisitor<'a> {
    #[inline]
    pub fn forget_absent(&self, node: &GoalNode, members: &mut GroupMembers) {
        if !members.0.is_empty() {
            members.0.retain(|(_, member)| self.own_context(node).with_id(member).is_some());
        }
    }

    /// Starts a rule for all of these newcomers, or for none if too few of them can start it.
    // Inlined, its copy of the shared state would take stack at every level of a deep tree.
    #[inline(never)]
    pub fn launch_group(
        &mut self,
        node: &mut GoalNode,
        step_ref: StepRef<'a>,
        run: &mut StepRun,
        newcomers: Vec<Offer<'a>>,
        seed: u64,
    ) -> Result<(), Blocker> {
        let size = step_ref.step.group.unwrap_or(1) as usize;
        if newcomers.len() < size {
            return Err(Blocker::NotAllowed);
        }
        if self.is_skipped_by_chance(step_ref.step) {
            return Err(Blocker::GuardFails);
        }
        // Only starting shows whether the stock is enough for all, and whether a subgoal has work
        // for each.
        let before = (self.shared.clone(), self.spent.clone(), node.params.clone(), self.launches);
        let mut jobs = Vec::new();
        for (order, (actor, offered)) in (0..).zip(newcomers) {
            let adapted = match self.adapt(node, step_ref, actor, seed.rotate_left(order)) {
                Ok(fresh) => fresh,
                Err(Blocker::NotAllowed) => continue,
                // The start of the group's first members must not keep the rest behind.
                Err(_) => offered,
            };
            jobs.extend(self.launch(node, step_ref, actor, adapted));
        }
        if jobs.len() < size {
            (*self.shared, *self.spent, node.params, self.launches) = before;
            return Err(Blocker::NotAllowed);
        }
        run.jobs.append(&mut jobs);
        Ok(())
    }

    /// How many newcomers could start a rule now.
    pub fn ready_newcomers(
        &mut self,
        node: &GoalNode,
        attempt: &Attempt,
        step_ref: StepRef<'a>,
    ) -> usize {
        let mut candidates = ActorCandidates::new();
        self.find_candidates(node, step_ref, &attempt.steps[step_ref.index], &mut candidates);
        candidates.retain(|actor| {
            !attempt.members.has(step_ref.index, *actor)
                && self.adapt(node, step_ref, *actor, 0).is_ok()
        });
        candidates.len()
    }
}
