//! The winners of the races, gathered into changes that the author can take one at a time.

use super::{
    race::Winner,
    screen::Screen,
    tweak::{Tweak, Variant},
};
use crate::{
    environment::Estimate,
    game::{Error, count},
    learn::ShownDecision,
    library::{Change, Edit, Id, Library, script},
};

/// One change that practice proposes.
#[derive(Clone, Debug)]
pub struct Finding {
    pub edits: Vec<Edit>,
    /// What it does to whole behaviors, in sentences.
    pub rearrangements: Vec<String>,
    pub steps: Vec<StepChange>,
    /// On fresh levels. `None` if practice was stopped before it could play them.
    pub gain: Option<Estimate>,
    /// The demonstrated decisions that the library makes without it, and not with it.
    pub contradicts: Vec<ShownDecision>,
}

/// A line of the script, before and after.
#[derive(Clone, Debug, PartialEq)]
pub struct StepChange {
    /// The behavior's heading. Where that is the line, other words for the behavior.
    pub heading: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// Edits that belong together, since they change the same steps.
#[derive(Clone, Debug, Default)]
pub(super) struct Draft {
    pub edits: Vec<Edit>,
    tweaks: Vec<Tweak>,
    pub promise: f64,
    /// As [`Winner::is_likely`], of any of its tweaks.
    pub is_likely: bool,
}

impl Finding {
    /// Makes the change, as edits that can be taken back and that learning again keeps.
    pub fn accept(&self, library: &mut Library) -> Result<(), Error> {
        library.make_practised(&self.edits).map_err(|problems| {
            let cause = problems.first().map(ToString::to_string).unwrap_or_default();
            Error::new(format!("the change no longer fits the library: {cause}"))
        })
    }

    /// Its gain and what it contradicts, in a sentence.
    pub fn summary(&self) -> String {
        let gain = self.gain.map_or("Not yet checked on fresh levels".into(), |gain| {
            format!("Gains {gain} ({}) on {}", gain.interval(), count(gain.count, "fresh level"))
        });
        format!(
            "{gain}, and contradicts {}.",
            count(self.contradicts.len(), "demonstrated decision")
        )
    }

    pub(super) fn of(edits: Vec<Edit>, before: &Variant, after: &Variant) -> Self {
        let is_about_order = |edit: &&Edit| matches!(edit.change, Change::Order { .. });
        let rearrangements =
            edits.iter().filter(is_about_order).map(|it| before.stored.describe_edit(it)).collect();
        let mut steps = Vec::new();
        for new in &after.played.behaviors {
            let Some(old) = before.behavior(new.id).filter(|old| old.suits != new.suits) else {
                continue;
            };
            // Its goal has other behaviors with the same heading.
            let first = new.steps.first().map(script::statement).unwrap_or_default();
            let [before, after] =
                [old, new].map(|it| Some(script::full_heading(&after.played.game, it)));
            let heading = format!("the behavior that begins with {first}");
            steps.push(StepChange { heading, before, after });
        }
        for (variant, is_new) in [(before, false), (after, true)] {
            for behavior in &variant.played.behaviors {
                let heading = script::heading(&variant.played.game, behavior);
                let text = |variant: &Variant, id: Id| {
                    variant.behavior(behavior.id)?.step(id).map(script::statement)
                };
                let changes = behavior.steps.iter().map(|step| StepChange {
                    heading: heading.clone(),
                    before: text(before, step.id),
                    after: text(after, step.id),
                });
                steps.extend(
                    changes.filter(|it| it.before != it.after && is_new == it.before.is_none()),
                );
            }
        }
        Self { edits, rearrangements, steps, gain: None, contradicts: Vec::new() }
    }
}

impl Draft {
    /// A step's switches are taken apart from the rest of it, since neither needs the other.
    pub fn overlaps(&self, tweak: &Tweak) -> bool {
        let shares_a_step = |own: &Tweak| own.places().iter().any(|it| tweak.places().contains(it));
        let replaces = |own: &Tweak| own.replaces_behaviors() || tweak.replaces_behaviors();
        self.tweaks.iter().any(|own| match replaces(own) {
            true => own.conflicts_with(tweak),
            false => shares_a_step(own) && own.is_switch() == tweak.is_switch(),
        })
    }

    /// Puts a later draft after this one.
    fn join(&mut self, later: Self) {
        self.edits.extend(later.edits);
        self.tweaks.extend(later.tweaks);
        self.promise += later.promise;
        self.is_likely |= later.is_likely;
    }

    /// Adds the winners that are admitted together, and returns `base` with them.
    pub fn add_all(
        drafts: &mut Vec<Self>,
        base: &Variant,
        winners: &[Winner],
        screen: &Screen<'_>,
    ) -> Variant {
        let (mut taken, mut result) = (Vec::new(), base.clone());
        for &Winner { ref tweak, promise, is_likely } in winners {
            let mut edits = base.edits_for(taken.iter().copied().chain([tweak]));
            let Some(variant) = base.edited(&edits).filter(|it| screen.admitted(it).is_some())
            else {
                continue;
            };
            taken.push(tweak);
            result = variant;
            edits.retain(|edit| {
                edit.behavior.is_some_and(|id| tweak.places().contains(&(id, edit.step)))
            });
            let mut joined = Self::default();
            for earlier in drafts.extract_if(.., |draft| draft.overlaps(tweak)) {
                joined.join(earlier);
            }
            joined.join(Self { edits, tweaks: vec![tweak.clone()], promise, is_likely });
            drafts.push(joined);
        }
        result
    }
}
