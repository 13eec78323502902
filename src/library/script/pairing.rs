//! Matches a script's behaviors and steps to a library's. The text has no ids, so they are matched
//! by similarity.

use super::{Script, ScriptProblem, read};
use crate::{
    game::Error,
    library::{
        Behavior, Flag, Id, Library, Step,
        edits::{best_pairs, same_task},
    },
};

impl Library {
    /// Makes the library run as the script says, by edits to what was learned. With any problem,
    /// nothing changes.
    pub fn apply_script(&mut self, text: &str) -> Result<(), Vec<Error>> {
        let mut script = read(text, &self.game);
        if !script.problems.is_empty() {
            return Err(script.problems.iter().map(ScriptProblem::to_error).collect());
        }
        script.pair_with(self);
        let before = (self.game.clone(), self.edits.clone());
        script
            .controls
            .iter()
            .try_for_each(|wanted| self.revise_controls(wanted))
            .map_err(|error| vec![error])?;
        let wanted: Vec<Behavior> = script.behaviors.into_iter().map(|it| it.behavior).collect();
        self.revise(&wanted).inspect_err(|_| (self.game, self.edits) = before)?;
        if let Some(nearest) = script.nearest {
            self.measure_nearest(nearest);
        }
        Ok(())
    }
}

impl Script {
    /// Gives each behavior and step the id of the one in the library that it stands for, or else a
    /// new id.
    pub fn pair_with(&mut self, library: &Library) {
        let mut known = library.edited_behaviors();
        let running = known.len();
        // What was removed and is typed in again is the learned one.
        let removed = |learned: &&Behavior| {
            library.is_taught(learned) && known.iter().all(|it| it.id != learned.id)
        };
        known.extend(library.behaviors.iter().filter(removed).cloned().collect::<Vec<_>>());
        let pairs = best_pairs(&self.behaviors, &known, |(new_index, new), (index, old)| {
            let similarity = behavior_similarity(&new.behavior, old)?;
            Some((similarity, index < running, std::cmp::Reverse(new_index.abs_diff(index))))
        });
        let mut taken = library.ids();
        for (written, old) in self.behaviors.iter_mut().zip(pairs) {
            let (new, old) = (&mut written.behavior, old.map(|old| &known[old]));
            new.id = old.map_or_else(|| Id::fresh(&mut taken), |old| old.id);
            // With a standing rule it makes no difference, and so the script does not say.
            new.team |=
                new.steps.iter().any(|step| step.repeats()) && old.is_some_and(|old| old.team);
            let mut steps: Vec<&Step> = old.iter().flat_map(|old| &old.steps).collect();
            let running = steps.len();
            let learned =
                library.behaviors.iter().filter(|it| it.id == new.id).flat_map(|it| &it.steps);
            steps.extend(learned.filter(|step| old.is_none_or(|old| old.step(step.id).is_none())));
            let pairs = best_pairs(&new.steps, &steps, |(new_index, new), (index, old)| {
                Some((
                    step_similarity(new, old)?,
                    index < running,
                    std::cmp::Reverse(new_index.abs_diff(index)),
                ))
            });
            let renamed = |(step, old): (&Step, Option<usize>)| {
                (step.id, old.map_or_else(|| Id::fresh(&mut taken), |old| steps[old].id))
            };
            let ids: Vec<(Id, Id)> = new.steps.iter().zip(pairs).map(renamed).collect();
            for id in
                new.steps.iter_mut().flat_map(|step| step.after.iter_mut().chain([&mut step.id]))
            {
                *id = ids.iter().find(|(read, _)| read == id).map_or(*id, |(_, own)| *own);
            }
        }
    }
}

/// A similarity in thousandths. `None` for behaviors that cannot be the same, as when they have no
/// task in common.
fn behavior_similarity(new: &Behavior, old: &Behavior) -> Option<usize> {
    if new.goal != old.goal {
        return None;
    }
    let pairs = best_pairs(&new.steps, &old.steps, |(_, new), (_, old)| step_similarity(new, old));
    let similarity = |(step, old_index): (&Step, &Option<usize>)| {
        step_similarity(step, &old.steps[(*old_index)?])
    };
    let shared: usize = new.steps.iter().zip(&pairs).filter_map(similarity).sum();
    let in_place = pairs.iter().enumerate().filter(|(index, old)| **old == Some(*index)).count();
    let headings = [
        new.name == old.name,
        new.note == old.note,
        new.suits == old.suits,
        new.precondition == old.precondition,
        new.alive == old.alive,
        new.ends_early == old.ends_early,
    ];
    let most = new.steps.len().max(old.steps.len());
    let steps = (shared + in_place).checked_div(most).unwrap_or(1001);
    let is_named = !new.name.is_empty() && new.name == old.name;
    (shared > 0 || is_named || new.steps.is_empty() || old.steps.is_empty()).then(|| {
        steps
            + 100 * headings.into_iter().filter(|same| *same).count()
            + 1000 * usize::from(is_named)
    })
}

/// A similarity in thousandths, in which the arguments weigh most.
fn step_similarity(new: &Step, old: &Step) -> Option<usize> {
    let args =
        new.args.iter().zip(&old.args).filter(|(a, b)| a.description == b.description).count();
    let flags = Flag::ALL.into_iter().filter(|flag| new.flag(*flag) == old.flag(*flag)).count();
    let rest = [
        (new.guard == old.guard, 150),
        (new.by == old.by, 150),
        (new.unless == old.unless, 20),
        ((new.chance, new.group) == (old.chance, old.group), 20),
        (new.task == old.task && new.longest == old.longest, 20),
        (new.note == old.note, 20),
        (new.args.iter().map(|arg| &arg.alias).eq(old.args.iter().map(|arg| &arg.alias)), 20),
    ];
    let rest: usize = rest.into_iter().map(|(same, weight)| usize::from(same) * weight).sum();
    same_task(new, old)
        .then(|| 140 + (400 * args).checked_div(new.args.len()).unwrap_or(400) + 10 * flags + rest)
}
