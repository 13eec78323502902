//! Action costs: `(increase (total-cost) AMOUNT)`, the values of functions, and `:metric`.

use super::{Effect, ObjectId, Pddl, Term, names::PddlReader, tree::Node};
use crate::story::{Diagnostic, SourceSpan};

/// Sums of amounts up to this are exact enough.
const MAX_AMOUNT: f64 = 1e15;

/// What an action adds to the total cost.
#[derive(Clone, Debug)]
pub enum Amount {
    Number(f64),
    Function(String, Vec<Term>),
    Sum(Vec<Amount>),
    Product(Vec<Amount>),
}

impl Amount {
    /// The number of its parts.
    pub fn size(&self) -> usize {
        match self {
            Self::Number(_) | Self::Function(..) => 1,
            Self::Sum(parts) | Self::Product(parts) => {
                1 + parts.iter().map(Self::size).sum::<usize>()
            }
        }
    }
}

impl Pddl {
    /// `None` if it needs a function's value that the problem does not give.
    pub fn amount(&self, amount: &Amount, object: &impl Fn(Term) -> ObjectId) -> Option<f64> {
        let each = |part| self.amount(part, object);
        let value = match amount {
            Amount::Number(number) => *number,
            Amount::Function(name, terms) => {
                let args: Vec<ObjectId> = terms.iter().copied().map(object).collect();
                *self.functions.get(name)?.get(&args)?
            }
            Amount::Sum(parts) => parts.iter().map(each).sum::<Option<f64>>()?,
            Amount::Product(parts) => {
                parts.iter().try_fold(1.0, |all, it| Some((all * each(it)?).min(MAX_AMOUNT)))?
            }
        };
        Some(value.min(MAX_AMOUNT))
    }
}

pub(super) fn is_total_cost(node: &Node) -> bool {
    node.word().unwrap_or(node.head()) == "total-cost"
}

fn number(node: &Node) -> Result<f64, Diagnostic> {
    let number = node.word().and_then(|word| word.parse().ok());
    let refuse =
        || node.span.error(format!("a cost must be a number from 0 to 1e15, and not {node}"));
    number.filter(|number| (0.0..=MAX_AMOUNT).contains(number)).ok_or_else(refuse)
}

impl PddlReader {
    /// What `read` gave, or `None` and a warning. A story can be planned whatever is wrong with its
    /// costs.
    fn or_left_out<T>(&mut self, read: Result<T, Diagnostic>) -> Option<T> {
        read.map_err(|note| self.warn(note.span, format!("{}; it is left out", note.message))).ok()
    }

    fn terms(&mut self, call: &Node) -> Result<Vec<Term>, Diagnostic> {
        call.rest().iter().map(|term| self.term(term)).collect()
    }

    fn amount(&mut self, node: &Node) -> Result<Amount, Diagnostic> {
        let mut parts = || node.rest().iter().map(|it| self.amount(it)).collect::<Result<_, _>>();
        match node.head() {
            "" => number(node).map(Amount::Number),
            "+" => parts().map(Amount::Sum),
            "*" => parts().map(Amount::Product),
            head @ ("-" | "/" | "total-cost") => Err(node.head_span().error(format!(
                "a cost is made of numbers, fixed functions, + and *, and this one has {head}"
            ))),
            name => {
                self.used_functions.push((name.into(), node.head_span()));
                Ok(Amount::Function(name.into(), self.terms(node)?))
            }
        }
    }

    /// Reads `(increase (total-cost) AMOUNT)`.
    pub fn cost(&mut self, node: &Node) -> Option<Effect> {
        self.first_cost.get_or_insert(node.span);
        let amount = match node.rest() {
            [_, amount] => self.amount(amount),
            _ => Err(node.head_span().error("increase takes (total-cost) and one amount")),
        };
        self.or_left_out(amount).map(Effect::Cost)
    }

    /// Reads the two sides of `(= (FUNCTION OBJECT ...) NUMBER)`.
    pub fn function_value(&mut self, call: &Node, value: &Node) {
        let read = self.terms(call).and_then(|terms| Ok((terms, number(value)?)));
        let Some((terms, value)) = self.or_left_out(read) else { return };
        let objects = terms.into_iter().filter_map(|term| match term {
            Term::Object(object) => Some(object),
            Term::Variable(_) => None,
        });
        let values = self.pddl.functions.entry(call.head().into()).or_default();
        if values.insert(objects.collect(), value).is_some_and(|earlier| earlier != value) {
            self.warn(call.span, format!("{call} has two values; the later is used"));
        }
    }

    /// Decides whether costs count, once every section has been read.
    pub fn finish_costs(&mut self, metric: Option<&Node>) {
        let same = "so every step counts the same";
        let is_minimised = |it: &Node| it.rest().first().and_then(Node::word) == Some("minimize");
        match (metric.map(|it| (it, it.rest(), is_minimised(it))), self.first_cost) {
            (Some((_, [_, what], true)), first) if is_total_cost(what) => {
                self.pddl.has_costs = first.is_some();
            }
            (Some((_, [_, what], true)), _)
                if what.word().unwrap_or(what.head()) == "total-time" => {}
            (Some((metric, ..)), _) => {
                self.warn(
                    metric.head_span(),
                    format!("only minimize (total-cost) is supported, {same}"),
                );
            }
            (None, Some(span)) => {
                self.warn(
                    span,
                    format!("the problem has no (:metric minimize (total-cost)), {same}"),
                );
            }
            (None, None) => {}
        }
        let used: Vec<(String, SourceSpan)> = std::mem::take(&mut self.used_functions);
        for (name, span) in used {
            if self.pddl.has_costs && !self.pddl.functions.contains_key(&name) {
                self.warn(
                    span,
                    format!("the problem gives {name} no value, so this action cannot happen"),
                );
            }
        }
    }
}
