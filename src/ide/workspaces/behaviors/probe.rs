//! Shows on the timeline where the condition that is selected or being edited holds.

use super::{BehaviorsWorkspace, commands::Target};
use crate::{
    game::{Expr, Name, capitalised, expr::Operator},
    ide::{
        context::CommandContext,
        model::Model,
        timeline::{Probe, TimelineCommand},
        workspace::WorkspaceId,
    },
    library::{ExpressionSlot, Performer},
};

pub(super) fn follow(workspace: &mut BehaviorsWorkspace, cx: &mut CommandContext<'_>) {
    let model = &*cx.model;
    let wanted = wanted(workspace, model);
    // Only a change is sent, so that the author can hide the probe. One that another workspace has
    // set is not cleared.
    let before = std::mem::replace(&mut workspace.probe, wanted.clone());
    if wanted != before && (wanted.is_some() || model.probe() == before.as_ref()) {
        cx.send(TimelineCommand::Probe(wanted));
    }
}

fn wanted(workspace: &BehaviorsWorkspace, model: &Model) -> Option<Probe> {
    if model.workspace != WorkspaceId::BEHAVIORS {
        return None;
    }
    let (library_index, target) = (model.library_index.as_ref()?, Target::selected(model)?);
    let behavior = library_index.behavior(target.behavior)?;
    let step = target.step.and_then(|id| behavior.step(id));
    let is_condition = |slot: &ExpressionSlot| {
        !matches!(slot, ExpressionSlot::Description(_) | ExpressionSlot::Actor)
    };
    let condition = match workspace.chooser.as_ref().filter(|chooser| is_condition(&chooser.slot)) {
        Some(chooser) => chooser.expr.as_ref(),
        None => ExpressionSlot::all_of(step)
            .into_iter()
            .filter(is_condition)
            .find_map(|slot| slot.expr(behavior, step)),
    }?;
    // A trace does not know what a step named, so the description stands in for the name.
    let args = || behavior.steps.iter().flat_map(|step| &step.args);
    let described = |part: &Expr| match part {
        Expr::Name(name) => {
            args().find(|arg| arg.alias.as_ref() == Some(name)).map(|arg| arg.description.clone())
        }
        _ => None,
    };
    let mut tested = condition.rewritten(&described);
    // The band is lit where it holds for any actor, and only some kinds take this step.
    if let Some(Performer::Kinds(kinds)) = step.map(|step| &step.by)
        && tested.contains(|part| *part == Expr::Actor)
    {
        let is_of = |kind: &Name| {
            Expr::Actor.dot("kind").binary(Operator::Equal, Expr::constant(kind.clone()))
        };
        if let Some(takes_it) = kinds.iter().map(is_of).reduce(|a, b| a.binary(Operator::Or, b)) {
            tested = takes_it.binary(Operator::And, tested);
        }
    }
    Some(Probe {
        label: capitalised(&library_index.glossary().within(behavior, step).condition(condition)),
        condition: tested,
        goal: Some(behavior.goal.clone()),
        chosen: step
            .and_then(|step| step.chosen(&library_index.library.game))
            .map(|(_, it)| it.rewritten(&described)),
    })
}
