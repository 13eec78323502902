//! Records a character's side of a scene as the entries of a trace.

use super::{
    CharacterId, Stage,
    action::{ResolvedAction, Target, action_of},
    mind::Inbox,
};
use crate::{
    game::Call,
    trace::{ActionId, Entry, ShownAction, Status},
};

#[derive(Clone, Debug)]
pub(super) struct Recording {
    who: CharacterId,
    entries: Vec<Entry>,
    /// The action that was given at this tick.
    given: Option<ShownAction>,
    actions: u32,
}

impl Stage {
    /// From now on, records what a character knows and does.
    pub fn record(&mut self, who: CharacterId) {
        if self.person(who).mind.copy.is_none() {
            self.person_mut(who).mind.copy =
                Some(Inbox { changed: true, ..Inbox::default() }.into());
            self.recordings.push(Recording { who, entries: Vec::new(), given: None, actions: 0 });
        }
    }

    /// What was recorded since the last call. A moment is recorded by the step that follows it.
    pub fn take_entries(&mut self, who: CharacterId) -> Vec<Entry> {
        let recording = self.recordings.iter_mut().find(|recording| recording.who == who);
        recording.map(|recording| std::mem::take(&mut recording.entries)).unwrap_or_default()
    }

    pub(super) fn note_action(
        &mut self,
        who: CharacterId,
        action: &ResolvedAction,
        call: &Call,
        goals: &[Call],
    ) {
        if let Some(at) = self.recordings.iter().position(|recording| recording.who == who) {
            let mut call = call.clone();
            // The game says that these take a position, so that is what a trace holds for a thing.
            if let (
                ResolvedAction::Walk(Target::Thing(thing))
                | ResolvedAction::Turn(Target::Thing(thing)),
                [target],
            ) = (action, &mut call.args[..])
            {
                let believed =
                    self.person(who).mind.knows(*thing).and_then(|known| known.entity.position);
                *target = believed.or(self.body(who).entity.position).into();
            }
            let mut shown = ShownAction::new(
                ActionId(self.recordings[at].actions),
                action_of(self.id(who), &call),
            );
            for goal in goals {
                shown.annotate(goal.clone(), Status::Authored);
            }
            self.recordings[at].given = Some(shown);
        }
    }

    /// Adds an entry to each recording whose character acted or has news.
    pub(super) fn note_moment(&mut self) {
        for at in 0..self.recordings.len() {
            let (who, given) = (self.recordings[at].who, self.recordings[at].given.take());
            let given = given.filter(|_| self.person(who).order.is_some());
            let inbox = self
                .person_mut(who)
                .mind
                .copy
                .as_deref_mut()
                .map(std::mem::take)
                .unwrap_or_default();
            if given.is_some() || inbox.news().any() {
                let tick = self.tick_with(who, &inbox);
                let recording = &mut self.recordings[at];
                recording.actions += u32::from(given.is_some());
                recording.entries.push(Entry {
                    tick,
                    actions: given.into_iter().collect(),
                    ..Entry::default()
                });
            }
        }
    }
}
