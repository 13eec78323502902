//! The author's changes to the controls. They are made in the library's own game, and each edit
//! keeps what was learned.

use std::collections::BTreeMap;

use super::{Change, Edit};
use crate::{
    game::{Error, Game, Name},
    library::{Library, Setting, Task, setting::SettingKey},
};

impl Library {
    /// Makes these the controls that play. If any does not fit, nothing changes.
    pub fn revise_controls(&mut self, wanted: &[Setting]) -> Result<(), Error> {
        let by_subject =
            |all: Vec<Setting>| BTreeMap::from_iter(all.into_iter().map(|it| (it.subject(), it)));
        let (mut present, before) =
            (by_subject(Setting::all(&self.game)), (self.game.clone(), self.edits.clone()));
        let mut changes = Vec::new();
        for setting in wanted {
            if present.remove(&setting.subject()).as_ref() != Some(setting) {
                changes.push((setting.subject(), Some(setting)));
            }
        }
        changes.extend(present.into_keys().map(|subject| (subject, None)));
        let made = changes
            .into_iter()
            .try_for_each(|(subject, wanted)| self.set_control(&subject, wanted));
        made.inspect_err(|_| (self.game, self.edits) = before)
    }

    fn set_control(&mut self, subject: &SettingKey, wanted: Option<&Setting>) -> Result<(), Error> {
        let earlier = self
            .edits
            .changes
            .iter()
            .position(|edit| edit.change.control().as_ref() == Some(subject));
        earlier.map(|index| self.revert(index));
        let learned = subject.read(&self.game);
        if learned.as_ref() != wanted {
            self.game = self.game_with(subject, wanted)?;
            let (learned, wanted) = (learned.map(Box::new), wanted.cloned().map(Box::new));
            self.edits.changes.push(Edit::of_library(Change::Control { learned, wanted }));
        }
        Ok(())
    }

    /// Applies the edits from an earlier library to newly learned controls. One that no longer fits
    /// is kept but not applied.
    pub(super) fn inherit_controls(&mut self) {
        for index in 0..self.edits.changes.len() {
            let change = &self.edits.changes[index].change;
            let (Some(subject), Change::Control { wanted, learned: was }) =
                (change.control(), change.clone())
            else {
                continue;
            };
            // A removal keeps the old setting if none was learned this time, since that identifies
            // what it removes.
            let learned =
                subject.read(&self.game).map(Box::new).or(was.filter(|_| wanted.is_none()));
            if let Ok(game) = self.game_with(&subject, wanted.as_deref()) {
                self.game = game;
            }
            self.edits.changes[index].change = Change::Control { learned, wanted };
        }
    }

    /// Puts back what was learned, unless the game has since lost what that is about.
    pub(super) fn revert_control(&mut self, change: &Change) {
        if let (Some(subject), Change::Control { learned, .. }) = (change.control(), change)
            && let Ok(game) = self.game_with(&subject, learned.as_deref())
        {
            self.game = game;
        }
    }

    /// Why an edit of the controls is not in force.
    pub(super) fn control_problem(&self, change: &Change) -> Option<String> {
        let (subject, Change::Control { wanted, .. }) = (change.control()?, change) else {
            return None;
        };
        let problem =
            || self.game_with(&subject, wanted.as_deref()).err().map(|error| error.to_string());
        (subject.read(&self.game).as_ref() != wanted.as_deref()).then(problem)?
    }

    /// The controls without the author's edits.
    pub(in crate::library) fn learned_controls(&self) -> Vec<Setting> {
        let mut game = self.game.clone();
        for edit in &self.edits.changes {
            if let (Some(subject), Change::Control { learned, .. }) =
                (edit.change.control(), &edit.change)
            {
                subject.write(&mut game, learned.as_deref());
            }
        }
        let mut settings = Setting::all(&game);
        settings.sort_by_key(Setting::subject);
        settings
    }

    fn game_with(&self, subject: &SettingKey, wanted: Option<&Setting>) -> Result<Game, Error> {
        let game = subject.checked(&self.game, wanted)?;
        let arity = |game: &Game, name: &Name| game.action(name).map(|action| action.params.len());
        let mut steps = self.behaviors.iter().flat_map(|behavior| &behavior.steps);
        match subject {
            SettingKey::Skill(name)
                if arity(&game, name) != arity(&self.game, name)
                    && steps.any(|step| step.task == Task::Action(name.clone())) =>
            {
                Err(Error::new(format!(
                    "learned steps use the skill {name}, so it must stay, with as many parameters"
                )))
            }
            _ => Ok(game),
        }
    }
}

impl Change {
    /// The part of the controls that it sets.
    pub fn control(&self) -> Option<SettingKey> {
        let Self::Control { learned, wanted } = self else { return None };
        Some(wanted.as_ref().or(learned.as_ref())?.subject())
    }
}
