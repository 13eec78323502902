//! Descriptions for what the author chose: those of a new step, and new ones for a step that chose otherwise.

use super::{
    brief::{Brief, Viewpoint, frame_with},
    change::{Change, Place},
    likeness::{Caution, Likeness},
    repairs::{CAUTION, without_own_names},
    replay::{Row, step_of},
};
use crate::{
    game::{
        Call, Expr, Param, ParamType, Value,
        expr::{Function, Pick, Quantifier, Rank},
    },
    learn::{
        corpus::Spot,
        describe::{Example, Hints, describe},
        distinct,
        generalise::hints,
        guard::Topic,
        leads_to, spread,
    },
    library::{Argument, Evidence, Id, Performer, Step, Task},
    planner::Frame,
};

/// A choice that the author made on purpose counts as this many, so that no search puts it down to chance.
const EMPHASIS: usize = 6;
/// How many of the usual choices a description that is to serve for all is held to.
const MOST_USUAL: usize = 40;

/// What a description costs: one that fits the usual choices too, and one that fits only the corrections.
const RECONCILING: f64 = -1.0;
const OVERRULING: f64 = 1.0;
/// What it adds to describe anew an entity that a goal above had chosen.
const BELOW_THE_CHOICE: f64 = 4.0;
/// What each part of it adds.
const WORD: f64 = 0.3;

/// A moment with the argument chosen there.
type Choice = (Spot, Value);

impl Brief<'_> {
    /// A step that calls what the author called, with no timing yet.
    pub fn step_for(&self, task: &Task, view: &Viewpoint<'_>) -> Option<Step> {
        let (game, library) = (self.corpus.game, &self.mending.library);
        let call = |row: &Row| -> Option<Call> {
            let act = &self.corpus.demos[row.demo].acts[row.act?];
            let Task::Goal(name) = task else { return Some(act.call.clone()) };
            game.conform_goal(act.shown.goals().find(|goal| goal.name == *name)?).ok()
        };
        let calls: Vec<(Spot, Call)> =
            self.akin.iter().filter_map(|row| view(row).zip(call(row))).collect();
        let params = task.params(game).filter(|_| !calls.is_empty())?;
        let argument = |(place, param): (usize, &Param)| {
            let choice = |(spot, call): &(Spot, Call)| {
                (
                    Spot {
                        chosen: Param::chosen(params, &call.args[..place]).cloned(),
                        ..spot.clone()
                    },
                    call.args[place].clone(),
                )
            };
            let choices: Vec<Choice> = calls.iter().map(choice).collect();
            // How the demonstrations pick for this action rests on far more than a correction can.
            let steps = library.behaviors.iter().flat_map(|behavior| &behavior.steps);
            let known = steps
                .filter(|step| leads_to(&library.behaviors, step, &calls[0].1.name))
                .flat_map(|step| &step.args);
            let mut known = known
                .map(|arg| &arg.description)
                .filter(|it| it.contains(|part| matches!(part, Expr::Pick(_))));
            let description = known.find(|it| self.gives_all(it, param.kind, &choices)).cloned();
            let description = description.unwrap_or_else(|| {
                self.widest(param.kind, &choices, &hints(game, task, params, param))
            });
            Argument {
                description,
                alias: None,
                evidence: Evidence { support: choices.len(), against: 0 },
            }
        };
        let actor = self.corpus.entity(self.seed.demo, self.seed.entry, self.seed.actor())?;
        Some(Step {
            args: params.iter().enumerate().map(argument).collect(),
            by: if self.corpus.actor_kinds.len() > 1 {
                Performer::Kinds(vec![actor.kind.clone()])
            } else {
                Performer::Anyone
            },
            ..Step::new(Id::default(), task.clone(), [])
        })
    }

    /// Where the author took the planner's action with another argument: new descriptions for the step that chose it.
    pub fn redescriptions(&self) -> Vec<Change> {
        let same_action = self
            .shown
            .zip(self.seed.intent.wanted.as_ref())
            .filter(|(shown, wanted)| shown.name == wanted.name);
        let Some((shown, wanted)) = same_action else { return Vec::new() };
        let Some(differs) = shown.args.iter().zip(&wanted.args).position(|(a, b)| a != b) else {
            return Vec::new();
        };
        let kind = self.corpus.game.action(&shown.name).map(|action| action.params[differs].kind);
        let mut choosers = self.seed.intent.frames.iter().filter_map(|frame| {
            let (step, call) = (step_of(&self.mending.library, frame)?, &frame.step.as_ref()?.1);
            let place = if step.task.goal().is_none() {
                Some(differs)
            } else {
                call.args.iter().position(|it| *it == wanted.args[differs])
            };
            // A goal's words and numbers say what it is for, and are not merely handed down.
            let is_handed_down = matches!(kind, Some(ParamType::Entity | ParamType::Position));
            Some((frame, step, place?)).filter(|_| is_handed_down || step.task.goal().is_none())
        });
        let (outermost, innermost) = (choosers.next(), choosers.next_back());
        let mut changes = outermost
            .map(|(frame, step, place)| self.redescribed(frame, step, place, differs))
            .unwrap_or_default();
        let below = innermost
            .map(|(frame, step, place)| self.redescribed(frame, step, place, differs))
            .unwrap_or_default();
        changes.extend(below.into_iter().map(|change| change.dearer(BELOW_THE_CHOICE)));
        changes
    }

    /// New descriptions for argument `place` of a step, which becomes argument `differs` of the action.
    fn redescribed(&self, frame: &Frame, step: &Step, place: usize, differs: usize) -> Vec<Change> {
        let game = self.corpus.game;
        let Some(params) = step.task.params(game) else { return Vec::new() };
        let (kind, old) = (params[place].kind, &step.args[place].description);
        let planned = |row: &Row| -> Option<Choice> {
            let frame = frame_with(row, step.id)?;
            let args = &frame.step.as_ref()?.1.args;
            let chosen = Param::chosen(params, &args[..place]).cloned();
            Some((
                Spot { chosen, ..row.spot(&without_own_names(frame, step)) },
                args[place].clone(),
            ))
        };
        let corrected = |row: &&Row| {
            Some((planned(row)?.0, row.shown(self.corpus)?.args.get(differs)?.clone()))
        };
        let is_start = |row: &&Row| frame_with(row, step.id).is_some_and(|frame| frame.fresh);
        let choices: Vec<Choice> = self.akin.iter().filter_map(corrected).collect();
        let agreed: Vec<Choice> = self
            .agreed()
            .filter(is_start)
            .filter(|row| row.demo <= self.seed.demo)
            .filter_map(planned)
            .collect();
        let usual: Vec<Choice> = self
            .mending
            .usual
            .iter()
            .filter(is_start)
            .filter(|row| row.shown(self.corpus) == row.intent.wanted.as_ref())
            .filter_map(planned)
            .collect();
        let usual: Vec<Choice> = spread(&usual, MOST_USUAL).cloned().collect();

        let mut hints = hints(game, &step.task, params, &params[place]);
        let own_filter = if let Expr::Pick(pick) = old {
            pick.filter.iter().flat_map(Expr::conjuncts).collect()
        } else {
            Vec::new()
        };
        let passes = |test: &&Expr| {
            choices.iter().all(|(spot, value)| {
                let context = self.corpus.context(spot);
                context
                    .entity(&value.into())
                    .is_some_and(|entity| context.eval_on(test, entity).holds())
            })
        };
        let kept: Vec<Expr> = own_filter.into_iter().filter(passes).cloned().collect();
        hints.required.extend(kept.iter().cloned());
        // Whatever the planner passed over has waited longest, which is no reason unless it was one already.
        hints
            .action
            .take_if(|_| !old.contains(|part| matches!(part, Expr::Call(Function::Since, _))));
        let for_all = self.described(kind, &choices, &[&usual[..], &agreed].concat(), &hints);
        let is_reconciled =
            usual.iter().filter(|choice| !self.gives(&for_all, kind, choice)).count() * 10
                <= usual.len();
        let descriptions = [
            is_reconciled.then_some((for_all, RECONCILING)),
            Some((self.described(kind, &choices, &agreed, &hints), OVERRULING)),
            Some((self.described(kind, &choices, &[], &hints), OVERRULING)),
        ];
        let mut descriptions: Vec<(Expr, f64)> = descriptions
            .into_iter()
            .flatten()
            .map(|(it, bits)| (keeping(it, &kept), bits))
            .collect();
        descriptions.dedup_by(|a, b| a.0 == b.0);

        let mut changes = Vec::new();
        for (description, bits) in
            descriptions.into_iter().filter(|(description, _)| description != old)
        {
            let mut new = step.clone();
            new.args[place].evidence = Evidence { support: choices.len(), against: 0 };
            new.args[place].description = description.clone();
            let differs = |row: &Row| {
                let (spot, value) = planned(row)?;
                let context = self.corpus.context(&spot);
                let other = context
                    .argument(kind, &context.eval(&description))
                    .is_some_and(|it| it != value);
                other.then(|| Spot { chosen: None, ..spot.clone() })
            };
            // A description of an entity says much of where it matters by itself.
            let caution = if kind == ParamType::Entity {
                Caution { allowed: 0.25, ..CAUTION }
            } else {
                CAUTION
            };
            let mut bits = bits;
            description.walk(&mut |_| bits += WORD);
            let likenesses = self.likenesses(Some(step.id), &differs, &Topic::of(step), caution);
            changes.extend(self.under(&likenesses, |likeness| {
                Some(self.preferring(frame, step, new.clone(), place, likeness, bits))
            }));
        }
        changes
    }

    /// The new step in place of the old, or, if it is for some situations only, with the old to fall back on.
    fn preferring(
        &self,
        frame: &Frame,
        old: &Step,
        mut new: Step,
        place: usize,
        likeness: &Likeness,
        bits: f64,
    ) -> Change {
        let narrower = match (&old.args[place].description, &new.args[place].description) {
            (Expr::Pick(old), Expr::Pick(new)) => Some(new).filter(|new| is_narrower(new, old)),
            (_, Expr::Pick(new)) => Some(new).filter(|new| new.filter.is_some()),
            _ => None,
        };
        if narrower.is_none() && likeness.condition.is_none() {
            return self.change(frame.behavior, new, Place::Own, bits);
        }
        // A rule that finds nothing lets the next have its turn, but any other step would wait.
        let some = narrower
            .filter(|_| !old.repeat)
            .map(|it| Expr::quantified(Quantifier::Any, it.kind.clone(), it.filter.clone()));
        new.guard =
            Expr::all(new.guard.take().into_iter().chain(some).chain(likeness.condition.clone()));
        let place = if old.repeat { Place::Above(old.id) } else { Place::InsteadOf(old.id) };
        self.change(frame.behavior, new, place, bits + 0.5)
    }

    /// Where the game says what can be chosen, the kind of what was chosen may be chance.
    fn widest(&self, kind: ParamType, choices: &[Choice], hints: &Hints) -> Expr {
        let nearest = Pick {
            kind: None,
            rank: Rank::Nearest(Expr::Actor),
            filter: Expr::all(hints.required.clone()),
        };
        let is_positive = hints.required.iter().any(|test| !matches!(test, Expr::Not(_)));
        let nearest = Some(nearest.into()).filter(|it| {
            kind == ParamType::Entity && is_positive && self.gives_all(it, kind, choices)
        });
        nearest.unwrap_or_else(|| self.described(kind, choices, &[], hints))
    }

    fn described(
        &self,
        kind: ParamType,
        meant: &[Choice],
        others: &[Choice],
        hints: &Hints,
    ) -> Expr {
        let times = EMPHASIS.div_ceil(meant.len().max(1));
        let choices = meant.iter().cycle().take(times * meant.len()).chain(others);
        let examples: Vec<Example<'_>> =
            choices.map(|(spot, value)| Example { spot, value }).collect();
        // The very same place, shown again and again, would be taken to be meant in every level.
        let examples = if kind == ParamType::Position {
            &examples[(times - 1) * meant.len()..]
        } else {
            &examples
        };
        describe(self.corpus, kind, examples, hints).expr
    }

    fn gives(&self, description: &Expr, kind: ParamType, (spot, value): &Choice) -> bool {
        let context = self.corpus.context(spot);
        context.argument(kind, &context.eval(description)).as_ref() == Some(value)
    }

    fn gives_all(&self, description: &Expr, kind: ParamType, choices: &[Choice]) -> bool {
        choices.iter().all(|choice| self.gives(description, kind, choice))
    }
}

/// The description with those tests of the old one that the author's choices passed.
fn keeping(description: Expr, kept: &[Expr]) -> Expr {
    let Expr::Pick(pick) = description else { return description };
    let own = pick.filter.iter().flat_map(Expr::conjuncts);
    let tests = kept.iter().chain(own).map(|test| crate::learn::generalise::shortened(test, &[]));
    let rank = if pick.rank == Rank::Any { Rank::Nearest(Expr::Actor) } else { pick.rank.clone() };
    Pick { filter: Expr::all(distinct(tests)), rank, kind: pick.kind.clone() }.into()
}

/// Whether it may find nothing where the other finds something.
fn is_narrower(pick: &Pick, other: &Pick) -> bool {
    let known: Vec<&Expr> = other.filter.iter().flat_map(Expr::conjuncts).collect();
    (pick.kind.is_some() && pick.kind != other.kind)
        || pick.filter.iter().flat_map(Expr::conjuncts).any(|it| !known.contains(&it))
}
