//! Conditions and effects.

use super::{Atom, Effect, Formula, TypeId, costs::is_total_cost, names::PddlReader, tree::Node};
use crate::story::Diagnostic;

/// The unsupported PDDL feature that this keyword belongs to, if any.
fn unsupported(head: &str) -> Option<&'static str> {
    Some(match head {
        "<" | ">" | "<=" | ">=" | "increase" | "decrease" | "assign" | "scale-up"
        | "scale-down" => "numeric fluents",
        "oneof" | "unknown" | "probabilistic" => "uncertain outcomes",
        "preference" => "preferences",
        "always" | "sometime" | "within" | "at-most-once" | "sometime-after"
        | "sometime-before" => "constraints",
        "believes" => "beliefs",
        _ => return None,
    })
}

fn exactly<'a, const N: usize>(node: &'a Node, what: &str) -> Result<&'a [Node; N], Diagnostic> {
    let refuse = |_| {
        node.head_span().error(format!(
            "{} takes {what}, and has {}",
            node.head(),
            node.rest().len()
        ))
    };
    node.rest().try_into().map_err(refuse)
}

impl PddlReader {
    pub fn atom(&mut self, node: &Node) -> Result<Atom, Diagnostic> {
        let name = node
            .list("a fact")?
            .first()
            .ok_or_else(|| node.span.error("these brackets hold no fact"))?;
        let (span, name) = (name.span, name.name("a predicate's name")?);
        let is_nested = node.rest().iter().any(|it| it.word().is_none());
        if let Some(feature) =
            unsupported(name).filter(|_| is_nested || name.starts_with(['<', '>']))
        {
            return Err(span.error(format!("{feature} ({name}) are not supported")));
        } else if ["and", "or", "not", "imply", "when", "forall", "exists", "="].contains(&name) {
            return Err(
                span.error(format!("{name} cannot stand here, where a plain fact is expected"))
            );
        } else if name.starts_with(['?', ':']) {
            return Err(span.error(format!("{name} cannot be the name of a predicate")));
        }
        let terms =
            node.rest().iter().map(|term| self.term(term)).collect::<Result<Vec<_>, _>>()?;
        Ok(Atom { predicate: self.predicate(name, terms.len(), span)?, terms })
    }

    /// The lists in a pair of brackets that has no word at its head.
    fn bare_list<'a>(&mut self, node: &'a Node, what: &str) -> Result<&'a [Node], Diagnostic> {
        let items = node.list(what)?;
        if !items.is_empty() {
            self.warn(node.span, "these brackets start with no word; they are read as (and ...)");
        }
        Ok(items)
    }

    /// The variables of a quantifier, and what `read` makes of its body with them in scope.
    fn quantified<T>(
        &mut self,
        node: &Node,
        read: impl FnOnce(&mut Self, &Node) -> Result<T, Diagnostic>,
    ) -> Result<(Vec<Vec<TypeId>>, T), Diagnostic> {
        let [variables, body] = exactly(node, "two parts, its variables and a body")?;
        let outer = self.scope.len();
        let variables = self.variables(variables.list("a list of variables")?)?;
        let body = read(self, body)?;
        self.scope.truncate(outer);
        Ok((variables.into_iter().rev().map(|variable| variable.types).collect(), body))
    }

    /// The condition, or its negation unless it `holds`.
    pub fn formula(&mut self, node: &Node, holds: bool) -> Result<Formula, Diagnostic> {
        let join =
            |all: bool, parts| if all == holds { Formula::All(parts) } else { Formula::Any(parts) };
        Ok(match node.head() {
            "" => {
                let parts = self.bare_list(node, "a condition")?;
                join(true, self.formulas(parts, holds)?)
            }
            head @ ("and" | "or") => join(head == "and", self.formulas(node.rest(), holds)?),
            "not" => self.formula(&exactly::<1>(node, "one condition")?[0], !holds)?,
            "imply" | "implies" if node.rest().iter().all(|it| it.word().is_none()) => {
                let [given, then] = exactly(node, "two conditions")?;
                join(false, vec![self.formula(given, !holds)?, self.formula(then, holds)?])
            }
            head @ ("forall" | "exists") => {
                let (variables, body) =
                    self.quantified(node, |reader, body| reader.formula(body, holds))?;
                let wrap =
                    if (head == "forall") == holds { Formula::Forall } else { Formula::Exists };
                variables.into_iter().fold(body, |body, types| wrap(types, Box::new(body)))
            }
            "=" => match exactly(node, "two arguments")? {
                [left, right] if left.word().is_some() && right.word().is_some() => {
                    Formula::Equal(holds, self.term(left)?, self.term(right)?)
                }
                _ => {
                    return Err(node
                        .head_span()
                        .error("numeric fluents (= on a function) are not supported"));
                }
            },
            _ => self.fact(node)?.map_or(Formula::TRUE, |atom| Formula::Atom(holds, atom)),
        })
    }

    pub fn formulas(&mut self, nodes: &[Node], holds: bool) -> Result<Vec<Formula>, Diagnostic> {
        nodes.iter().map(|node| self.formula(node, holds)).collect()
    }

    pub fn effects(&mut self, nodes: &[Node]) -> Result<Vec<Effect>, Diagnostic> {
        let mut effects = Vec::new();
        for node in nodes {
            match node.head() {
                "" => {
                    let parts = self.bare_list(node, "an effect")?;
                    effects.extend(self.effects(parts)?);
                }
                "and" => effects.extend(self.effects(node.rest())?),
                "not" => {
                    let [fact] = exactly(node, "one fact")?;
                    effects.extend(self.fact(fact)?.map(|atom| Effect::Set(false, atom)));
                }
                "when" => {
                    let [condition, _] = exactly(node, "two parts, a condition and an effect")?;
                    effects.push(Effect::When(
                        self.formula(condition, true)?,
                        self.effects(&node.rest()[1..])?,
                    ));
                }
                "forall" => {
                    let read =
                        |reader: &mut Self, body: &Node| reader.effects(std::slice::from_ref(body));
                    let (variables, body) = self.quantified(node, read)?;
                    effects.extend(
                        variables
                            .into_iter()
                            .fold(body, |body, types| vec![Effect::Forall(types, body)]),
                    );
                }
                "increase" if node.rest().first().is_some_and(is_total_cost) => {
                    effects.extend(self.cost(node));
                }
                _ => effects.extend(self.fact(node)?.map(|atom| Effect::Set(true, atom))),
            }
        }
        Ok(effects)
    }
}
