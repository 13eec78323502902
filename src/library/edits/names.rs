//! The author's names for places, groups and conditions.
//!
//! A name stands for an expression. The behaviors keep the expression itself, so a name changes
//! how they read and what is learned next, but never how they run.

use serde::{Deserialize, Serialize};

use super::{Change, Edit};
use crate::{
    game::{
        Error, Expr, Name,
        expr::{Function, Pick, Rank, is_unprintable},
    },
    library::{Behavior, Library},
};

const LONGEST_NAME: usize = 60;

/// A name that the author gave to an expression.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Named {
    /// As it reads in a sentence: "the rally point". That of a group is in the singular.
    pub name: String,
    pub kind: NamedKind,
    /// For a group, a description of any of its members.
    pub meaning: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum NamedKind {
    Place,
    Group,
    Condition,
}

impl NamedKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Place => "place",
            Self::Group => "group",
            Self::Condition => "condition",
        }
    }
}

/// Whether two expressions are the same, however they spell the attributes of `it`.
fn is_same(a: &Expr, b: &Expr) -> bool {
    let bare = |expr: &Expr| {
        expr.rewritten(&|part| match part {
            Expr::Attribute(owner, name) if **owner == Expr::It => Some(Expr::Name(name.clone())),
            _ => None,
        })
    };
    a == b || bare(a) == bare(b)
}

/// A bare landmark is not taken for the place beside it, since it has other uses.
fn centre_of(place: &Expr) -> &Expr {
    match place {
        Expr::Call(Function::Free, args) if let Some(inner @ Expr::Call(..)) = args.first() => {
            inner
        }
        _ => place,
    }
}

impl Named {
    /// The meaning of a group with this kind and filter.
    pub fn group(kind: Option<Name>, filter: Option<Expr>) -> Expr {
        Pick { kind, rank: Rank::Any, filter: filter.filter(|it| *it != Expr::TRUE) }.into()
    }

    /// Whether this is the place or the condition that it names.
    pub fn is(&self, expr: &Expr) -> bool {
        self.kind != NamedKind::Group
            && (is_same(&self.meaning, expr) || is_same(self.centre(), expr))
    }

    /// A place without its search for a free cell, which moves away from those who have arrived.
    pub fn centre(&self) -> &Expr {
        centre_of(&self.meaning)
    }

    pub fn members(&self) -> Option<&Pick> {
        match (self.kind, &self.meaning) {
            (NamedKind::Group, Expr::Pick(pick)) => Some(pick),
            _ => None,
        }
    }

    /// If all that pass these tests are in the group, the tests that the group does not make.
    pub fn tests_left<'e>(&self, kind: &Option<Name>, tests: &[&'e Expr]) -> Option<Vec<&'e Expr>> {
        let members = self.members().filter(|members| members.kind == *kind)?;
        let mut left = tests.to_vec();
        for own in members.filter.iter().flat_map(Expr::conjuncts) {
            left.remove(left.iter().position(|test| is_same(test, own))?);
        }
        Some(left)
    }

    /// A copy of `expr` that has `new` wherever it had this name's meaning.
    fn replaced_in(&self, expr: &Expr, new: &Expr) -> Expr {
        let like = |part: &Expr| if is_same(&self.meaning, part) { new } else { centre_of(new) };
        expr.rewritten(&|part| self.is(part).then(|| like(part).clone()))
    }
}

impl Library {
    pub fn names(&self) -> Vec<Named> {
        let named = |edit: &Edit| match &edit.change {
            Change::Term(named) => Some(named.clone()),
            _ => None,
        };
        self.edits.changes.iter().filter_map(named).collect()
    }

    /// Gives a name, in place of any other for the same thing.
    pub fn give_name(&mut self, named: Named) -> Result<(), Error> {
        let name = named.name.trim().to_owned();
        if name.is_empty() || name.contains(is_unprintable) || name.chars().count() > LONGEST_NAME {
            return Err(Error::new(format!("a name is one line of 1 to {LONGEST_NAME} letters")));
        }
        let is_for_it =
            |old: &Named| old.kind == named.kind && is_same(&old.meaning, &named.meaning);
        if let Some(old) = self.names().iter().find(|old| old.name == name && !is_for_it(old)) {
            return Err(Error::new(format!(
                "\"{name}\" already names another {}",
                old.kind.noun()
            )));
        }
        self.edits
            .changes
            .retain(|edit| !matches!(&edit.change, Change::Term(old) if is_for_it(old)));
        self.edits.changes.push(Edit::of_library(Change::Term(Named { name, ..named })));
        Ok(())
    }

    /// Gives a named place or condition another meaning, in every behavior that uses it.
    pub fn redefine(&mut self, old: &Named, meaning: &Expr) -> Result<(), Vec<Error>> {
        let mut wanted: Vec<Behavior> = self.edited_behaviors();
        for behavior in &mut wanted {
            let Behavior { precondition, alive, suits, steps, .. } = behavior;
            let of_steps = steps.iter_mut().flat_map(|step| {
                let descriptions = step.args.iter_mut().map(|arg| &mut arg.description);
                descriptions.chain(&mut step.guard).chain(&mut step.unless)
            });
            for expr in [precondition, alive, suits].into_iter().flatten().chain(of_steps) {
                *expr = old.replaced_in(expr, meaning);
            }
        }
        self.revise(&wanted)?;
        for edit in &mut self.edits.changes {
            if let Change::Term(named) = &mut edit.change {
                named.meaning = old.replaced_in(&named.meaning, meaning);
            }
        }
        Ok(())
    }
}
