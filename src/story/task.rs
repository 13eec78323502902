//! A problem with every action written out for the objects that it can ever be done with.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{
    Condition, FactId, Facts, Literal, SourceKind,
    pddl::{ObjectId, Pddl, PredicateId, tree},
};
use crate::game::did_you_mean;

pub type ActId = u32;
/// A predicate or an action, then its arguments.
pub(super) type Key = SmallVec<[u32; 6]>;

/// An action with its arguments.
#[derive(Clone, Debug)]
pub struct Act {
    pub action: usize,
    pub args: SmallVec<[ObjectId; 4]>,
    pub precondition: Condition,
    pub changes: Vec<ConditionalEffect>,
}

/// The literals that an act brings about when a condition holds.
#[derive(Clone, Debug)]
pub struct ConditionalEffect {
    pub when: Condition,
    pub literals: Vec<Literal>,
}

impl Act {
    /// The facts after it, whether or not it was possible. A fact that is both added and removed
    /// holds.
    pub fn apply(&self, before: &Facts) -> Facts {
        let mut after = before.clone();
        for holds in [false, true] {
            for change in self.changes.iter().filter(|change| change.when.holds(before)) {
                for literal in change.literals.iter().filter(|it| it.holds() == holds) {
                    after.set(*literal);
                }
            }
        }
        after
    }

    /// All that it may bring about.
    pub fn literals(&self) -> impl Iterator<Item = Literal> {
        self.changes.iter().flat_map(|change| change.literals.iter().copied())
    }
}

/// A grounded planning problem: facts, acts, a start and a goal.
#[derive(Clone, Debug)]
pub struct Task {
    pub pddl: Pddl,
    /// In the order of the actions, then of their arguments.
    pub acts: Vec<Act>,
    pub start: Facts,
    /// One for each part of the problem's goal.
    pub goals: Vec<Condition>,
    /// The facts that can change.
    pub(super) facts: Vec<Key>,
    pub(super) fact_ids: FxHashMap<Key, FactId>,
    /// The facts that always hold.
    pub(super) constants: FxHashSet<Key>,
}

impl Task {
    pub fn goal(&self) -> Condition {
        Condition::All(self.goals.iter().flat_map(Condition::conjuncts).cloned().collect())
    }

    pub fn fact_count(&self) -> usize {
        self.facts.len()
    }

    pub fn fact(&self, fact: FactId) -> (PredicateId, &[ObjectId]) {
        let key = &self.facts[fact as usize];
        (key[0], &key[1..])
    }

    pub fn act(&self, act: ActId) -> &Act {
        &self.acts[act as usize]
    }

    pub fn act_ids(&self) -> impl Iterator<Item = ActId> + use<> {
        0..self.acts.len() as ActId
    }

    /// `None` if it can never happen.
    pub fn find_act(&self, action: usize, args: &[ObjectId]) -> Option<ActId> {
        self.acts
            .binary_search_by(|act| (act.action, &act.args[..]).cmp(&(action, args)))
            .ok()
            .map(|it| it as ActId)
    }

    /// The facts after some acts, if each is possible in its turn.
    pub fn run(&self, start: &Facts, acts: &[ActId]) -> Option<Facts> {
        let mut acts = acts.iter().map(|act| self.act(*act));
        acts.try_fold(start.clone(), |facts, act| {
            act.precondition.holds(&facts).then(|| act.apply(&facts))
        })
    }

    pub fn act_text(&self, act: ActId) -> String {
        let act = self.act(act);
        self.pddl.write(&self.pddl.actions[act.action].name, &act.args)
    }

    pub fn act_texts(&self, acts: &[ActId]) -> Vec<String> {
        acts.iter().map(|act| self.act_text(*act)).collect()
    }

    pub fn literal_text(&self, literal: Literal) -> String {
        let (predicate, args) = self.fact(literal.fact());
        let text = self.pddl.write(&self.pddl.predicates[predicate as usize].name, args);
        if literal.holds() { text } else { format!("(not {text})") }
    }

    /// Reads `(name object ...)`, in which the brackets may be left out.
    fn read_call(&self, text: &str) -> Result<(String, Vec<ObjectId>), String> {
        let nodes =
            tree::parse(text, SourceKind::Story, &mut Vec::new()).map_err(|note| note.message)?;
        let nodes = if let [list] = &nodes[..]
            && list.word().is_none()
        {
            &list.items
        } else {
            &nodes
        };
        let words: Option<Vec<&str>> = nodes.iter().map(tree::Node::word).collect();
        let Some([name, args @ ..]) = words.as_deref() else {
            return Err("one (name argument ...) is expected".into());
        };
        let object = |name: &&str| {
            self.pddl.object(name).ok_or_else(|| format!("there is no object {name}"))
        };
        Ok((name.to_string(), args.iter().map(object).collect::<Result<_, _>>()?))
    }

    /// Parses an act. `None` means that it is well formed but can never happen.
    pub fn read_act(&self, text: &str) -> Result<Option<ActId>, String> {
        let (name, args) = self.read_call(text)?;
        let known =
            || did_you_mean(&name, self.pddl.actions.iter().map(|action| action.name.as_str()));
        let action = self
            .pddl
            .action(&name)
            .ok_or_else(|| format!("there is no action {name}; {}", known()))?;
        match self.pddl.actions[action].params.len() {
            count if count == args.len() => Ok(self.find_act(action, &args)),
            count => Err(format!("{name} takes {count} arguments, and has {}", args.len())),
        }
    }

    pub fn read_fact(&self, text: &str) -> Result<FactId, String> {
        let (name, args) = self.read_call(text)?;
        let predicates =
            self.pddl.predicates.iter().zip(0..).filter(|(predicate, _)| predicate.name == name);
        let mut keys =
            predicates.map(|(_, id)| [id].into_iter().chain(args.iter().copied()).collect::<Key>());
        let fact = keys.find_map(|key| self.fact_ids.get(&key).copied());
        fact.ok_or_else(|| format!("{} is not a fact that can change in this story", text.trim()))
    }
}
