//! A problem with every action written out for the objects that it can ever be done with.

use smallvec::SmallVec;

use super::{
    Condition, FactId, Facts, Literal, SourceKind,
    ground::{Atoms, Triggers},
    pddl::{Formula, ObjectId, Pddl, PredicateId, tree},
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
    /// 1 unless the problem asks for the lowest total cost.
    pub cost: f64,
    /// The characters who must have a reason for it. An act without any is a happening.
    pub agents: SmallVec<[ObjectId; 2]>,
}

/// A goal that a character has while a fact holds.
#[derive(Clone, Debug)]
pub struct Intention {
    pub fact: FactId,
    pub agent: ObjectId,
    pub goal: Condition,
}

/// The literals that an act brings about when a condition holds.
#[derive(Clone, Debug)]
pub struct ConditionalEffect {
    pub when: Condition,
    pub literals: Vec<Literal>,
}

impl Act {
    /// Who does it: its first argument, unless it has agents and that is none of them.
    pub fn actor(&self) -> Option<ObjectId> {
        let first =
            self.args.first().filter(|it| self.agents.is_empty() || self.agents.contains(it));
        first.or(self.agents.first()).copied()
    }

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
    /// All that any character can come to intend, in the order of their facts.
    pub intentions: Vec<Intention>,
    /// The goals that a character can hand to another, in the order of their facts.
    pub delegations: Vec<Intention>,
    pub(super) triggers: Triggers,
    /// The facts that can change.
    pub(super) facts: Vec<Key>,
    pub(super) atoms: Atoms,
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

    /// The facts after changes that no act made, and after the axioms that those set off.
    pub fn changed(&self, mut facts: Facts, literals: &[Literal]) -> Facts {
        for literal in literals {
            facts.set(*literal);
        }
        self.triggers.settled(facts)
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
        let text = self.pddl.write_fact(predicate, args);
        if literal.holds() { text } else { format!("(not {text})") }
    }

    /// An intention's goal as it was written, and the objects of its parameters.
    pub fn written_goal(&self, intention: &Intention) -> Option<(&Formula, &[ObjectId])> {
        let (predicate, args) = self.fact(intention.fact);
        let modal = self.pddl.predicates[predicate as usize].modal.as_ref()?;
        Some((modal.goal.as_ref()?, &args[modal.attitude.characters()..]))
    }

    pub fn goal_text(&self, intention: &Intention) -> String {
        let written = self.written_goal(intention);
        written.map(|(goal, args)| self.pddl.write_goal(goal, args)).unwrap_or_default()
    }

    /// Reads `(name argument ...)`, in which the brackets may be left out.
    fn read_call(text: &str) -> Result<(String, Vec<String>), String> {
        let nodes =
            tree::parse(text, SourceKind::Story, &mut Vec::new()).map_err(|note| note.message)?;
        let nodes = if let [list] = &nodes[..]
            && list.word().is_none()
        {
            &list.items
        } else {
            &nodes
        };
        let name = nodes.first().and_then(tree::Node::word);
        let name = name.ok_or("one (name argument ...) is expected")?;
        Ok((name.into(), nodes[1..].iter().map(ToString::to_string).collect()))
    }

    fn read_objects(&self, names: &[String]) -> Result<Vec<ObjectId>, String> {
        let object = |name: &String| {
            self.pddl.object(name).ok_or_else(|| format!("there is no object {name}"))
        };
        names.iter().map(object).collect()
    }

    /// Parses an act. `None` means that it is well formed but can never happen.
    pub fn read_act(&self, text: &str) -> Result<Option<ActId>, String> {
        let (name, args) = Self::read_call(text)?;
        let args = self.read_objects(&args)?;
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
        let (name, args) = Self::read_call(text)?;
        let unknown = || format!("{} is not a fact that can change in this story", text.trim());
        if args.iter().any(|arg| arg.starts_with('(')) {
            let written = format!("({name} {})", args.join(" "));
            let mut facts = self.intentions.iter().chain(&self.delegations).map(|it| it.fact);
            let is_it = |fact: &FactId| self.literal_text(Literal::new(*fact, true)) == written;
            if let Some(fact) = facts.find(is_it) {
                return Ok(fact);
            }
        }
        let args = self.read_objects(&args).map_err(|cause| match name.as_str() {
            "intends" | "delegated" => unknown(),
            _ => cause,
        })?;
        let predicates =
            self.pddl.predicates.iter().zip(0..).filter(|(predicate, _)| predicate.name == name);
        let mut keys =
            predicates.map(|(_, id)| [id].into_iter().chain(args.iter().copied()).collect::<Key>());
        let fact = keys.find_map(|key| self.atoms.ids.get(&key).copied());
        fact.ok_or_else(unknown)
    }
}
