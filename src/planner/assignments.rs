//! Who is doing what, and for whom. An actor has one owner at a time, and one more for each
//! channel.

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::{Decision, compiled::CompiledLibrary, ownership::OwnershipTable};
use crate::game::{ActionType, Call, Doing, Ended, Entity, Name, State, Value, json};

/// One level of the path from an agent down to a job.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Link")]
pub(super) struct JobLink {
    pub ticket: u64,
    /// The step's index in its behavior: lower is more urgent.
    pub step: usize,
    pub interrupt: bool,
    /// The job is one actor's, and keeps that actor between actions.
    pub solo: bool,
    /// The job would not be started now, so any other step may have the actor.
    pub yielded: bool,
    /// The number of its action's channel, or 0.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub channel: usize,
    /// Its action is a key or steering, which any more urgent step may end, and which does not
    /// outlive its job.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub continuous: bool,
}

/// The owner of an actor that was taken from the planner. No step is urgent enough to take it back.
const OUTSIDE: JobLink = JobLink {
    ticket: u64::MAX,
    step: 0,
    interrupt: true,
    solo: true,
    yielded: false,
    channel: 0,
    continuous: false,
};

/// Which job owns each actor, what the actor is to do, and what the game was told.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Crew")]
pub(super) struct ActorAssignments {
    #[serde(rename = "duties")]
    ownerships: OwnershipTable,
    /// What each actor is to be doing. An action can outlive the job that began it, as hauling
    /// outlives a goal of ten loads.
    wanted: TeamActions,
    /// What the game was last told. A decision is the difference, so an action that two goals want
    /// is issued once.
    told: Vec<(Name, Call)>,
    /// The same for each channel, from number 1. There, only an action owns an actor.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    channels: Vec<ActorAssignments>,
}

/// What each busy actor is to be doing. Snapshots share the list, which is copied only when it
/// changes.
pub(super) type TeamActions = Arc<Vec<Doing>>;

fn leave(team: &mut TeamActions, actor: &Name) {
    if team.iter().any(|doing| doing.actor == *actor) {
        Arc::make_mut(team).retain(|doing| doing.actor != *actor);
    }
}

impl ActorAssignments {
    /// The part that is about one channel.
    pub fn on(&self, channel: usize) -> &Self {
        channel.checked_sub(1).and_then(|index| self.channels.get(index)).unwrap_or(self)
    }

    /// What is wanted of whom, on all channels.
    pub fn all_wanted(&self) -> impl Iterator<Item = &Doing> {
        self.wanted
            .iter()
            .chain(self.channels.iter().flat_map(|assignments| assignments.wanted.iter()))
    }

    pub fn team(&self) -> &TeamActions {
        &self.wanted
    }

    pub fn doing(&self, actor: &Name) -> Option<&Doing> {
        self.wanted.iter().find(|doing| doing.actor == *actor)
    }

    pub fn is_under_way(&self, actor: &Name, action: &Name, args: &[Value]) -> bool {
        self.told
            .iter()
            .any(|(told, call)| told == actor && call.name == *action && call.args == args)
    }

    /// All who have an owner or an action, some of them twice.
    pub fn members(&self) -> impl Iterator<Item = &Name> {
        self.ownerships
            .iter()
            .map(|ownership| &ownership.actor)
            .chain(self.all_wanted().map(|doing| &doing.actor))
    }

    pub fn hash_ownerships(&self, hasher: &mut impl Hasher) {
        self.ownerships.hash(hasher);
        for assignments in &self.channels {
            assignments.ownerships.hash(hasher);
        }
    }

    /// The path from an agent down to the job that owns this actor. Empty if it has no owner.
    pub fn chain(&self, actor: &Name) -> &[JobLink] {
        self.ownerships.of(actor).map_or(&[], |ownership| &ownership.chain)
    }

    pub fn holds(&self, actor: &Name, ticket: u64) -> bool {
        self.chain(actor).iter().any(|link| link.ticket == ticket)
            || self.channels.iter().any(|assignments| {
                assignments.chain(actor).last().is_some_and(|link| link.ticket == ticket)
            })
    }

    /// Whether the actor's action worked, if it has ended.
    pub fn result(&self, actor: &Name) -> Option<bool> {
        self.ownerships.of(actor)?.ended
    }

    /// Whether the job at the end of `path` may take this actor.
    pub fn is_available(&self, actor: &Name, path: &[JobLink]) -> bool {
        let chain = match path.last().and_then(|link| link.channel.checked_sub(1)) {
            Some(index) if !self.is_reserved(actor) => {
                self.channels.get(index).map_or(&[][..], |it| it.chain(actor))
            }
            _ => self.chain(actor),
        };
        let shared = chain
            .iter()
            .zip(path)
            .take_while(|(theirs, mine)| theirs.ticket == mine.ticket)
            .count();
        let (theirs, mine) = (&chain[shared..], &path[shared..]);
        let (Some(their_step), Some(my_step)) = (theirs.first(), mine.first()) else { return true };
        let interrupts = |links: &[JobLink]| links.iter().any(|link| link.interrupt);
        // A goal that is being begun for this actor has won it already.
        if mine[..mine.len() - 1].iter().any(|link| link.solo) {
            return true;
        }
        if shared > 0 && my_step.step == their_step.step {
            return false;
        }
        if theirs.iter().any(|link| link.yielded) {
            return true;
        }
        // Within one behavior urgency decides. Between parallel branches, an interrupt beats what
        // is not one.
        let parallel = !their_step.solo || !my_step.solo;
        let is_more_urgent = my_step.step < their_step.step;
        (is_more_urgent && their_step.continuous)
            || (interrupts(mine) && (is_more_urgent || (parallel && !interrupts(theirs))))
    }

    /// Gives the actor to the job at the end of `chain`, with an action or to stand by.
    pub fn assign(&mut self, actor: &Name, chain: Vec<JobLink>, doing: Option<Doing>) {
        let Some((JobLink { channel: channel @ 1.., .. }, above)) = chain.split_last() else {
            return self.assign_here(actor, chain, doing);
        };
        // A goal of one actor's keeps that actor, whichever channel it acts on.
        if above.iter().rfind(|link| link.solo).is_some_and(|link| !self.holds(actor, link.ticket))
        {
            self.assign_here(actor, above.to_vec(), None);
        }
        let index = channel - 1;
        self.channels.resize_with(self.channels.len().max(index + 1), Self::default);
        self.channels[index].assign_here(actor, chain, doing);
    }

    /// Gives an action that is under way other arguments.
    pub fn revise(&mut self, actor: &Name, channel: usize, action: &Call) {
        let assignments = match channel.checked_sub(1).filter(|index| *index < self.channels.len())
        {
            Some(index) => &mut self.channels[index],
            None => self,
        };
        let (wanted, Some(ownership)) =
            (Arc::make_mut(&mut assignments.wanted), assignments.ownerships.of_mut(actor))
        else {
            return;
        };
        if wanted.get(ownership.action_index).is_none_or(|doing| doing.actor != *actor) {
            ownership.action_index =
                wanted.iter().position(|doing| doing.actor == *actor).unwrap_or(usize::MAX);
        }
        if let Some(doing) = wanted.get_mut(ownership.action_index) {
            doing.action.args.clone_from(&action.args);
        }
    }

    /// Ends an actor's keys, and its actions that Playact carries out with keys.
    pub fn let_go_of_keys(&mut self, actor: &Name, library: &CompiledLibrary) {
        let uses_keys = |it: &Doing| {
            library.action(&it.action.name).is_some_and(|it| it.is_key() || it.skill.is_some())
        };
        if self.doing(actor).is_some_and(uses_keys) {
            self.note_external(actor, None);
        }
        for assignments in &mut self.channels {
            assignments.let_go_of_keys(actor, library);
        }
    }

    fn assign_here(&mut self, actor: &Name, chain: Vec<JobLink>, doing: Option<Doing>) {
        self.ownerships.give(actor, chain, None);
        leave(&mut self.wanted, actor);
        Arc::make_mut(&mut self.wanted).extend(doing);
    }

    /// Takes an actor from whichever job has it, as an interrupt would, and leaves its action
    /// alone.
    pub fn reserve(&mut self, actor: &Name) {
        self.release(actor);
        self.ownerships.give(actor, vec![OUTSIDE], None);
    }

    /// Leaves an actor with no owner, and its action alone.
    pub fn release(&mut self, actor: &Name) {
        for assignments in &mut self.channels {
            assignments.release(actor);
        }
        self.ownerships.take(actor);
    }

    pub fn reserved(&self) -> impl Iterator<Item = &Name> {
        self.ownerships
            .iter()
            .filter(|ownership| ownership.chain == [OUTSIDE])
            .map(|ownership| &ownership.actor)
    }

    pub fn is_reserved(&self, actor: &Name) -> bool {
        self.chain(actor) == [OUTSIDE]
    }

    /// Notes an action that the author or a recording gave, which the game need not be told.
    pub fn note_external(&mut self, actor: &Name, doing: Option<Doing>) {
        leave(&mut self.wanted, actor);
        self.told.retain(|(told, _)| told != actor);
        self.told.extend(doing.iter().map(|doing| (actor.clone(), doing.action.clone())));
        Arc::make_mut(&mut self.wanted).extend(doing);
    }

    /// Updates the links of a job whose step has another index or urgency in a new library.
    pub fn relink(&mut self, moved: JobLink) {
        for assignments in &mut self.channels {
            assignments.relink(moved);
        }
        for link in self.ownerships.links_mut().filter(|link| link.ticket == moved.ticket) {
            *link = moved;
        }
    }

    pub fn set_yielded(&mut self, actor: &Name, ticket: u64, yielded: bool) {
        for assignments in &mut self.channels {
            assignments.set_yielded(actor, ticket, yielded);
        }
        let links =
            self.ownerships.of_mut(actor).into_iter().flat_map(|ownership| &mut ownership.chain);
        for link in links.filter(|link| link.ticket == ticket) {
            link.yielded = yielded;
        }
    }

    /// Hands the actors of a job back to the jobs above it. Their actions go on unless `cancel` is
    /// set.
    pub fn dismiss(&mut self, ticket: u64, cancel: bool) {
        for assignments in &mut self.channels {
            assignments.dismiss(ticket, cancel);
        }
        self.ownerships.retain(|ownership| {
            let Some(level) = ownership.chain.iter().position(|link| link.ticket == ticket) else {
                return true;
            };
            let last = ownership.chain[ownership.chain.len() - 1];
            ownership.chain.truncate(level);
            ownership.ended = None;
            if cancel || last.continuous {
                leave(&mut self.wanted, &ownership.actor);
            }
            last.channel == 0 && ownership.chain.iter().any(|link| link.solo)
        });
    }

    /// Takes from an agent those who are not among its actors, and cancels their actions.
    pub fn keep_to(&mut self, agent: u64, actors: &[&Entity]) {
        for assignments in &mut self.channels {
            assignments.keep_to(agent, actors);
        }
        self.ownerships.retain(|ownership| {
            let stays = ownership.chain.first().is_none_or(|link| link.ticket != agent)
                || actors.iter().any(|actor| actor.id == ownership.actor);
            if !stays {
                leave(&mut self.wanted, &ownership.actor);
            }
            stays
        });
    }

    /// Notes that an action ended, and returns it.
    pub fn end(&mut self, ended: &Ended) -> Option<Call> {
        let aside =
            self.channels.iter_mut().filter_map(|assignments| assignments.end(ended)).last();
        let is_over = |(actor, call): &(Name, Call)| {
            *actor == ended.actor && ended.only.as_ref().is_none_or(|only| *only == call.name)
        };
        let Some(index) = self.told.iter().position(is_over) else { return aside };
        let (_, action) = self.told.remove(index);
        leave(&mut self.wanted, &ended.actor);
        if let Some(ownership) = self.ownerships.of_mut(&ended.actor) {
            ownership.ended = Some(ended.ok);
        }
        Some(action)
    }

    pub fn drop_absent(&mut self, state: &State) {
        for assignments in &mut self.channels {
            assignments.drop_absent(state);
        }
        self.ownerships.retain(|ownership| state.entity(&ownership.actor).is_some());
        let is_present = |doing: &Doing| state.entity(&doing.actor).is_some();
        if !self.wanted.iter().all(is_present) {
            Arc::make_mut(&mut self.wanted).retain(is_present);
        }
        self.told.retain(|(actor, _)| state.entity(actor).is_some());
    }

    /// Tells the game what changed.
    pub fn decide(&mut self, library: &CompiledLibrary) -> Decision {
        let mut actions = Vec::new();
        // `told` is kept in the order of `wanted`, so that an actor is mostly found at once.
        for (index, Doing { actor, action, .. }) in self.wanted.iter().enumerate() {
            let found = self.told[index..].iter().position(|(told, _)| told == actor);
            match found {
                Some(0) => {}
                Some(ahead) => self.told[index..=index + ahead].rotate_right(1),
                None => self.told.insert(index, (actor.clone(), action.clone())),
            }
            if found.is_none() || self.told[index].1 != *action {
                let told = &mut self.told[index].1;
                // A key that only has new arguments is not issued again here. The motor reads them
                // from `wanted`.
                let goes_on = found.is_some() && told.name == action.name && library.has_controls;
                if !(goes_on && library.action(&action.name).is_some_and(ActionType::is_continuous))
                {
                    actions.push(library.action_for(actor, action));
                }
                told.name.clone_from(&action.name);
                told.args.clone_from(&action.args);
            }
        }
        let cancel = self.told.drain(self.wanted.len()..).map(|(actor, _)| actor).collect();
        // Which of an actor's actions is cancelled is for the motor to work out.
        actions.extend(
            self.channels.iter_mut().flat_map(|assignments| assignments.decide(library).actions),
        );
        Decision { actions, cancel, ..Decision::default() }
    }
}

/// The assignment of a single actor, kept with that actor between its updates.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename = "Post")]
pub(super) struct SoloAssignment {
    chain: Vec<JobLink>,
    pub ended: Option<bool>,
    pub action: Option<Call>,
    /// The motor has passed the action on.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub told: bool,
    /// The same for each channel, from number 1.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub channels: Vec<SoloAssignment>,
}

impl SoloAssignment {
    /// As [`ActorAssignments::dismiss`], cancelling.
    pub fn withdraw(&mut self, ticket: u64) {
        for assignment in &mut self.channels {
            assignment.withdraw(ticket);
        }
        if let Some(level) = self.chain.iter().position(|link| link.ticket == ticket) {
            self.chain.truncate(level);
            (self.ended, self.action) = (None, None);
        }
        if !self.chain.iter().any(|link| link.solo) {
            self.chain.clear();
        }
    }
}

impl ActorAssignments {
    /// Fills empty assignments with those of one actor.
    pub fn load_solo(
        &mut self,
        actor: &Name,
        SoloAssignment { chain, ended, action, told, channels }: SoloAssignment,
    ) {
        self.channels.resize_with(channels.len(), Self::default);
        for (assignments, assignment) in self.channels.iter_mut().zip(channels) {
            assignments.load_solo(actor, assignment);
        }
        self.told
            .extend(action.iter().filter(|_| told).map(|action| (actor.clone(), action.clone())));
        if !chain.is_empty() {
            self.ownerships.give(actor, chain, ended);
        }
        Arc::make_mut(&mut self.wanted).extend(action.map(|action| Doing {
            actor: actor.clone(),
            action,
            goals: Vec::new(),
        }));
    }

    /// Lets the conditions of the one actor that is loaded see what the others are doing.
    #[inline]
    pub fn add_teammates(&mut self, actor: &Name, team: &[Doing]) {
        for doing in team.iter().filter(|doing| doing.actor != *actor) {
            Arc::make_mut(&mut self.wanted).push(doing.clone());
        }
    }

    pub fn drop_teammates(&mut self, actor: &Name) {
        Arc::make_mut(&mut self.wanted).retain(|doing| doing.actor == *actor);
    }

    /// The reverse of [`Self::load_solo`].
    pub fn take_solo(&mut self) -> SoloAssignment {
        let (chain, ended) = self
            .ownerships
            .pop()
            .map(|ownership| (ownership.chain, ownership.ended))
            .unwrap_or_default();
        let action = Arc::make_mut(&mut self.wanted).pop().map(|doing| doing.action);
        let told = self.told.pop().is_some_and(|(_, told)| Some(told) == action);
        SoloAssignment {
            chain,
            ended,
            action,
            told,
            channels: self
                .channels
                .drain(..)
                .map(|mut assignments| assignments.take_solo())
                .collect(),
        }
    }
}
