//! The conditions that menus can build, and the way between them and the condition language.

use crate::game::{
    Expr, Name, Value,
    expr::{Function, Operator, Quantified, Quantifier},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    pub subject: Subject,
    pub test: Test,
}

/// What a clause is about. An entity is `actor` or a parameter.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    /// How many there are of a kind, or of those for which an attribute is true, or false.
    Count {
        kind: Option<Name>,
        only: Option<(Name, bool)>,
    },
    Attribute {
        entity: Expr,
        name: Name,
    },
    Exists(Expr),
    Distance(Expr, Expr),
    Global(Name),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Is(bool),
    /// With a constant or a parameter.
    Compare(Operator, Expr),
}

fn affirmed(condition: Expr, holds: bool) -> Expr {
    if holds { condition } else { Expr::Not(Box::new(condition)) }
}

/// The reverse of [`affirmed`].
fn polarity(condition: &Expr) -> (&Expr, bool) {
    if let Expr::Not(inner) = condition { (inner, false) } else { (condition, true) }
}

impl Clause {
    pub fn to_expr(&self) -> Expr {
        let subject = match self.subject.clone() {
            Subject::Count { kind, only } => {
                let variable = only.as_ref().map(|_| Name::from("one"));
                let each = Expr::Name(variable.clone().unwrap_or_default());
                let condition = only.map_or(Expr::TRUE, |(flag, holds)| affirmed(each.dot(flag), holds));
                Expr::Quantified(Box::new(Quantified { quantifier: Quantifier::Count, variable, kind, condition }))
            }
            Subject::Attribute { entity, name } => entity.dot(name),
            Subject::Exists(entity) => Expr::Call(Function::Exists, vec![entity]),
            Subject::Distance(from, to) => Expr::Call(Function::Distance, vec![from, to]),
            Subject::Global(name) => Expr::Global(name),
        };
        match self.test.clone() {
            Test::Is(holds) => affirmed(subject, holds),
            Test::Compare(operator, operand) => subject.binary(operator, operand),
        }
    }

    /// `None` if menus cannot say it.
    pub fn from_expr(condition: &Expr) -> Option<Self> {
        let is_plain =
            |operand: &Expr| matches!(operand, Expr::Name(_) | Expr::Const(Value::Number(_) | Value::Text(_)));
        match (condition, polarity(condition)) {
            (Expr::Binary(operator, subject, operand), _)
                if Operator::COMPARISONS.contains(operator) && is_plain(operand) =>
            {
                Some(Self {
                    subject: Subject::from_expr(subject)?,
                    test: Test::Compare(*operator, (**operand).clone()),
                })
            }
            (_, (subject, holds)) => Some(Self { subject: Subject::from_expr(subject)?, test: Test::Is(holds) }),
        }
    }

    /// The places in it that can name a parameter.
    pub fn references(&mut self) -> Vec<&mut Expr> {
        let operand = if let Test::Compare(_, operand) = &mut self.test { Some(operand) } else { None };
        let entities = match &mut self.subject {
            Subject::Attribute { entity, .. } | Subject::Exists(entity) => vec![entity],
            Subject::Distance(from, to) => vec![from, to],
            Subject::Count { .. } | Subject::Global(_) => Vec::new(),
        };
        entities.into_iter().chain(operand).collect()
    }
}

impl Subject {
    fn from_expr(subject: &Expr) -> Option<Self> {
        let entity = |entity: &Expr| matches!(entity, Expr::Actor | Expr::Name(_)).then(|| entity.clone());
        Some(match subject {
            Expr::Global(name) => Self::Global(name.clone()),
            Expr::Attribute(owner, name) => Self::Attribute { entity: entity(owner)?, name: name.clone() },
            Expr::Call(Function::Exists, args) => Self::Exists(entity(args.first()?)?),
            Expr::Call(Function::Distance, args) => Self::Distance(entity(args.first()?)?, entity(args.get(1)?)?),
            Expr::Quantified(count) if count.quantifier == Quantifier::Count => {
                let only = match polarity(&count.condition) {
                    _ if count.condition == Expr::TRUE => None,
                    (Expr::Attribute(each, flag), holds)
                        if count.variable.clone().map(Expr::Name).as_ref() == Some(each) =>
                    {
                        Some((flag.clone(), holds))
                    }
                    _ => return None,
                };
                Self::Count { kind: count.kind.clone(), only }
            }
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn through_menus(text: &str) -> Option<String> {
        Clause::from_expr(&text.parse().unwrap()).map(|clause| clause.to_expr().to_string())
    }

    #[test]
    fn what_menus_can_say_comes_back_unchanged() {
        for text in [
            "not exists(unit)",
            "item.delivered",
            "globals.gold >= amount",
            "distance(actor, spot) <= 2",
            "door.colour == \"red\"",
        ] {
            assert_eq!(through_menus(text).as_deref(), Some(text));
        }
        assert_eq!(
            through_menus("count(p in parcel: not p.sent) == 0").unwrap(),
            "count(one in parcel: not one.sent) == 0"
        );
    }

    #[test]
    fn anything_else_is_left_as_text() {
        for text in ["item.inside.open", "all(p in parcel: p.sent)", "count(p in parcel: item.sent) > 1", "a.x > b.x"] {
            assert_eq!(through_menus(text), None, "{text}");
        }
    }
}
