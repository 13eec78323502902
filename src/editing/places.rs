//! Dragging a place, and finding what in a step can be named.

use crate::{
    game::{
        Context, Expr, Game, ParamType, Point,
        controls::Skill,
        expr::{Function, inward_signs},
    },
    library::{ExpressionSlot, Named, NamedKind, Performer, Step},
};

/// The index of the step's first argument that is a place of its own, and not a parameter.
pub fn own_place(game: &Game, step: &Step) -> Option<usize> {
    (0..step.args.len()).find(|index| {
        is_place(game, step, *index) && !matches!(step.args[*index].description, Expr::Name(_))
    })
}

/// Steering takes a position too, but as a direction.
fn is_place(game: &Game, step: &Step, index: usize) -> bool {
    let steers =
        game.action(&step.task.name().into()).is_some_and(|it| it.skill == Some(Skill::Steer));
    let param = step.task.params(game).and_then(|params| params.get(index));
    !steers && param.is_some_and(|param| param.kind == ParamType::Position)
}

/// A description like `place` that gives `to` in this context. It keeps its landmark, so that it
/// still suits other levels. `None` if the landmark is not there.
pub fn moved<'a>(context: &Context<'a>, place: &'a Expr, to: Point) -> Option<Expr> {
    let (function, landmark) = match place {
        Expr::Const(_) => return Some(Expr::constant(to)),
        Expr::Call(Function::Free, args) => {
            let mut args = args.clone();
            args[0] = moved(context, place.children().first()?, to)?;
            return Some(Function::Free.of(args));
        }
        Expr::Call(function @ (Function::Inward | Function::Offset), args) => {
            (*function, args.first()?)
        }
        _ => {
            let is_bounded = context.state.terrain().size.is_some();
            let landmark =
                if let Expr::Call(Function::Between, ends) = place { ends.first()? } else { place };
            (if is_bounded { Function::Inward } else { Function::Offset }, landmark)
        }
    };
    let from = context.position(&context.eval(landmark))?;
    let [x, y] =
        if function == Function::Inward { inward_signs(context.state, from) } else { [1.0; 2] };
    let length = |exact: f64| Expr::constant((exact * 100.0).round() / 100.0 + 0.0);
    Some(function.of([landmark.clone(), length((to.x - from.x) * x), length((to.y - from.y) * y)]))
}

/// What can be named of one part of a step or a heading, which holds `expr`.
pub fn nameable(
    game: &Game,
    step: Option<&Step>,
    slot: ExpressionSlot,
    expr: Option<&Expr>,
) -> Vec<(NamedKind, Expr)> {
    let whole = match (slot, expr, step.map(|step| &step.by)) {
        (ExpressionSlot::Actor, None, Some(Performer::Kinds(kinds))) if kinds.len() == 1 => {
            Some((NamedKind::Group, Named::group(kinds.first().cloned(), None)))
        }
        (_, None | Some(Expr::Name(_)), _) | (ExpressionSlot::Actor, ..) => None,
        (ExpressionSlot::Description(index), Some(expr), _) => step
            .is_some_and(|step| is_place(game, step, index))
            .then(|| (NamedKind::Place, expr.clone())),
        (_, Some(expr), _) => Some((NamedKind::Condition, expr.clone())),
    };
    let mut group = None;
    if let Some(expr) = expr {
        expr.walk(&mut |part| match part {
            _ if group.is_some() => {}
            Expr::Pick(pick) => group = Some(Named::group(pick.kind.clone(), pick.filter.clone())),
            Expr::Quantified(all) if all.variable.is_none() => {
                group = Some(Named::group(all.kind.clone(), Some(all.condition.clone())))
            }
            _ => {}
        });
    }
    whole.into_iter().chain(group.map(|group| (NamedKind::Group, group))).collect()
}
