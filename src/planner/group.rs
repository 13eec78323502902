//! Rules whose actors gather, and start together.

use serde::{Deserialize, Serialize};

use super::{
    Planner,
    act::{Candidates, Offer, Offers, Turn},
    adapt::Hindrance,
    tree::{Attempt, Node, StepRun},
    world::World,
};
use crate::game::{Entity, Name};

/// Who has been given each of a behavior's group rules, by the rule's place. Anyone else is a newcomer to it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub(super) struct Members(Vec<(usize, Name)>);

impl Members {
    pub fn has(&self, place: usize, actor: Option<&Entity>) -> bool {
        actor.is_some_and(|actor| {
            self.0.iter().any(|(rule, member)| *rule == place && *member == actor.id)
        })
    }

    /// Leaves only the offers to members, and returns the others.
    pub fn split_off_newcomers<'a>(&self, place: usize, offers: &mut Offers<'a>) -> Vec<Offer<'a>> {
        let (members, newcomers): (Vec<_>, _) =
            offers.drain(..).partition(|(actor, _)| self.has(place, *actor));
        offers.extend(members);
        newcomers
    }

    /// Adds those who have a job of this rule.
    pub fn admit(&mut self, place: usize, run: &StepRun) {
        for actor in run.jobs.iter().filter_map(|job| job.actor.clone()) {
            let member = (place, actor);
            if !self.0.contains(&member) {
                self.0.push(member);
            }
        }
    }

    /// Takes over the members of a rule that had another place in an earlier library.
    pub fn inherit(&mut self, place: usize, earlier: &Self, earlier_place: usize) {
        let own = earlier.0.iter().filter(|(rule, _)| *rule == earlier_place);
        self.0.extend(own.map(|(_, member)| (place, member.clone())));
    }
}

impl Planner {
    /// Whether some rule of the library starts in groups.
    pub fn has_groups(&self) -> bool {
        self.playbook
            .plays
            .iter()
            .flat_map(|play| &play.behavior.steps)
            .any(|step| step.group.is_some())
    }
}

impl<'a> World<'a> {
    pub fn forget_absent(&self, node: &Node, members: &mut Members) {
        members.0.retain(|(_, member)| self.own_context(node).with_id(member).is_some());
    }

    /// Starts a rule for all of these newcomers, or for none if too few of them can start it.
    // Inlined, its copy of the shared state would take stack at every level of a deep tree.
    #[inline(never)]
    pub fn launch_group(
        &mut self,
        node: &mut Node,
        turn: Turn<'a>,
        run: &mut StepRun,
        newcomers: Vec<Offer<'a>>,
        luck: u64,
    ) -> Result<(), Hindrance> {
        let size = turn.step.group.unwrap_or(1) as usize;
        if newcomers.len() < size {
            return Err(Hindrance::Hindered);
        }
        if self.loses_draw(turn.step) {
            return Err(Hindrance::Unwanted);
        }
        // Only starting shows whether the stock is enough for all, and whether a subgoal has work for each.
        let before = (self.shared.clone(), self.spent.clone(), node.params.clone(), self.launches);
        let mut jobs = Vec::new();
        for (order, (actor, offered)) in (0..).zip(newcomers) {
            let adapted = match self.adapt(node, turn, actor, luck.rotate_left(order)) {
                Ok(fresh) => fresh,
                Err(Hindrance::Hindered) => continue,
                // The start of the group's first members must not keep the rest behind.
                Err(_) => offered,
            };
            jobs.extend(self.launch(node, turn, actor, adapted));
        }
        if jobs.len() < size {
            (*self.shared, *self.spent, node.params, self.launches) = before;
            return Err(Hindrance::Hindered);
        }
        run.jobs.append(&mut jobs);
        Ok(())
    }

    /// How many newcomers could start a rule now.
    pub fn ready_newcomers(&mut self, node: &Node, attempt: &Attempt, turn: Turn<'a>) -> usize {
        let mut candidates = Candidates::new();
        self.find_candidates(node, turn, &attempt.steps[turn.place], &mut candidates);
        candidates.retain(|actor| {
            !attempt.members.has(turn.place, *actor) && self.adapt(node, turn, *actor, 0).is_ok()
        });
        candidates.len()
    }
}
