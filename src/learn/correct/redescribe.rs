//! Descriptions for what the author chose: those of a new step, and new ones for a step that chose
//! otherwise.

use super::{
    change::{Placement, StepChange},
    dispute::{Dispute, RowView, frame_with},
    repairs::{CAUTION, without_own_aliases},
    replay::{ReplayRow, step_of},
    scope::{Caution, ChangeScope},
};
use crate::{
    game::{
        Call, Expr, Param, ParamType, Value,
        expr::{Function, Pick, Quantifier, Rank},
    },
    learn::{
        corpus::DecisionPoint,
        describe::{Example, Hints, describe},
        distinct,
        generalise::hints,
        guard::StepTraits,
        leads_to, sample_evenly,
    },
    library::{Argument, Evidence, Id, Performer, Step, Task},
    planner::LiveGoal,
};

/// The weight of the author's choices together, so that the search does not treat them as noise.
const CORRECTION_WEIGHT: usize = 6;
/// How many of the usual choices are used to fit a description that should cover both them and the
/// corrections.
const MAX_USUAL: usize = 40;

/// What a description costs: one that fits the usual choices too, and one that fits only the
/// corrections.
const FITS_ALL: f64 = -1.0;
const FITS_CORRECTIONS_ONLY: f64 = 1.0;
/// The extra cost of changing a subgoal's description when a caller chose the entity.
const IN_A_SUBGOAL: f64 = 4.0;
/// The cost of each node of the description.
const PER_NODE: f64 = 0.3;

/// A decision point with the argument that was chosen there.
type ChosenArgument = (DecisionPoint, Value);

impl Dispute<'_> {
    /// A step that calls what the author called, without a guard or a position.
    pub fn step_for(&self, task: &Task, view: &RowView<'_>) -> Option<Step> {
        let (game, library) = (self.corpus.game, &self.corrector.library);
        let call = |row: &ReplayRow| -> Option<Call> {
            let act = &self.corpus.demos[row.demo].acts[row.act?];
            let Task::Goal(name) = task else { return Some(act.call.clone()) };
            game.conform_goal(act.shown.goals().find(|goal| goal.name == *name)?).ok()
        };
        let calls: Vec<(DecisionPoint, Call)> =
            self.similar.iter().filter_map(|row| view(row).zip(call(row))).collect();
        let params = task.params(game).filter(|_| !calls.is_empty())?;
        let argument = |(index, param): (usize, &Param)| {
            let choice = |(point, call): &(DecisionPoint, Call)| {
                (
                    DecisionPoint {
                        chosen: Param::chosen(params, &call.args[..index]).cloned(),
                        ..point.clone()
                    },
                    call.args[index].clone(),
                )
            };
            let choices: Vec<ChosenArgument> = calls.iter().map(choice).collect();
            // Prefer a description that the demonstrations taught for this action, since it rests
            // on far more examples.
            let steps = library.behaviors.iter().flat_map(|behavior| &behavior.steps);
            let known = steps
                .filter(|step| leads_to(&library.behaviors, step, &calls[0].1.name))
                .flat_map(|step| &step.args);
            let mut known = known
                .map(|arg| &arg.description)
                .filter(|it| it.contains(|part| matches!(part, Expr::Pick(_))));
            let description = known.find(|it| self.gives_all(it, param.kind, &choices)).cloned();
            let description = description.unwrap_or_else(|| {
                self.most_general(param.kind, &choices, &hints(game, task, params, param))
            });
            Argument {
                description,
                alias: None,
                evidence: Evidence { support: choices.len(), against: 0 },
            }
        };
        let actor = self.corpus.entity(self.anchor.demo, self.anchor.entry, self.anchor.actor())?;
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

    /// Where the author took the planner's action with another argument: new descriptions for the
    /// step that chose it.
    pub fn redescriptions(&self) -> Vec<StepChange> {
        let same_action = self
            .shown
            .zip(self.anchor.intent.wanted.as_ref())
            .filter(|(shown, wanted)| shown.name == wanted.name);
        let Some((shown, wanted)) = same_action else { return Vec::new() };
        let Some(differs) = shown.args.iter().zip(&wanted.args).position(|(a, b)| a != b) else {
            return Vec::new();
        };
        let kind = self.corpus.game.action(&shown.name).map(|action| action.params[differs].kind);
        let mut choosers = self.anchor.intent.goals.iter().filter_map(|frame| {
            let (step, call) = (step_of(&self.corrector.library, frame)?, &frame.step.as_ref()?.1);
            let index = if step.task.goal().is_none() {
                Some(differs)
            } else {
                call.args.iter().position(|it| *it == wanted.args[differs])
            };
            // A goal's text and numbers define its purpose, and are not merely passed on to the
            // action.
            let is_handed_down = matches!(kind, Some(ParamType::Entity | ParamType::Position));
            Some((frame, step, index?)).filter(|_| is_handed_down || step.task.goal().is_none())
        });
        let (outermost, innermost) = (choosers.next(), choosers.next_back());
        let mut changes = outermost
            .map(|(frame, step, index)| self.redescribed(frame, step, index, differs))
            .unwrap_or_default();
        let below = innermost
            .map(|(frame, step, index)| self.redescribed(frame, step, index, differs))
            .unwrap_or_default();
        changes.extend(below.into_iter().map(|change| change.with_extra_cost(IN_A_SUBGOAL)));
        changes
    }

    /// Changes with new descriptions for argument `index` of a step, which is passed on as argument
    /// `differs` of the action.
    fn redescribed(
        &self,
        frame: &LiveGoal,
        step: &Step,
        index: usize,
        differs: usize,
    ) -> Vec<StepChange> {
        let game = self.corpus.game;
        let Some(params) = step.task.params(game) else { return Vec::new() };
        let (kind, old) = (params[index].kind, &step.args[index].description);
        let planned = |row: &ReplayRow| -> Option<ChosenArgument> {
            let frame = frame_with(row, step.id)?;
            let args = &frame.step.as_ref()?.1.args;
            let chosen = Param::chosen(params, &args[..index]).cloned();
            Some((
                DecisionPoint { chosen, ..row.point(&without_own_aliases(frame, step)) },
                args[index].clone(),
            ))
        };
        let corrected = |row: &&ReplayRow| {
            Some((planned(row)?.0, row.shown(self.corpus)?.args.get(differs)?.clone()))
        };
        let is_start = |row: &&ReplayRow| frame_with(row, step.id).is_some_and(|frame| frame.fresh);
        let choices: Vec<ChosenArgument> = self.similar.iter().filter_map(corrected).collect();
        let agreed: Vec<ChosenArgument> = self
            .agreed()
            .filter(is_start)
            .filter(|row| row.demo <= self.anchor.demo)
            .filter_map(planned)
            .collect();
        let usual: Vec<ChosenArgument> = self
            .corrector
            .usual
            .iter()
            .filter(is_start)
            .filter(|row| row.shown(self.corpus) == row.intent.wanted.as_ref())
            .filter_map(planned)
            .collect();
        let usual: Vec<ChosenArgument> = sample_evenly(&usual, MAX_USUAL).cloned().collect();

        let mut hints = hints(game, &step.task, params, &params[index]);
        let own_filter = if let Expr::Pick(pick) = old {
            pick.filter.iter().flat_map(Expr::conjuncts).collect()
        } else {
            Vec::new()
        };
        let passes = |test: &&Expr| {
            choices.iter().all(|(point, value)| {
                let context = self.corpus.context(point);
                context
                    .entity(&value.into())
                    .is_some_and(|entity| context.eval_on(test, entity).holds())
            })
        };
        let kept: Vec<Expr> = own_filter.into_iter().filter(passes).cloned().collect();
        hints.required.extend(kept.iter().cloned());
        // Whatever the planner passed over has waited longest, so `since` would fit by accident. It
        // is allowed only if the old description used it.
        hints
            .action
            .take_if(|_| !old.contains(|part| matches!(part, Expr::Call(Function::Since, _))));
        let for_all = self.described(kind, &choices, &[&usual[..], &agreed].concat(), &hints);
        let is_reconciled =
            usual.iter().filter(|choice| !self.gives(&for_all, kind, choice)).count() * 10
                <= usual.len();
        let descriptions = [
            is_reconciled.then_some((for_all, FITS_ALL)),
            Some((self.described(kind, &choices, &agreed, &hints), FITS_CORRECTIONS_ONLY)),
            Some((self.described(kind, &choices, &[], &hints), FITS_CORRECTIONS_ONLY)),
        ];
        let mut descriptions: Vec<(Expr, f64)> = descriptions
            .into_iter()
            .flatten()
            .map(|(it, bits)| (with_kept_tests(it, &kept), bits))
            .collect();
        descriptions.dedup_by(|a, b| a.0 == b.0);

        let mut changes = Vec::new();
        for (description, bits) in
            descriptions.into_iter().filter(|(description, _)| description != old)
        {
            let mut new = step.clone();
            new.args[index].evidence = Evidence { support: choices.len(), against: 0 };
            new.args[index].description = description.clone();
            let differs = |row: &ReplayRow| {
                let (point, value) = planned(row)?;
                let context = self.corpus.context(&point);
                let other = context
                    .argument(kind, &context.eval(&description))
                    .is_some_and(|it| it != value);
                other.then(|| DecisionPoint { chosen: None, ..point.clone() })
            };
            // An entity's description already limits where it applies, so its scope may be wider.
            let caution = if kind == ParamType::Entity {
                Caution { allowed: 0.25, ..CAUTION }
            } else {
                CAUTION
            };
            let mut bits = bits;
            description.walk(&mut |_| bits += PER_NODE);
            let scopes = self.scopes(Some(step.id), &differs, &StepTraits::of(step), caution);
            changes.extend(self.per_scope(&scopes, |scope| {
                Some(self.replacement(frame, step, new.clone(), index, scope, bits))
            }));
        }
        changes
    }

    /// A change that replaces the old step, or keeps it as a fallback if the new one covers only
    /// some situations.
    fn replacement(
        &self,
        frame: &LiveGoal,
        old: &Step,
        mut new: Step,
        index: usize,
        scope: &ChangeScope,
        bits: f64,
    ) -> StepChange {
        let narrower = match (&old.args[index].description, &new.args[index].description) {
            (Expr::Pick(old), Expr::Pick(new)) => Some(new).filter(|new| is_narrower(new, old)),
            (_, Expr::Pick(new)) => Some(new).filter(|new| new.filter.is_some()),
            _ => None,
        };
        if narrower.is_none() && scope.condition.is_none() {
            return self.change(frame.behavior, new, Placement::Replace, bits);
        }
        // A rule that finds no target lets the next rule start, but any other step would wait, and
        // so needs a guard.
        let some = narrower
            .filter(|_| !old.repeats())
            .map(|it| Expr::quantified(Quantifier::Any, it.kind.clone(), it.filter.clone()));
        new.guard =
            Expr::all(new.guard.take().into_iter().chain(some).chain(scope.condition.clone()));
        let placement =
            if old.repeats() { Placement::Above(old.id) } else { Placement::InsteadOf(old.id) };
        self.change(frame.behavior, new, placement, bits + 0.5)
    }

    /// The most general description of the choices. Where the game restricts the targets, the kind
    /// that was chosen may be a coincidence, and is left open.
    fn most_general(&self, kind: ParamType, choices: &[ChosenArgument], hints: &Hints) -> Expr {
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
        meant: &[ChosenArgument],
        others: &[ChosenArgument],
        hints: &Hints,
    ) -> Expr {
        let times = CORRECTION_WEIGHT.div_ceil(meant.len().max(1));
        let choices = meant.iter().cycle().take(times * meant.len()).chain(others);
        let examples: Vec<Example<'_>> =
            choices.map(|(point, value)| Example { point, value }).collect();
        // Repeating one position would make the search take it for a constant of every level.
        let examples = if kind == ParamType::Position {
            &examples[(times - 1) * meant.len()..]
        } else {
            &examples
        };
        describe(self.corpus, kind, examples, hints).expr
    }

    fn gives(&self, description: &Expr, kind: ParamType, (point, value): &ChosenArgument) -> bool {
        let context = self.corpus.context(point);
        context.argument(kind, &context.eval(description)).as_ref() == Some(value)
    }

    fn gives_all(&self, description: &Expr, kind: ParamType, choices: &[ChosenArgument]) -> bool {
        choices.iter().all(|choice| self.gives(description, kind, choice))
    }
}

/// Adds to a description the tests of the old one that the author's choices passed.
fn with_kept_tests(description: Expr, kept: &[Expr]) -> Expr {
    let Expr::Pick(pick) = description else { return description };
    let own = pick.filter.iter().flat_map(Expr::conjuncts);
    let tests = kept.iter().chain(own).map(|test| crate::learn::generalise::shortened(test, &[]));
    let rank = if pick.rank == Rank::Any { Rank::Nearest(Expr::Actor) } else { pick.rank.clone() };
    Pick { filter: Expr::all(distinct(tests)), rank, kind: pick.kind.clone() }.into()
}

/// Whether `pick` may find nothing where `other` finds something.
fn is_narrower(pick: &Pick, other: &Pick) -> bool {
    let known: Vec<&Expr> = other.filter.iter().flat_map(Expr::conjuncts).collect();
    (pick.kind.is_some() && pick.kind != other.kind)
        || pick.filter.iter().flat_map(Expr::conjuncts).any(|it| !known.contains(&it))
}
