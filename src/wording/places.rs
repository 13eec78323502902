//! Places and directions: "a free spot 4 steps from our nearest Base".

use super::{
    Wording,
    english::listed,
    values::{constant, number_of},
};
use crate::game::{
    Expr,
    expr::{Function, Term},
};

fn steps(number: f64) -> String {
    let rounded = (number * 100.0).round() / 100.0;
    format!("{rounded} step{}", if rounded == 1.0 { "" } else { "s" })
}

impl Wording<'_> {
    /// `None` for a function that gives no place, or whose numbers are not constants.
    pub(super) fn place(&self, function: Function, args: &[Expr]) -> Option<String> {
        match (function, args) {
            (Function::Free, [place, ..]) => {
                let words = self.value(place);
                Some(match words.strip_prefix("the spot ") {
                    Some(rest) if !rest.starts_with('(') => format!("a free spot {rest}"),
                    _ => format!("a free spot near {words}"),
                })
            }
            (Function::Inward | Function::Offset, [anchor, x, y]) => {
                let (anchor, x, y) = (self.value(anchor), number_of(x)?, number_of(y)?);
                Some(match function {
                    _ if x == 0.0 && y == 0.0 => anchor,
                    Function::Inward => inward(&anchor, x, y),
                    _ => offset(&anchor, x, y),
                })
            }
            (Function::Between, [from, to, share]) => {
                let (from, to, share) = (self.value(from), self.value(to), number_of(share)?);
                let percent = (share.abs() * 100.0).round();
                Some(match share {
                    0.5 => format!("the spot halfway from {from} to {to}"),
                    ..0.0 => format!("the spot behind {from}, by {percent}% of the way to {to}"),
                    _ => format!("the spot {percent}% of the way from {from} to {to}"),
                })
            }
            _ => None,
        }
    }

    /// A sum of pulls, to follow "steer".
    pub fn pulls(&self, sum: &Expr) -> String {
        let terms = sum.terms();
        let words = |Term { is_subtracted, weight, value }: &Term| {
            let way = self.pull(value, *is_subtracted);
            if *weight == 1.0 { way } else { format!("{way} (×{})", constant(&(*weight).into())) }
        };
        listed(&terms.iter().map(words).collect::<Vec<_>>(), "and")
    }

    fn pull(&self, pull: &Expr, is_reversed: bool) -> String {
        let each = |things: &Expr| match things {
            Expr::Pick(pick) => self.group(&pick.kind, pick.filter.as_ref()).one("each"),
            other => self.value(other),
        };
        let way = |is_toward: bool| if is_toward != is_reversed { "toward" } else { "away from" };
        match pull {
            Expr::Call(function, args) => match (function, &args[..]) {
                (Function::Toward, [place]) => format!("{} {}", way(true), self.value(place)),
                (Function::Toward, [place, beyond]) => {
                    let (place, beyond) = (self.value(place), self.value(beyond));
                    format!("{} {place} when over {beyond} from it", way(true))
                }
                (Function::Avoid, [things]) => format!("{} {}", way(false), each(things)),
                (Function::Avoid, [things, room]) => {
                    format!("{} {} within {}", way(false), each(things), self.value(room))
                }
                (Function::Dodge, [things, ..]) => {
                    format!("{} the path of {}", way(false), each(things))
                }
                _ => self.along(pull, is_reversed),
            },
            _ => self.along(pull, is_reversed),
        }
    }

    fn along(&self, direction: &Expr, is_reversed: bool) -> String {
        format!("{} {}", if is_reversed { "against" } else { "along" }, self.value(direction))
    }
}

fn inward(anchor: &str, x: f64, y: f64) -> String {
    let way = match x + y {
        0.0 => "to the side of",
        ..0.0 => "behind",
        _ => "in front of",
    };
    format!("the spot {} {way} {anchor}", steps(x.abs() + y.abs()))
}

fn offset(anchor: &str, x: f64, y: f64) -> String {
    let legs = [(x, "right", "left"), (y, "down", "up")].into_iter().filter(|leg| leg.0 != 0.0);
    let legs = legs.map(|(length, ahead, back)| {
        format!("{} {}", steps(length.abs()), if length > 0.0 { ahead } else { back })
    });
    format!("the spot {} from {anchor}", listed(&legs.collect::<Vec<_>>(), "and"))
}
