//! Which acts and literals can bear on each goal, found by working back from it.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::story::{ActId, Budget, Condition, Halt, Literal, Task, pddl::ObjectId};

/// How much a character's plan may have in it. Stories are sought in this order, since the earlier
/// ones are the more natural.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breadth {
    /// As `Narrow`, and it takes no more steps than the shortest plan that it can find.
    Direct,
    /// It counts on others only for what it cannot do alone, and gives them only such goals as it
    /// needs met itself.
    Narrow,
    Wide,
}

impl Breadth {
    pub const ALL: [Self; 3] = [Self::Direct, Self::Narrow, Self::Wide];
    /// Those that differ in what is relevant.
    pub const ANALYSED: [Self; 2] = [Self::Narrow, Self::Wide];

    /// The index of its analysis.
    pub fn analysis(self) -> usize {
        usize::from(self == Self::Wide)
    }
}

/// What can bear on one goal.
#[derive(Debug)]
pub struct Bearing {
    /// By [`Literal::index`].
    pub literals: FixedBitSet,
    pub acts: FixedBitSet,
}

#[derive(Debug)]
pub struct Relevance {
    /// For each of the task's intentions.
    pub intentions: Vec<Bearing>,
    /// For the ending, which includes all that anyone's reasons may depend on.
    pub ending: Bearing,
    /// For each act and agent, the intentions that the act can serve.
    served: FxHashMap<(ActId, ObjectId), Vec<usize>>,
}

/// Whose goal is worked back from.
#[derive(Clone, Copy)]
enum Owner {
    Character(ObjectId, Breadth),
    Author,
}

struct Index<'a> {
    task: &'a Task,
    /// For each literal, the acts that may bring it about.
    makers: Vec<Vec<ActId>>,
    /// For each literal, those that decide whether an effect brings it about or keep one from
    /// undoing it.
    conditions: Vec<Vec<Literal>>,
    /// For each act, the literals that it depends on.
    needs: Vec<Vec<Literal>>,
    intentions: FxHashMap<ObjectId, Vec<usize>>,
}

impl Relevance {
    pub fn new(
        task: &Task,
        breadth: Breadth,
        may_use: impl Fn(ActId) -> bool,
        budget: &mut Budget,
    ) -> Result<Self, Halt> {
        let index = Index::new(task, may_use);
        let (mut intentions, mut served) = (Vec::new(), FxHashMap::<_, Vec<usize>>::default());
        for (id, intention) in task.intentions.iter().enumerate() {
            let owner = Owner::Character(intention.agent, breadth);
            let bearing = index.bearing(&intention.goal, owner, budget)?;
            for act in bearing.acts.ones().map(|act| act as ActId) {
                if task.act(act).agents.contains(&intention.agent) {
                    served.entry((act, intention.agent)).or_default().push(id);
                }
            }
            intentions.push(bearing);
        }
        Ok(Self { intentions, ending: index.bearing(&task.goal(), Owner::Author, budget)?, served })
    }

    pub fn served(&self, act: ActId, agent: ObjectId) -> &[usize] {
        self.served.get(&(act, agent)).map_or(&[], Vec::as_slice)
    }
}

fn literals_of(condition: &Condition) -> Vec<Literal> {
    let mut literals = Vec::new();
    condition.each_literal(&mut |literal| literals.push(literal));
    literals.sort_unstable();
    literals.dedup();
    literals
}

impl<'a> Index<'a> {
    fn new(task: &'a Task, may_use: impl Fn(ActId) -> bool) -> Self {
        let mut makers = vec![Vec::new(); task.fact_count() * 2];
        let mut conditions = vec![Vec::new(); makers.len()];
        let mut needs = vec![Vec::new(); task.acts.len()];
        for id in task.act_ids().filter(|act| may_use(*act)) {
            let act = task.act(id);
            needs[id as usize] = literals_of(&act.precondition);
            for change in &act.changes {
                let tested = literals_of(&change.when);
                let is_new = |literal: &&Literal| {
                    !act.precondition.conjuncts().contains(&Condition::Is(**literal))
                };
                for literal in change.literals.iter().filter(is_new) {
                    makers[literal.index()].push(id);
                    conditions[literal.index()].extend(&tested);
                    conditions[(!*literal).index()].extend(tested.iter().map(|it| !*it));
                }
                // What a joint step does for a partner can be a reason to prepare for it.
                needs[id as usize].extend(tested.into_iter().filter(|_| act.agents.len() > 1));
            }
        }
        for literals in &mut conditions {
            literals.sort_unstable();
            literals.dedup();
        }
        let mut intentions = FxHashMap::<_, Vec<usize>>::default();
        for (id, intention) in task.intentions.iter().enumerate() {
            intentions.entry(intention.agent).or_default().push(id);
        }
        Self { task, makers, conditions, needs, intentions }
    }

    fn bearing(
        &self,
        goal: &Condition,
        owner: Owner,
        budget: &mut Budget,
    ) -> Result<Bearing, Halt> {
        let task = self.task;
        budget.spend(1 + (task.acts.len() + self.makers.len()) / 16)?;
        let mut bearing = Bearing {
            literals: FixedBitSet::with_capacity(self.makers.len()),
            acts: FixedBitSet::with_capacity(task.acts.len()),
        };
        let (mut open, mut others, mut waiting) = (Vec::new(), Vec::new(), Vec::<usize>::new());
        goal.each_literal(&mut |literal| open.push(literal));
        while !open.is_empty() {
            while let Some(literal) = open.pop() {
                if !bearing.literals.put(literal.index()) {
                    let acts = self.work_back(literal, &mut bearing.acts, &mut open);
                    budget.spend(1 + acts.len())?;
                    for agent in acts.iter().flat_map(|act| &task.act(*act).agents) {
                        let is_owner = matches!(owner, Owner::Character(own, _) if own == *agent);
                        if !is_owner && !others.contains(agent) {
                            others.push(*agent);
                            waiting.extend(self.intentions.get(agent).into_iter().flatten());
                        }
                    }
                }
            }
            budget.spend(waiting.len() / 8)?;
            waiting.retain(|id| !self.take_motive(*id, owner, &bearing, &mut open));
        }
        Ok(bearing)
    }

    /// Adds what a literal depends on to `open`, and returns the acts that are new to `acts`.
    fn work_back(
        &self,
        literal: Literal,
        acts: &mut FixedBitSet,
        open: &mut Vec<Literal>,
    ) -> Vec<ActId> {
        let makers = self.makers[literal.index()].iter().copied();
        let new: Vec<ActId> = makers.filter(|id| !acts.put(*id as usize)).collect();
        open.extend(&self.conditions[literal.index()]);
        open.extend(new.iter().flat_map(|id| &self.needs[*id as usize]));
        new
    }

    /// Adds to `open` what makes another character act on an intention. Returns false if the owner
    /// has no use for that yet.
    fn take_motive(
        &self,
        id: usize,
        owner: Owner,
        bearing: &Bearing,
        open: &mut Vec<Literal>,
    ) -> bool {
        let intention = &self.task.intentions[id];
        let mut is_taken = matches!(owner, Owner::Character(_, Breadth::Wide) | Owner::Author);
        intention.goal.each_literal(&mut |literal| match owner {
            Owner::Character(_, Breadth::Direct | Breadth::Narrow) => {
                is_taken |= bearing.literals.contains(literal.index());
            }
            Owner::Character(_, Breadth::Wide) => open.push(!literal),
            Owner::Author => open.extend([literal, !literal]),
        });
        open.extend(is_taken.then(|| Literal::new(intention.fact, true)));
        is_taken
    }
}
