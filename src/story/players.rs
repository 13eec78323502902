//! The characters that people play.

use fixedbitset::FixedBitSet;

use super::{ActId, Motives, Plotter, Story, pddl::ObjectId};
use crate::game::did_you_mean;

/// The players of a story at one time. Their steps need no reasons.
#[derive(Debug)]
pub struct Players {
    /// In the order in which they joined.
    objects: Vec<ObjectId>,
    motives: Option<Motives>,
}

impl Players {
    pub(super) fn new(objects: Vec<ObjectId>, motives: Option<&Motives>) -> Self {
        Self { motives: motives.map(|motives| motives.with_players(&objects)), objects }
    }

    /// Other players of the same story.
    #[must_use]
    pub fn replaced(&self, objects: Vec<ObjectId>) -> Self {
        Self::new(objects, self.motives.as_ref())
    }

    pub fn motives(&self) -> Option<&Motives> {
        self.motives.as_ref()
    }

    pub fn objects(&self) -> &[ObjectId] {
        &self.objects
    }

    /// The position, in the order of joining, of the player whose act this is.
    pub fn rank(&self, story: &Story, act: ActId) -> Option<usize> {
        let actor = story.task.act(act).actor().filter(|_| story.is_ordinary(act))?;
        self.objects.iter().position(|player| *player == actor)
    }

    pub fn own(&self, story: &Story, act: ActId) -> bool {
        self.rank(story, act).is_some()
    }

    pub fn plotter<'a>(&'a self, story: &'a Story, banned: &'a FixedBitSet) -> Plotter<'a> {
        Plotter { task: &story.task, solver: &story.solver, motives: self.motives.as_ref(), banned }
    }
}

impl Story {
    /// The object of this name, if it has any action that a player could take.
    pub fn playable(&self, name: &str) -> Result<ObjectId, String> {
        let (pddl, name) = (&self.task.pddl, name.trim().to_lowercase());
        let object = pddl.object(&name).ok_or_else(|| {
            let known = pddl.objects.iter().filter(|it| it.expression.is_none());
            let advice = did_you_mean(&name, known.map(|it| it.name.as_str()));
            format!("there is no object {name}; {advice}")
        })?;
        let acts = |act: ActId| self.is_ordinary(act) && self.task.act(act).actor() == Some(object);
        match self.player == Some(object) || self.task.act_ids().any(acts) {
            true => Ok(object),
            false => Err(format!("{name} cannot be played, since there is no action that it does")),
        }
    }
}
