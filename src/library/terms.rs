//! The kinds, attributes and globals that states have, and that expressions speak of.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use rustc_hash::FxHashSet;

use crate::game::{Expr, Game, Name, Record, State, expr::Rank, names_position};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Term {
    Kind(Name),
    Attribute(Name),
    Global(Name),
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Kind(name) => write!(f, "the kind {name}"),
            Self::Attribute(name) => write!(f, "the attribute {name}"),
            Self::Global(name) => write!(f, "the global {name}"),
        }
    }
}

/// The terms that some states have. An attribute comes with the kinds that carry it.
#[derive(Default)]
pub struct Vocabulary(BTreeMap<Term, BTreeSet<Name>>);

impl Vocabulary {
    pub fn of_states<'a>(states: impl IntoIterator<Item = &'a State>) -> Self {
        let nothing = State::default();
        let (mut terms, mut before) = (BTreeMap::<Term, BTreeSet<Name>>::new(), &nothing);
        // Entities of one shape share their list of names, so nearly all add nothing.
        let mut shapes = FxHashSet::default();
        for state in states {
            let changed = state.changed_since(before);
            for entity in
                changed.filter(|it| shapes.insert((&it.kind, it.attributes.slots().as_ptr())))
            {
                terms.entry(Term::Kind(entity.kind.clone())).or_default();
                for (name, _) in entity.attributes.iter() {
                    terms
                        .entry(Term::Attribute(name.clone()))
                        .or_default()
                        .insert(entity.kind.clone());
                }
            }
            terms.extend(
                state
                    .globals()
                    .iter()
                    .map(|(name, _)| (Term::Global(name.clone()), BTreeSet::new())),
            );
            before = state;
        }
        Self(terms)
    }

    /// With the attributes of these events too.
    #[must_use]
    pub fn with_events<'a>(mut self, events: impl IntoIterator<Item = &'a Record>) -> Self {
        for (name, _) in events.into_iter().flat_map(Record::iter) {
            self.0.entry(Term::Attribute(name.clone())).or_default();
        }
        self
    }

    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.0.keys()
    }

    /// A condition may spell a dotted name as a path, whose steps are then terms of their own.
    pub fn has(&self, term: &Term) -> bool {
        let is_step = |known: &Term| match (known, term) {
            (
                Term::Attribute(whole) | Term::Global(whole),
                Term::Attribute(step) | Term::Global(step),
            ) => whole.contains('.') && whole.split('.').any(|own| *step == own),
            _ => false,
        };
        self.0.contains_key(term) || self.terms().any(is_step)
    }

    /// The attributes that `earlier` gave to a kind that this has too, and that this does not have.
    pub fn dropped_since<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = &'a Term> {
        let has_kind = |kind: &Name| self.has(&Term::Kind(kind.clone()));
        let dropped = earlier
            .0
            .iter()
            .filter(move |(term, kinds)| !self.has(term) && kinds.iter().any(has_kind));
        dropped.map(|(term, _)| term)
    }
}

/// What an expression reads from states, by itself or through derived attributes. `names` are its parameters.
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
