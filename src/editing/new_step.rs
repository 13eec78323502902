//! A new step, with the likeliest arguments to change from.

use crate::{
    game::{
        Expr, Name, Param, ParamType, Point,
        expr::{Pick, Rank},
    },
    library::{Behavior, CaseTask, Change, Flag, Id, Library, Step, Task},
};

/// The new step's id, and the change that adds it below the step `after`, or else at the end.
pub fn new_step(
    library: &Library,
    behavior: &Behavior,
    after: Option<Id>,
    task: Task,
) -> (Id, Change) {
    let index = behavior.steps.iter().position(|step| Some(step.id) == after);
    let above = &behavior.steps[..index.map_or(behavior.steps.len(), |index| index + 1)];
    let params = task.params(&library.game).unwrap_or_default();
    let descriptions = params
        .iter()
        .enumerate()
        .map(|(index, param)| description(library, behavior, &task, index, param));
    let mut step = Step::new(Id::fresh(&mut library.ids()), task.clone(), descriptions);
    // Among standing rules, another is what is most likely meant.
    let has_only_rules = !behavior.steps.is_empty() && behavior.steps.iter().all(Step::repeats);
    step.set_flag(Flag::Repeat, has_only_rules);
    step.after.extend(above.iter().rfind(|step| !step.repeats()).map(|step| step.id));
    let below = above.iter().rev().map(|step| step.id).collect();
    (step.id, Change::Add { step: step.into(), below, in_sequence: false })
}

/// A parameter of that name, or what another step uses there, or a parameter of that type, or else
/// something plain.
fn description(
    library: &Library,
    behavior: &Behavior,
    task: &Task,
    index: usize,
    param: &Param,
) -> Expr {
    let own = library.game.goal(&behavior.goal).map_or(&[][..], |goal| &goal.params);
    let (names, alike) = (
        own.iter().map(|it| it.name.clone()).collect::<Vec<_>>(),
        own.iter().filter(|it| it.kind == param.kind),
    );
    let steps = library
        .behaviors
        .iter()
        .flat_map(|behavior| &behavior.steps)
        .filter(|step| step.task == *task);
    let mut learned = steps.filter_map(|step| Some(&step.args.get(index)?.description));
    let plain = || match param.kind {
        ParamType::Entity => Pick {
            kind: shown_kind(library, task, param),
            rank: Rank::Nearest(Expr::Actor),
            filter: None,
        }
        .into(),
        ParamType::Position => Expr::constant(Point::default()),
        ParamType::Number => Expr::constant(1),
        ParamType::Text => Expr::constant(param.choices.first().cloned().unwrap_or_default()),
        ParamType::Boolean => Expr::TRUE,
    };
    let named = |param: &Param| Expr::Name(param.name.clone());
    (alike.clone().find(|it| it.name == param.name).map(named))
        .or_else(|| learned.find(|it| it.unknown_names(&names).is_empty()).cloned())
        .or_else(|| alike.clone().next().map(named))
        .unwrap_or_else(plain)
}

/// The kind of entity that an action was first seen done to.
fn shown_kind(library: &Library, task: &Task, param: &Param) -> Option<Name> {
    library.cases.iter().flat_map(|case| &case.steps).find_map(|step| match &step.deed {
        CaseTask::Action(action) if action.name == task.name() => Some(
            library
                .state_at(&step.moment)?
                .entity(&action.args.value(&param.name)?.as_id()?)?
                .kind
                .clone(),
        ),
        _ => None,
    })
}
