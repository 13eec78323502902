//! The kinds, attributes and globals that an expression refers to.

use std::collections::BTreeSet;

use crate::game::{Expr, Game, Name, expr::Rank, names_position, vocabulary::Term};

/// What an expression reads from states, by itself or through derived attributes. `names` are its
/// parameters.
pub fn terms_of(expr: &Expr, names: &[Name], game: &Game) -> BTreeSet<Term> {
    let (mut terms, mut expanded) = (BTreeSet::new(), Vec::new());
    let mut pending = direct_terms(expr, names);
    while let Some(term) = pending.pop() {
        let Term::Attribute(name) = &term else {
            terms.insert(term);
            continue;
        };
        let derived: Vec<_> = game.derived.iter().filter(|derived| derived.name == *name).collect();
        if derived.is_empty() && !matches!(name.as_str(), "id" | "kind") && !names_position(name) {
            terms.insert(term);
        } else if !expanded.contains(&term) {
            pending.extend(derived.iter().flat_map(|derived| direct_terms(&derived.value, &[])));
            expanded.push(term);
        }
    }
    terms
}

fn direct_terms(expr: &Expr, names: &[Name]) -> Vec<Term> {
    let (mut terms, mut names) = (Vec::new(), names.to_vec());
    expr.walk(&mut |part| match part {
        Expr::Name(name) if !names.contains(name) => terms.push(Term::Attribute(name.clone())),
        Expr::Attribute(_, name) => terms.push(Term::Attribute(name.clone())),
        Expr::Global(name) => terms.push(Term::Global(name.clone())),
        Expr::Quantified(quantified) => {
            names.extend(quantified.variable.clone());
            terms.extend(quantified.kind.clone().map(Term::Kind));
        }
        Expr::Pick(pick) => {
            terms.extend(pick.kind.clone().map(Term::Kind));
            if let Rank::Like(model) = &pick.rank {
                terms.extend(model.iter().map(|(name, _)| Term::Attribute(name.clone())));
            }
        }
        _ => {}
    });
    terms
}
