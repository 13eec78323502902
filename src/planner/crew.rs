//! Who is doing what, and for whom. An actor has one owner at a time, and one more for each channel.

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::{Decision, duties::Duties, playbook::Playbook};
use crate::game::{ActionType, Call, Doing, Ended, Entity, Name, State, Value, json};

/// One level of the way from an agent down to a job.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub(super) struct Link {
    pub ticket: u64,
    /// The step's place in its behavior: lower is more urgent.
    pub step: usize,
    pub interrupt: bool,
    /// The job is one actor's, and keeps that actor between actions.
    pub solo: bool,
    /// Its reason has lapsed, and any other step may have the actor.
    pub yielded: bool,
    /// The number of its action's channel, or 0.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub channel: usize,
    /// Its action is a key or steering, which any more urgent step may end, and which does not outlive its job.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub continuous: bool,
}

/// The owner of an actor that was taken from the planner. No step is urgent enough to take it back.
const OUTSIDE: Link = Link {
    ticket: u64::MAX,
    step: 0,
    interrupt: true,
    solo: true,
    yielded: false,
    channel: 0,
    continuous: false,
};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub(super) struct Crew {
    duties: Duties,
    /// What each actor is to be doing. An action can outlive its duty, as hauling outlives a goal of ten loads.
    wanted: Team,
    /// What the game was last told. A decision is the difference, so an action that two goals want is issued once.
    told: Vec<(Name, Call)>,
    /// The same for each channel, from number 1. There, only an action has a duty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    channels: Vec<Crew>,
}

/// A watched planner keeps the team as each step saw it, and copies it only when it changes.
pub(super) type Team = Arc<Vec<Doing>>;

fn leave(team: &mut Team, actor: &Name) {
    if team.iter().any(|doing| doing.actor == *actor) {
        Arc::make_mut(team).retain(|doing| doing.actor != *actor);
    }
}

impl Crew {
    /// The part that is about one channel.
    pub fn on(&self, channel: usize) -> &Self {
        channel.checked_sub(1).and_then(|place| self.channels.get(place)).unwrap_or(self)
    }

    /// What is wanted of whom, on all channels.
    pub fn all_wanted(&self) -> impl Iterator<Item = &Doing> {
        self.wanted.iter().chain(self.channels.iter().flat_map(|crew| crew.wanted.iter()))
    }

    pub fn team(&self) -> &Team {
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

    /// All who have a duty or an action, some of them twice.
    pub fn members(&self) -> impl Iterator<Item = &Name> {
        self.duties
            .iter()
            .map(|duty| &duty.actor)
            .chain(self.all_wanted().map(|doing| &doing.actor))
    }

    pub fn hash_duties(&self, hasher: &mut impl Hasher) {
        self.duties.hash(hasher);
        for crew in &self.channels {
            crew.duties.hash(hasher);
        }
    }

    pub fn chain(&self, actor: &Name) -> &[Link] {
        self.duties.of(actor).map_or(&[], |duty| &duty.chain)
    }

    pub fn holds(&self, actor: &Name, ticket: u64) -> bool {
        self.chain(actor).iter().any(|link| link.ticket == ticket)
            || self
                .channels
                .iter()
                .any(|crew| crew.chain(actor).last().is_some_and(|link| link.ticket == ticket))
    }

    pub fn result(&self, actor: &Name) -> Option<bool> {
        self.duties.of(actor)?.ended
    }

    /// Whether the job at the end of `path` may take this actor.
    pub fn is_available(&self, actor: &Name, path: &[Link]) -> bool {
        let chain = match path.last().and_then(|link| link.channel.checked_sub(1)) {
            Some(place) if !self.is_reserved(actor) => {
                self.channels.get(place).map_or(&[][..], |it| it.chain(actor))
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
        let interrupts = |links: &[Link]| links.iter().any(|link| link.interrupt);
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
        // Within one behavior urgency decides. Between parallel branches, an interrupt beats what is not one.
        let parallel = !their_step.solo || !my_step.solo;
        let is_more_urgent = my_step.step < their_step.step;
        (is_more_urgent && their_step.continuous)
            || (interrupts(mine) && (is_more_urgent || (parallel && !interrupts(theirs))))
    }

    /// Gives the actor to the job at the end of `chain`, with an action or to stand by.
    pub fn assign(&mut self, actor: &Name, chain: Vec<Link>, doing: Option<Doing>) {
        let Some((Link { channel: channel @ 1.., .. }, above)) = chain.split_last() else {
            return self.assign_here(actor, chain, doing);
        };
        // A goal of one actor's keeps that actor, whichever channel it acts on.
        if above.iter().rfind(|link| link.solo).is_some_and(|link| !self.holds(actor, link.ticket))
        {
            self.assign_here(actor, above.to_vec(), None);
        }
        let place = channel - 1;
        self.channels.resize_with(self.channels.len().max(place + 1), Self::default);
        self.channels[place].assign_here(actor, chain, doing);
    }

    /// Gives an action that is under way other arguments.
    pub fn revise(&mut self, actor: &Name, channel: usize, action: &Call) {
        let crew = match channel.checked_sub(1).filter(|place| *place < self.channels.len()) {
            Some(place) => &mut self.channels[place],
            None => self,
        };
        let (wanted, Some(duty)) = (Arc::make_mut(&mut crew.wanted), crew.duties.of_mut(actor))
        else {
            return;
        };
        if wanted.get(duty.place).is_none_or(|doing| doing.actor != *actor) {
            duty.place =
                wanted.iter().position(|doing| doing.actor == *actor).unwrap_or(usize::MAX);
        }
        if let Some(doing) = wanted.get_mut(duty.place) {
            doing.action.args.clone_from(&action.args);
        }
    }

    /// Ends an actor's keys, and its actions that Playact carries out with keys.
    pub fn let_go_of_keys(&mut self, actor: &Name, playbook: &Playbook) {
        let uses_keys = |it: &Doing| {
            playbook.action(&it.action.name).is_some_and(|it| it.is_key() || it.skill.is_some())
        };
        if self.doing(actor).is_some_and(uses_keys) {
            self.witness(actor, None);
        }
        for crew in &mut self.channels {
            crew.let_go_of_keys(actor, playbook);
        }
    }

    fn assign_here(&mut self, actor: &Name, chain: Vec<Link>, doing: Option<Doing>) {
        self.duties.give(actor, chain, None);
        leave(&mut self.wanted, actor);
        Arc::make_mut(&mut self.wanted).extend(doing);
    }

    /// Takes an actor from whichever job has it, as an interrupt would, and leaves its action alone.
    pub fn reserve(&mut self, actor: &Name) {
        self.release(actor);
        self.duties.give(actor, vec![OUTSIDE], None);
    }

    /// Leaves an actor with no owner, and its action alone.
    pub fn release(&mut self, actor: &Name) {
        for crew in &mut self.channels {
            crew.release(actor);
        }
        self.duties.take(actor);
    }

    pub fn reserved(&self) -> impl Iterator<Item = &Name> {
        self.duties.iter().filter(|duty| duty.chain == [OUTSIDE]).map(|duty| &duty.actor)
    }

    pub fn is_reserved(&self, actor: &Name) -> bool {
        self.chain(actor) == [OUTSIDE]
    }

    /// Notes what an actor is doing on another's word, which the game need not be told.
    pub fn witness(&mut self, actor: &Name, doing: Option<Doing>) {
        leave(&mut self.wanted, actor);
        self.told.retain(|(told, _)| told != actor);
        self.told.extend(doing.iter().map(|doing| (actor.clone(), doing.action.clone())));
        Arc::make_mut(&mut self.wanted).extend(doing);
    }

    /// Follows a job whose step has another place or urgency now.
    pub fn relink(&mut self, moved: Link) {
        for crew in &mut self.channels {
            crew.relink(moved);
        }
        for link in self.duties.links_mut().filter(|link| link.ticket == moved.ticket) {
            *link = moved;
        }
    }

    pub fn set_yielded(&mut self, actor: &Name, ticket: u64, yielded: bool) {
        for crew in &mut self.channels {
            crew.set_yielded(actor, ticket, yielded);
        }
        let links = self.duties.of_mut(actor).into_iter().flat_map(|duty| &mut duty.chain);
        for link in links.filter(|link| link.ticket == ticket) {
            link.yielded = yielded;
        }
    }

    /// Hands the actors of a job back to the jobs above it. Their actions go on unless `cancel` is set.
    pub fn dismiss(&mut self, ticket: u64, cancel: bool) {
        for crew in &mut self.channels {
            crew.dismiss(ticket, cancel);
        }
        self.duties.retain(|duty| {
            let Some(level) = duty.chain.iter().position(|link| link.ticket == ticket) else {
                return true;
            };
            let last = duty.chain[duty.chain.len() - 1];
            duty.chain.truncate(level);
            duty.ended = None;
            if cancel || last.continuous {
                leave(&mut self.wanted, &duty.actor);
            }
            last.channel == 0 && duty.chain.iter().any(|link| link.solo)
        });
    }

    /// Takes from an agent those who are not among its actors, and cancels their actions.
    pub fn keep_to(&mut self, agent: u64, actors: &[&Entity]) {
        for crew in &mut self.channels {
            crew.keep_to(agent, actors);
        }
        self.duties.retain(|duty| {
            let stays = duty.chain.first().is_none_or(|link| link.ticket != agent)
                || actors.iter().any(|actor| actor.id == duty.actor);
            if !stays {
                leave(&mut self.wanted, &duty.actor);
            }
            stays
        });
    }

    /// Notes that an action ended, and returns it.
    pub fn end(&mut self, ended: &Ended) -> Option<Call> {
        let aside = self.channels.iter_mut().filter_map(|crew| crew.end(ended)).last();
        let is_over = |(actor, call): &(Name, Call)| {
            *actor == ended.actor && ended.only.as_ref().is_none_or(|only| *only == call.name)
        };
        let Some(place) = self.told.iter().position(is_over) else { return aside };
        let (_, action) = self.told.remove(place);
        leave(&mut self.wanted, &ended.actor);
        if let Some(duty) = self.duties.of_mut(&ended.actor) {
            duty.ended = Some(ended.ok);
        }
        Some(action)
    }

    pub fn drop_absent(&mut self, state: &State) {
        for crew in &mut self.channels {
            crew.drop_absent(state);
        }
        self.duties.retain(|duty| state.entity(&duty.actor).is_some());
        let is_present = |doing: &Doing| state.entity(&doing.actor).is_some();
        if !self.wanted.iter().all(is_present) {
            Arc::make_mut(&mut self.wanted).retain(is_present);
        }
        self.told.retain(|(actor, _)| state.entity(actor).is_some());
    }

    /// Tells the game what changed.
    pub fn decide(&mut self, playbook: &Playbook) -> Decision {
        let mut actions = Vec::new();
        // `told` is kept in the order of `wanted`, so that an actor is mostly found at once.
        for (place, Doing { actor, action, .. }) in self.wanted.iter().enumerate() {
            let found = self.told[place..].iter().position(|(told, _)| told == actor);
            match found {
                Some(0) => {}
                Some(ahead) => self.told[place..=place + ahead].rotate_right(1),
                None => self.told.insert(place, (actor.clone(), action.clone())),
            }
            if found.is_none() || self.told[place].1 != *action {
                let told = &mut self.told[place].1;
                // New arguments for a key are no news to the trees, and the motor reads them from the team.
                let goes_on = found.is_some() && told.name == action.name && playbook.has_controls;
                if !(goes_on
                    && playbook.action(&action.name).is_some_and(ActionType::is_continuous))
                {
                    actions.push(playbook.action_for(actor, action));
                }
                told.name.clone_from(&action.name);
                told.args.clone_from(&action.args);
            }
        }
        let cancel = self.told.drain(self.wanted.len()..).map(|(actor, _)| actor).collect();
        // Which of an actor's actions is cancelled is for the motor to work out.
        actions.extend(self.channels.iter_mut().flat_map(|crew| crew.decide(playbook).actions));
        Decision { actions, cancel, ..Decision::default() }
    }
}

/// All that a crew knows of its only actor, kept apart while the crew serves others.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub(super) struct Post {
    chain: Vec<Link>,
    pub ended: Option<bool>,
    pub action: Option<Call>,
    /// The motor has passed the action on.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub told: bool,
    /// The same for each channel, from number 1.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub channels: Vec<Post>,
}

impl Post {
    /// As [`Crew::dismiss`], cancelling.
    pub fn withdraw(&mut self, ticket: u64) {
        for post in &mut self.channels {
            post.withdraw(ticket);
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

impl Crew {
    /// Makes this actor the only one of an empty crew.
    pub fn seat(&mut self, actor: &Name, Post { chain, ended, action, told, channels }: Post) {
        self.channels.resize_with(channels.len(), Self::default);
        for (crew, post) in self.channels.iter_mut().zip(channels) {
            crew.seat(actor, post);
        }
        self.told
            .extend(action.iter().filter(|_| told).map(|action| (actor.clone(), action.clone())));
        if !chain.is_empty() {
            self.duties.give(actor, chain, ended);
        }
        Arc::make_mut(&mut self.wanted).extend(action.map(|action| Doing {
            actor: actor.clone(),
            action,
            goals: Vec::new(),
        }));
    }

    /// The reverse of [`Self::seat`].
    pub fn unseat(&mut self) -> Post {
        let (chain, ended) =
            self.duties.pop().map(|duty| (duty.chain, duty.ended)).unwrap_or_default();
        let action = Arc::make_mut(&mut self.wanted).pop().map(|doing| doing.action);
        let told = self.told.pop().is_some_and(|(_, told)| Some(told) == action);
        Post {
            chain,
            ended,
            action,
            told,
            channels: self.channels.drain(..).map(|mut crew| crew.unseat()).collect(),
        }
    }
}
