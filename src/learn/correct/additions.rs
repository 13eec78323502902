//! The changes that add the author's action to a behavior, as a step or as a rule.

use super::{
    brief::{Brief, Viewpoint, frame_with, words},
    change::{Change, Place},
    likeness::{Caution, Likeness},
    repairs::{CAUTION, FORCE, GREAT_CAUTION, filtered, without_own_names},
    replay::{Row, Verdict},
};
use crate::{
    game::{Expr, Name, ParamType, expr::Quantifier},
    learn::{corpus::Spot, guard::Topic},
    library::{Step, Task},
    planner::Frame,
};

/// Where an actor that had nothing to do is given something.
const LITTLE_CAUTION: Caution = Caution { bits: 1.0, allowed: 0.25 };

const ADDING_A_STEP: f64 = 3.0;
const ADDING_A_RULE: f64 = 5.0;

impl Brief<'_> {
    /// The author's action as a step before the one that had the actor, or in its place.
    pub fn insertions(&self, frame: &Frame, old: &Step, new: &Task) -> Vec<Change> {
        let params = |row: &Row| {
            frame_with(row, old.id).map(|frame| row.spot(&without_own_names(frame, old)))
        };
        let Some(step) = self.step_for(new, &params) else { return Vec::new() };
        // A step that runs once has had its turn by the time that the author's action is over.
        let is_due = |row: &Row| old.repeat || !row.is_sequel || row.verdict != Verdict::Agreed;
        let view = |row: &Row| self.with_choice(params(row).filter(|_| is_due(row))?, &step);
        let likenesses = self.likenesses(Some(old.id), &view, &Topic::of(&step), CAUTION);
        let bits = ADDING_A_STEP + self.plainness(new);
        let needs = self.needs(&step, &params).filter(|_| !old.repeat);
        let guarded = |likeness: &Likeness, also: Option<&Expr>| Step {
            guard: Expr::all(also.into_iter().chain(&needs).chain(&likeness.condition).cloned()),
            ..step.clone()
        };
        // What takes a step's place has that step's reasons too.
        let reasons =
            old.guard.as_ref().filter(|guard| !guard.contains(|part| *part == Expr::Chosen));
        if old.repeat {
            return self.under(&likenesses, |likeness| {
                let step =
                    Step { repeat: true, interrupt: old.interrupt, ..guarded(likeness, reasons) };
                Some(self.change(frame.behavior, step, Place::Above(old.id), bits + FORCE))
            });
        }
        let mut changes = self.under(&likenesses, |it| {
            Some(self.change(frame.behavior, guarded(it, None), Place::Before(old.id), bits))
        });
        // Another use of the same action is more likely meant in its place than as well.
        let force = if old.task == *new { -FORCE } else { FORCE };
        changes.extend(self.under(&likenesses, |likeness| {
            Some(self.change(
                frame.behavior,
                guarded(likeness, reasons),
                Place::InsteadOf(old.id),
                bits + force,
            ))
        }));
        changes
    }

    /// The author's action as a last step of the behavior that the actor has just been through.
    pub fn appendices(&self, new: &Task) -> Vec<Change> {
        let Some(last) = &self.seed.finished else { return Vec::new() };
        let id = |frame: &Frame| frame.step.as_ref().map(|(id, _)| *id);
        let params = |row: &Row| {
            row.finished.as_ref().filter(|it| id(it) == id(last)).map(|it| row.spot(&it.params))
        };
        let is_last = self
            .behavior(last.behavior)
            .and_then(|it| it.steps.last())
            .is_some_and(|it| Some(it.id) == id(last) && !it.repeat);
        let Some(step) = is_last.then(|| self.step_for(new, &params)).flatten() else {
            return Vec::new();
        };
        let view = |row: &Row| self.with_choice(params(row)?, &step);
        self.under(&self.likenesses(None, &view, &Topic::of(&step), CAUTION), |likeness| {
            let guard =
                Expr::all(self.needs(&step, &params).into_iter().chain(likeness.condition.clone()));
            let step = Step { guard, ..step.clone() };
            Some(self.change(
                last.behavior,
                step,
                Place::Last,
                ADDING_A_STEP + self.plainness(new) - FORCE / 2.0,
            ))
        })
    }

    /// The author's action as a standing rule above all that older lessons taught.
    pub fn rules(&self, frame: &Frame, new: &Task) -> Vec<Change> {
        let Some(behavior) = self.behavior(frame.behavior) else { return Vec::new() };
        let is_top = self.seed.intent.frames.first().is_some_and(|top| top.behavior == behavior.id);
        let own_params = self.corpus.game.goal(&behavior.goal).map_or(0, |goal| goal.params.len());
        let params = |row: &Row| {
            let frame = row.intent.frames.iter().find(|frame| frame.behavior == behavior.id)?;
            Some(row.spot(&frame.params[..own_params.min(frame.params.len())]))
        };
        let Some(step) = (is_top || behavior.team).then(|| self.step_for(new, &params)).flatten()
        else {
            return Vec::new();
        };
        let is_at_it = |row: &Row| {
            let wanted = row
                .intent
                .wanted
                .as_ref()
                .zip(self.shown)
                .filter(|_| !self.akin.iter().any(|it| std::ptr::eq(*it, row)));
            wanted.is_some_and(|(it, shown)| {
                it.name == shown.name
                    && words(self.corpus, row, it) == words(self.corpus, self.seed, shown)
            })
        };
        let view = |row: &Row| self.with_choice(params(row).filter(|_| !is_at_it(row))?, &step);
        let cuts_in = self.akin.iter().any(|row| row.intent.was.is_some());
        let topic = Topic { calls_off: cuts_in && step.args.is_empty(), ..Topic::of(&step) };
        let spends = self
            .shown
            .and_then(|it| self.corpus.game.action(&it.name))
            .is_some_and(|it| it.cost.is_some());
        let is_harmless = !spends && self.akin.iter().all(|row| row.intent.wanted.is_none());
        let newer: Vec<&Name> =
            self.corpus.demos[..self.seed.demo].iter().map(|demo| &demo.name).collect();
        let is_newer =
            |step: &&Step| step.repeat && step.corrections.iter().any(|name| newer.contains(&name));
        let place = Place::Rule(behavior.steps.iter().take_while(is_newer).count());
        let rule = |interrupt: bool, place: Place, caution: Caution| {
            let (likenesses, step) = (
                self.likenesses(None, &view, &topic, caution),
                Step { repeat: true, interrupt, ..step.clone() },
            );
            let bits = ADDING_A_RULE + self.plainness(new) + FORCE * f64::from(interrupt);
            let guarded = |it: &Likeness| {
                Some(self.change(
                    behavior.id,
                    Step { guard: it.condition.clone(), ..step.clone() },
                    place,
                    bits,
                ))
            };
            let choosy = |it: &Likeness| {
                Some(self.change(
                    behavior.id,
                    filtered(&step, it.condition.as_ref()?)?,
                    place,
                    bits - FORCE / 2.0,
                ))
            };
            [self.under(&likenesses, guarded), self.under(&likenesses, choosy)].concat()
        };
        // Work for an actor that had none stands last, where it takes nothing from any other step.
        let spare =
            is_harmless.then(|| rule(false, Place::Rule(behavior.steps.len()), LITTLE_CAUTION));
        let plain = (!cuts_in).then(|| rule(false, place, GREAT_CAUTION));
        [spare, plain, Some(rule(true, place, GREAT_CAUTION))]
            .into_iter()
            .flatten()
            .flatten()
            .collect()
    }

    /// That there is what a step searches for, if there was not always. A step that runs once would wait for it.
    fn needs(&self, step: &Step, view: &Viewpoint<'_>) -> Option<Expr> {
        let spots: Vec<Spot> = self
            .mending
            .usual
            .iter()
            .chain(self.mending.rows.iter().flatten())
            .filter_map(view)
            .collect();
        let some = |description: &Expr| match description {
            Expr::Pick(pick) => {
                Some(Expr::quantified(Quantifier::Any, pick.kind.clone(), pick.filter.clone()))
            }
            _ => None,
        };
        let tests = step.args.iter().filter_map(|arg| some(&arg.description));
        Expr::all(
            tests.filter(|test| spots.iter().any(|spot| !self.corpus.context(spot).holds(test))),
        )
    }

    /// What a new step could call: a goal that the author declared for the action, or the action itself.
    pub fn new_steps(&self) -> Vec<Task> {
        let Some(act) = self.seed.act.map(|act| &self.corpus.demos[self.seed.demo].acts[act])
        else {
            return Vec::new();
        };
        let library = &self.mending.library;
        let is_live = |goal: &Name| {
            self.seed
                .intent
                .frames
                .iter()
                .any(|it| self.behavior(it.behavior).is_some_and(|it| it.goal == *goal))
        };
        let declared = act.shown.goals().map(|goal| &goal.name);
        // A number in a goal, such as how many to have, was true of that one moment.
        let counts = |goal: &Name| {
            self.corpus
                .game
                .goal(goal)
                .is_some_and(|it| it.params.iter().any(|it| it.kind == ParamType::Number))
        };
        let goal = declared
            .filter(|goal| {
                !is_live(goal) && !counts(goal) && library.behaviors_for(goal).next().is_some()
            })
            .take(1);
        goal.cloned().map(Task::Goal).chain([Task::Action(act.call.name.clone())]).collect()
    }

    /// A declared goal says more than its first action does.
    fn plainness(&self, task: &Task) -> f64 {
        if task.goal().is_some() { -2.0 } else { 0.0 }
    }
}
