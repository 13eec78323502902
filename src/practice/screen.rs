//! Keeps practice to the author's word, and in character.

use super::tweak::{Tweak, Variant};
use crate::{
    game::workers::{DynWorkers, Workers},
    learn::{Agreement, Judge, ShownDecision},
    library::{Change, Edit, Id, script},
    pins::Pin,
};

/// A script may grow by so many lines, so that it stays as easy to read.
const MAX_NEW_LINES: usize = 5;
/// What any change costs, as a share of the range of scores, so that none is made for a trifle.
const LEAST_COST: f64 = 0.01;

pub(super) struct Screen<'a> {
    pub judge: &'a Judge<'a>,
    pub original: &'a Variant,
    /// Those that the original keeps.
    pins: Vec<&'a Pin>,
    agreement: Agreement,
    lines: usize,
    pub faithfulness: f64,
}

/// A tweak that may be tried.
pub(super) struct Entrant {
    pub tweak: Tweak,
    /// The share of the demonstrated decisions that it gets wrong, less those that it mends.
    pub misfit: f64,
}

impl<'a> Screen<'a> {
    pub fn new(
        judge: &'a Judge<'a>,
        original: &'a Variant,
        pins: &'a [Pin],
        faithfulness: f64,
    ) -> Self {
        Self {
            judge,
            original,
            pins: pins.iter().filter(|pin| keeps(original, pin)).collect(),
            agreement: judge.agreement(original.stored.edited_behaviors()),
            lines: script::lines(&original.stored).len(),
            faithfulness,
        }
    }

    /// The tweaks that change something and may be tried, those that fit best first.
    pub fn entrants(
        &self,
        base: &Variant,
        mut tweaks: Vec<Tweak>,
        workers: &DynWorkers<'_>,
    ) -> Vec<Entrant> {
        tweaks.retain(|tweak| self.may_touch(tweak));
        let before = self.agreement(base);
        let misfits = workers.map(tweaks.len(), |index| {
            let is_new = !workers.is_cancelled() && !tweaks[..index].contains(&tweaks[index]);
            let variant = is_new.then(|| base.edited(&base.edits_for([&tweaks[index]])))??;
            let is_changed = script::text(&variant.played) != script::text(&base.played);
            Some(misfit(&before, &is_changed.then(|| self.admitted(&variant))??))
        });
        let entrants = tweaks.into_iter().zip(misfits);
        let mut entrants: Vec<Entrant> = entrants
            .filter_map(|(tweak, misfit)| Some(Entrant { tweak, misfit: misfit? }))
            .collect();
        entrants.sort_by(|a, b| a.misfit.total_cmp(&b.misfit));
        entrants
    }

    pub fn agreement(&self, variant: &Variant) -> Agreement {
        self.judge.agreement(variant.stored.edited_behaviors())
    }

    /// How a variant fits the demonstrations, unless it breaks a pin or an edit of the author's,
    /// is too long, or contradicts a decision where the author allows none.
    pub fn admitted(&self, variant: &Variant) -> Option<Agreement> {
        let (old, new) = (&self.original.stored, &variant.stored);
        let is_sound = self.own_edits().all(|edit| new.edits.changes.contains(edit))
            && new.revision().unapplied.len() <= old.revision().unapplied.len()
            && script::lines(new).len() <= self.lines + MAX_NEW_LINES
            && self.pins.iter().all(|pin| keeps(variant, pin));
        let agreement = is_sound.then(|| self.agreement(variant))?;
        (self.faithfulness < 1.0 || contradicted(&self.agreement, &agreement).is_empty())
            .then_some(agreement)
    }

    /// What a change must gain, as a share of the range of scores.
    pub fn cost(&self, misfit: f64) -> f64 {
        // At full faithfulness nothing that contradicts has been admitted.
        let price = if self.faithfulness < 1.0 {
            self.faithfulness / (1.0 - self.faithfulness)
        } else {
            0.0
        };
        LEAST_COST + price * misfit.max(0.0)
    }

    fn own_edits(&self) -> impl Iterator<Item = &Edit> {
        self.original.stored.edits.changes.iter().filter(|edit| !edit.practised)
    }

    /// A step that the author wrote, edited or corrected stays as it is, and where it is.
    fn may_touch(&self, tweak: &Tweak) -> bool {
        let is_authors = |behavior: Id, step: Option<Id>| {
            let is_about = |edit: &Edit| {
                let is_written = matches!(edit.change, Change::Write { .. });
                edit.behavior == Some(behavior)
                    && (step.is_none() || edit.step == step || is_written)
            };
            let steps = self.original.behavior(behavior).into_iter().flat_map(|it| &it.steps);
            let mut steps = steps.filter(|it| step.is_none_or(|id| id == it.id));
            self.own_edits().any(is_about) || steps.any(|it| !it.corrections.is_empty())
        };
        tweak.places().into_iter().all(|(behavior, step)| !is_authors(behavior, step))
    }
}

fn keeps(variant: &Variant, pin: &Pin) -> bool {
    matches!(pin.check(&variant.played), Ok(None))
}

/// As [`Entrant::misfit`].
pub(super) fn misfit(before: &Agreement, after: &Agreement) -> f64 {
    (after.missed.len() as f64 - before.missed.len() as f64) / before.decisions.max(1) as f64
}

/// The demonstrated decisions that were made before, and are not made after.
pub(super) fn contradicted(before: &Agreement, after: &Agreement) -> Vec<ShownDecision> {
    after.missed.iter().filter(|it| !before.missed.contains(it)).cloned().collect()
}
