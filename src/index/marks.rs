//! The places, ranges and targets that an expression is about, for drawing on a board.

use crate::game::{
    Context, Expr, Metric, Name, Point,
    expr::{Datum, Function, Operator},
};

/// More members of a group than this would only clutter the board.
const MOST_MEMBERS: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    /// The entity that a description picks out.
    Target(Point),
    Place(Point),
    /// What a place is measured from, or a condition looks at.
    Landmark(Point),
    /// One of those that are counted or chosen among.
    Member(Point),
    Range {
        centre: Point,
        radius: f64,
        metric: Metric,
    },
}

impl Mark {
    /// What the whole expression gives comes last, so that it is drawn on top.
    pub fn all<'a>(context: &Context<'a>, expr: &'a Expr) -> Vec<Self> {
        let mut marks = Vec::new();
        add_parts(context, expr, &mut marks);
        let datum = context.eval(expr);
        let is_direction = expr.contains(|part| {
            matches!(
                part,
                Expr::Call(
                    Function::Toward | Function::Avoid | Function::Dodge | Function::Velocity,
                    _
                )
            )
        });
        let point = context.position(&datum).filter(|_| datum.number().is_none() && !is_direction);
        marks.extend(point.map(if datum.point().is_some() { Self::Place } else { Self::Target }));
        marks
    }

    pub fn point(self) -> Point {
        match self {
            Self::Target(at) | Self::Place(at) | Self::Landmark(at) | Self::Member(at) => at,
            Self::Range { centre, .. } => centre,
        }
    }
}

fn add_parts<'a>(context: &Context<'a>, expr: &'a Expr, marks: &mut Vec<Mark>) {
    match expr {
        Expr::Pick(pick) => add_members(context, &pick.kind, pick.filter.as_ref(), marks),
        Expr::Quantified(all) if all.variable.is_none() => {
            add_members(context, &all.kind, Some(&all.condition), marks)
        }
        Expr::Quantified(_) => {}
        _ => {
            marks.extend(range(context, expr));
            for part in expr.children() {
                if let Datum::Entity(entity) = context.eval(part) {
                    marks.extend(
                        entity.position.filter(|_| *part != Expr::Actor).map(Mark::Landmark),
                    );
                } else {
                    add_parts(context, part, marks);
                }
            }
        }
    }
}

fn add_members<'a>(
    context: &Context<'a>,
    kind: &Option<Name>,
    filter: Option<&'a Expr>,
    marks: &mut Vec<Mark>,
) {
    let members = context.state.of_kind(kind.as_ref());
    let members =
        members.filter(|it| filter.is_none_or(|filter| context.eval_on(filter, it).holds()));
    marks.extend(members.filter_map(|it| it.position).take(MOST_MEMBERS).map(Mark::Member));
    marks.extend(
        filter.into_iter().flat_map(Expr::conjuncts).filter_map(|test| range(context, test)),
    );
}

/// For a comparison of a distance with a limit, that limit around the first end that is somewhere.
fn range<'a>(context: &Context<'a>, test: &'a Expr) -> Option<Mark> {
    let Expr::Binary(operator, distance, limit) = test else { return None };
    let Expr::Call(function @ (Function::Steps | Function::Distance), ends) = &**distance else {
        return None;
    };
    let radius =
        context.eval(limit).number().filter(|_| Operator::COMPARISONS.contains(operator))?;
    let centre = ends.iter().find_map(|end| context.position(&context.eval(end)))?;
    let metric = if *function == Function::Steps { Metric::Steps } else { Metric::Straight };
    Some(Mark::Range { centre, radius, metric })
}
