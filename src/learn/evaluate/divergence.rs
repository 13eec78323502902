//! Explains why the planner diverged from a demonstration, using the planner's own explanations.

use std::sync::Arc;

use super::{
    evidence::missed_step,
    replay::{Agreement, Replay, ReplayedDecision, step_of},
};
use crate::{
    game::Value,
    learn::corpus::{Corpus, DemoCase},
    library::{Divergence, Id, Library, Moment, script},
    planner::{StepObstacle, UnstartedStep},
};

pub(super) fn explained(
    corpus: &Corpus<'_>,
    library: &Arc<Library>,
    case: &DemoCase,
    decision: &ReplayedDecision,
) -> Divergence {
    let demo = &corpus.demos[case.demo];
    let waited = || Moment {
        trace: demo.name.clone(),
        entry: decision.entry,
        time: demo.time(decision.entry),
        action: u32::MAX,
    };
    let (step, why) = reason(corpus, library, case, decision);
    let actor = decision.act.map_or(&decision.intent.actor, |act| demo.acts[act].actor());
    let (shown, wanted) =
        (decision.act.map(|act| demo.acts[act].call.clone()), decision.intent.wanted.clone());
    let args = shown.iter().chain(&wanted).flat_map(|call| &call.args).filter_map(Value::as_text);
    let numbered = args.chain([actor]).filter(|id| id.parse::<f64>().is_ok());
    let kinds = numbered
        .filter_map(|id| Some((id.clone(), demo.state(decision.entry).entity(id)?.kind.clone())));
    Divergence {
        moment: decision.act.map_or_else(waited, |act| demo.moment(act)),
        actor: actor.clone(),
        kinds: kinds.collect(),
        shown,
        wanted,
        step,
        why,
    }
}

fn reason(
    corpus: &Corpus<'_>,
    library: &Arc<Library>,
    case: &DemoCase,
    decision: &ReplayedDecision,
) -> (Option<Id>, String) {
    let steps = || {
        decision
            .intent
            .goals
            .iter()
            .filter_map(|frame| Some((frame, step_of(&library.behaviors, frame)?)))
    };
    let started =
        steps().find(|(frame, _)| frame.fresh).or(steps().next_back()).map(|(_, step)| step);
    let missed = missed_step(corpus, &library.behaviors, decision);
    match (decision.act, started, missed) {
        (None, Some(step), _) => {
            (Some(step.id), format!("`{}` starts there", script::statement(step)))
        }
        (_, Some(_), _) if decision.agreement == Agreement::Action => {
            let searches = |step: &&crate::library::Step| {
                step.args.iter().any(|arg| !matches!(arg.description, crate::game::Expr::Name(_)))
            };
            let step = steps().map(|(_, step)| step).rfind(searches).or(started);
            (
                step.map(|it| it.id),
                format!(
                    "that is what `{}` gives there",
                    step.map(script::call).unwrap_or_default()
                ),
            )
        }
        (_, _, Some(step)) => {
            let obstacle = obstacle(corpus, library, case, decision, step.id);
            let why = match (obstacle, started) {
                (Some(obstacle), _) => {
                    format!("`{}` does not start: {obstacle}", script::statement(step))
                }
                (None, Some(first)) => format!("`{}` comes first", script::statement(first)),
                (None, None) => format!("`{}` does not start", script::statement(step)),
            };
            (Some(step.id), why)
        }
        _ => (None, "no step of the goals under way does what you did".into()),
    }
}

/// What the planner says of a step at the decision, unless it is only that another step has the
/// actor.
fn obstacle(
    corpus: &Corpus<'_>,
    library: &Arc<Library>,
    case: &DemoCase,
    decision: &ReplayedDecision,
    step: Id,
) -> Option<String> {
    let mut planner = Replay::new(corpus, library, case)?.run(Some(decision.entry)).planner;
    let tick = &super::with_enough_stock(
        corpus.game,
        &corpus.demos[case.demo].trace.entries[decision.entry],
    );
    planner.hand_back(&decision.intent.actor);
    planner.tick(tick).ok()?;
    let explanation = planner.explain(&decision.intent.actor, &tick.state);
    let mut own: &UnstartedStep =
        explanation.unstarted.iter().find(|unstarted| unstarted.step == step)?;
    while let (StepObstacle::NothingToDo, Some(inner)) = (&own.obstacle, own.within.first()) {
        own = inner;
    }
    (!matches!(own.obstacle, StepObstacle::Busy | StepObstacle::Ready)
        || decision.intent.was.is_some())
    .then(|| own.obstacle.to_string())
}
