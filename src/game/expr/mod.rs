//! The one small language of conditions (`item.fragile`) and descriptions (`nearest parcel where
//! not delivered`).
//!
//! Text is parsed once into an [`Expr`], which prints back as the same text. Evaluation cannot
//! fail: whatever makes no sense in a state is null, which counts as false.

mod context;
mod datum;
mod eval;
mod functions;
mod lex;
mod motion;
mod nearest;
mod nested;
mod parse;
mod pick;
mod placement;
mod position_cache;
mod print;
mod reads;
mod scan;
mod sum;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub use context::{Bound, Context};
pub use datum::Datum;
pub use functions::Function;
pub use lex::continues_word;
pub use parse::{Parsed, Parser, SyntaxError};
pub use pick::{Pick, Rank, similarity};
pub use placement::{free_neighbours, inward_signs};
pub use position_cache::PositionCache;
pub use print::{Word, is_unprintable};
pub use reads::{Reads, Tracker};
pub use sum::Term;

use super::{Name, Value};

/// A parsed condition, formula or description. Get one with `str::parse`, and evaluate it with a
/// [`Context`].
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Const(Value),
    Actor,
    /// The entity being considered by the innermost `where` or rank.
    It,
    /// In a guard, the first entity or position among the step's own arguments.
    Chosen,
    /// A quantifier's variable, else a parameter, else an attribute of `it`.
    Name(Name),
    Global(Name),
    Attribute(Box<Expr>, Name),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Call(Function, Vec<Expr>),
    Quantified(Box<Quantified>),
    Pick(Box<Pick>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Operator {
    pub const COMPARISONS: [Self; 6] =
        [Self::Equal, Self::Unequal, Self::Less, Self::AtMost, Self::Greater, Self::AtLeast];

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Or => "or",
            Self::And => "and",
            Self::Equal => "==",
            Self::Unequal => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
        }
    }
}

/// `all(p in parcel: p.delivered)`, or without a variable, `count(parcel where delivered)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Quantified {
    pub quantifier: Quantifier,
    pub variable: Option<Name>,
    /// `None` is the kind `entity`, which is everything.
    pub kind: Option<Name>,
    pub condition: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    All,
    Any,
    Count,
}

impl Expr {
    pub const TRUE: Self = Self::Const(Value::Bool(true));

    pub fn constant(value: impl Into<Value>) -> Self {
        Self::Const(value.into())
    }

    #[must_use]
    pub fn dot(self, attribute: impl Into<Name>) -> Self {
        Self::Attribute(Box::new(self), attribute.into())
    }

    #[must_use]
    pub fn binary(self, operator: Operator, right: Self) -> Self {
        Self::Binary(operator, Box::new(self), Box::new(right))
    }

    #[must_use]
    pub fn negated(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            Self::Binary(Operator::Equal, left, right) => {
                Self::Binary(Operator::Unequal, left, right)
            }
            Self::Binary(Operator::Unequal, left, right) => {
                Self::Binary(Operator::Equal, left, right)
            }
            other => Self::Not(Box::new(other)),
        }
    }

    /// The conditions joined by `and`; `None` if there are none.
    pub fn all(conditions: impl IntoIterator<Item = Self>) -> Option<Self> {
        let parts = conditions
            .into_iter()
            .flat_map(|condition| condition.conjuncts().into_iter().cloned().collect::<Vec<_>>());
        parts.reduce(|left, right| left.binary(Operator::And, right))
    }

    /// `quantifier(kind where condition)`.
    pub fn quantified(quantifier: Quantifier, kind: Option<Name>, condition: Option<Self>) -> Self {
        let condition = condition.unwrap_or(Self::TRUE);
        Self::Quantified(Box::new(Quantified { quantifier, variable: None, kind, condition }))
    }

    /// The parts that `and` joins.
    pub fn conjuncts(&self) -> Vec<&Self> {
        match self {
            Self::Binary(Operator::And, left, right) => {
                [left.conjuncts(), right.conjuncts()].concat()
            }
            other => vec![other],
        }
    }

    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Const(_)
            | Self::Actor
            | Self::It
            | Self::Chosen
            | Self::Name(_)
            | Self::Global(_) => Vec::new(),
            Self::Attribute(inner, _) | Self::Not(inner) | Self::Negate(inner) => vec![inner],
            Self::Binary(_, left, right) => vec![left, right],
            Self::Call(_, args) => args.iter().collect(),
            Self::Quantified(quantified) => vec![&quantified.condition],
            Self::Pick(pick) => pick.rank.operand().into_iter().chain(&pick.filter).collect(),
        }
    }

    pub fn children_mut(&mut self) -> Vec<&mut Self> {
        match self {
            Self::Const(_)
            | Self::Actor
            | Self::It
            | Self::Chosen
            | Self::Name(_)
            | Self::Global(_) => Vec::new(),
            Self::Attribute(inner, _) | Self::Not(inner) | Self::Negate(inner) => vec![inner],
            Self::Binary(_, left, right) => vec![left, right],
            Self::Call(_, args) => args.iter_mut().collect(),
            Self::Quantified(quantified) => vec![&mut quantified.condition],
            Self::Pick(pick) => {
                pick.rank.operand_mut().into_iter().chain(&mut pick.filter).collect()
            }
        }
    }

    /// Calls `visit` on this expression and on every part of it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        for child in self.children() {
            child.walk(visit);
        }
    }

    pub fn contains(&self, test: impl Fn(&Self) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |part| found |= test(part));
        found
    }

    /// A copy in which each outermost part for which `replace` has an answer is replaced by it.
    #[must_use]
    pub fn rewritten(&self, replace: &impl Fn(&Self) -> Option<Self>) -> Self {
        replace(self).unwrap_or_else(|| {
            let mut copy = self.clone();
            for child in copy.children_mut() {
                *child = child.rewritten(replace);
            }
            copy
        })
    }

    /// A copy that names an entity by its new id. The name of an action or event, and a kind, are
    /// no ids.
    #[must_use]
    pub fn with_id_renamed(&self, old: &Name, new: &Name) -> Self {
        let is_kind = |it: &Self| matches!(it, Self::Name(name) | Self::Attribute(_, name) if *name == "kind");
        let kept = match self {
            Self::Const(Value::Text(id)) if id == old => return Self::constant(new.clone()),
            Self::Binary(_, left, right) if is_kind(left) || is_kind(right) => return self.clone(),
            Self::Call(
                Function::Since | Function::Ever | Function::Underway | Function::Latest,
                _,
            ) => 1,
            _ => 0,
        };
        let mut copy = self.clone();
        for child in copy.children_mut().into_iter().skip(kept) {
            *child = child.with_id_renamed(old, new);
        }
        copy
    }

    /// A copy in which the keyword `it`, `chosen` or `actor` refers to the parameter or variable
    /// `name`, if that is what it is called.
    #[must_use]
    pub fn shadowed_by(&self, name: &Name) -> Self {
        let word = match name.as_str() {
            "it" => Self::It,
            "chosen" => Self::Chosen,
            "actor" => Self::Actor,
            _ => return self.clone(),
        };
        self.rewritten(&|part| (*part == word).then(|| Self::Name(name.clone())))
    }

    /// The names that refer to nothing: they are not in `params`, not variables, and not inside a
    /// description, where they would be attributes of `it`.
    pub fn unknown_names(&self, params: &[Name]) -> Vec<Name> {
        match self {
            Self::Name(name) if !params.contains(name) => vec![name.clone()],
            Self::Pick(_) => Vec::new(),
            Self::Quantified(quantified) => match &quantified.variable {
                Some(variable) => quantified
                    .condition
                    .unknown_names(&[params, std::slice::from_ref(variable)].concat()),
                None => Vec::new(),
            },
            other => {
                other.children().into_iter().flat_map(|child| child.unknown_names(params)).collect()
            }
        }
    }
}

impl Serialize for Expr {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Expr {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
