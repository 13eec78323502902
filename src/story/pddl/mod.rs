//! Reads PDDL as story authors write it: a slip with only one meaning gets a warning, and anything
//! else an error.

mod actions;
mod axioms;
mod costs;
mod derived;
mod foreign;
mod formulas;
mod intentions;
mod names;
pub mod outline;
mod sections;
pub mod tree;

pub use costs::Amount;
pub use foreign::foreign_language;
pub use intentions::{Attitude, Expression, Modal};
use rustc_hash::FxHashMap;
pub use sections::define;

use super::SourceSpan;

pub type ObjectId = u32;
pub type PredicateId = u32;
pub type TypeId = usize;

/// A domain together with its problem, with every name resolved.
#[derive(Clone, Debug, Default)]
pub struct Pddl {
    /// The first is `object`.
    pub types: Vec<Type>,
    pub objects: Vec<Object>,
    pub predicates: Vec<Predicate>,
    pub actions: Vec<Action>,
    /// The axioms that change facts whenever their context holds, which is their precondition.
    pub axioms: Vec<Action>,
    /// The rules of recursive predicates, lowest stratum first. Each has one fact as its effect.
    pub rules: Vec<Action>,
    pub start: Vec<Atom>,
    /// The parts that `and` joins.
    pub goal: Vec<Goal>,
    /// Whether the problem asks for the lowest total cost.
    pub has_costs: bool,
    /// For each function that a cost may use, its value for some arguments.
    functions: FxHashMap<String, FxHashMap<Vec<ObjectId>, f64>>,
    type_ids: FxHashMap<String, TypeId>,
    object_ids: FxHashMap<String, ObjectId>,
    /// By name and number of arguments.
    predicate_ids: FxHashMap<(String, usize), PredicateId>,
}

#[derive(Clone, Debug)]
pub struct Type {
    pub parents: Vec<TypeId>,
}

#[derive(Clone, Debug)]
pub struct Object {
    pub name: String,
    /// Empty if it was never declared.
    pub types: Vec<TypeId>,
    /// The goal that it stands for, if it is not one of the author's objects.
    pub expression: Option<Expression>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// With its question mark.
    pub name: String,
    /// Any one of them will do.
    pub types: Vec<TypeId>,
}

#[derive(Clone, Debug)]
pub struct Predicate {
    pub name: String,
    pub params: Vec<Variable>,
    /// For a derived predicate that is not recursive, the condition on its parameters that it stands
    /// for.
    pub definition: Option<Formula>,
    /// For a recursive predicate, a number that it shares with those that it is derived through in a
    /// cycle. Any other that it uses has a lower one.
    pub stratum: Option<usize>,
    /// Set for `intends` and `delegated`.
    pub modal: Option<Modal>,
    pub span: SourceSpan,
}

#[derive(Clone, Debug)]
pub struct Action {
    pub name: String,
    pub params: Vec<Variable>,
    pub precondition: Formula,
    pub effects: Vec<Effect>,
    /// The characters who must have a reason for it.
    pub agents: Vec<Term>,
    /// Of its name.
    pub span: SourceSpan,
}

#[derive(Clone, Debug)]
pub struct Goal {
    pub text: String,
    pub formula: Formula,
    pub span: SourceSpan,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    /// Counts the parameters, then the variables of the quantifiers around it from the outermost.
    Variable(usize),
    Object(ObjectId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Atom {
    pub predicate: PredicateId,
    pub terms: Vec<Term>,
}

/// A condition whose negations all stand at its leaves. A quantifier has one variable, of any of
/// its types.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Formula {
    Atom(bool, Atom),
    Equal(bool, Term, Term),
    All(Vec<Formula>),
    Any(Vec<Formula>),
    Forall(Vec<TypeId>, Box<Formula>),
    Exists(Vec<TypeId>, Box<Formula>),
}

#[derive(Clone, Debug)]
pub enum Effect {
    Set(bool, Atom),
    When(Formula, Vec<Effect>),
    Forall(Vec<TypeId>, Vec<Effect>),
    Cost(Amount),
}

/// A variable as templates and conditions on the game call it: `?old-place` is `old_place`.
pub fn plain_name(variable: &str) -> String {
    variable.trim().trim_start_matches('?').replace('-', "_").to_lowercase()
}

impl Variable {
    pub fn plain_name(&self) -> String {
        plain_name(&self.name)
    }
}

impl Formula {
    const TRUE: Self = Self::All(Vec::new());

    fn negated(self) -> Self {
        match self {
            Self::Atom(holds, atom) => Self::Atom(!holds, atom),
            Self::Equal(holds, left, right) => Self::Equal(!holds, left, right),
            Self::All(parts) => Self::Any(parts.into_iter().map(Self::negated).collect()),
            Self::Any(parts) => Self::All(parts.into_iter().map(Self::negated).collect()),
            Self::Forall(types, inner) => Self::Exists(types, Box::new(inner.negated())),
            Self::Exists(types, inner) => Self::Forall(types, Box::new(inner.negated())),
        }
    }

    pub fn conjuncts(&self) -> Vec<&Self> {
        match self {
            Self::All(parts) => parts.iter().flat_map(Self::conjuncts).collect(),
            other => vec![other],
        }
    }

    /// Each with whether it stands without a negation.
    fn predicates(&self) -> Vec<(PredicateId, bool)> {
        match self {
            Self::Atom(holds, atom) => vec![(atom.predicate, *holds)],
            Self::Equal(..) => Vec::new(),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().flat_map(Self::predicates).collect()
            }
            Self::Forall(_, inner) | Self::Exists(_, inner) => inner.predicates(),
        }
    }
}

impl Effect {
    fn predicates(&self) -> Vec<PredicateId> {
        match self {
            Self::Set(_, atom) => vec![atom.predicate],
            Self::Cost(_) => Vec::new(),
            Self::When(_, inner) | Self::Forall(_, inner) => {
                inner.iter().flat_map(Self::predicates).collect()
            }
        }
    }
}

impl Pddl {
    pub fn object(&self, name: &str) -> Option<ObjectId> {
        self.object_ids.get(name).copied()
    }

    pub fn action(&self, name: &str) -> Option<usize> {
        self.actions.iter().position(|action| action.name == name)
    }

    pub fn predicate(&self, name: &str) -> Option<PredicateId> {
        self.predicates
            .iter()
            .position(|predicate| predicate.name == name)
            .map(|index| index as PredicateId)
    }

    /// The actions, then the axioms, then the rules.
    pub fn schemas(&self) -> impl Iterator<Item = &Action> {
        self.actions.iter().chain(&self.axioms).chain(&self.rules)
    }

    /// One of [`Self::schemas`].
    pub fn schema(&self, id: usize) -> &Action {
        match self.is_rule(id) {
            true => &self.rules[id - self.actions.len() - self.axioms.len()],
            false => self.actions.get(id).unwrap_or_else(|| &self.axioms[id - self.actions.len()]),
        }
    }

    pub fn is_rule(&self, schema: usize) -> bool {
        schema >= self.actions.len() + self.axioms.len()
    }

    /// For each predicate, whether one of the schemas changes it. Intentions always can change.
    pub fn changing(&self) -> Vec<bool> {
        let mut changing: Vec<bool> = self.predicates.iter().map(|it| it.modal.is_some()).collect();
        let effects = self.schemas().flat_map(|action| &action.effects);
        for predicate in effects.flat_map(Effect::predicates) {
            changing[predicate as usize] = true;
        }
        changing
    }

    /// The objects of any of these types, in the order of their declaration.
    pub fn members(&self, types: &[TypeId]) -> Vec<ObjectId> {
        let all = 0..self.objects.len() as ObjectId;
        if types.contains(&0) {
            return all.filter(|it| self.objects[*it as usize].expression.is_none()).collect();
        }
        let mut children = vec![Vec::new(); self.types.len()];
        for (child, kind) in self.types.iter().enumerate() {
            for parent in &kind.parents {
                children[*parent].push(child);
            }
        }
        let (mut fits, mut open) = (vec![false; self.types.len()], types.to_vec());
        while let Some(kind) = open.pop() {
            // Nothing is above `object`, whatever a domain says.
            if kind != 0 && !std::mem::replace(&mut fits[kind], true) {
                open.extend(&children[kind]);
            }
        }
        all.filter(|object| self.objects[*object as usize].types.iter().any(|kind| fits[*kind]))
            .collect()
    }

    /// As in `(go bob start bridge)`.
    pub fn write(&self, name: &str, args: &[ObjectId]) -> String {
        let args = args.iter().flat_map(|object| [" ", &self.objects[*object as usize].name]);
        ["(", name].into_iter().chain(args).chain([")"]).collect()
    }
}
