//! Finds the facts and acts that can be reached if nothing is ever undone. Each new fact is joined
//! with the earlier ones through the facts that an action's precondition is sure to need.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::expand::{Expander, GroundingError, Outcome, value};
use crate::{
    game::limits,
    story::{
        Condition, Diagnostic, Literal,
        pddl::{Atom, Formula, ObjectId, PredicateId, Term},
        task::Key,
    },
};

const UNBOUND: ObjectId = ObjectId::MAX;

/// An action, with the atoms that its precondition certainly needs.
struct Schema<'a> {
    id: u32,
    needs: Vec<&'a Atom>,
    /// For each parameter, the objects of its type.
    members: Vec<Rc<[ObjectId]>>,
}

#[derive(Default)]
struct ReachedFacts {
    facts: Vec<Key>,
    known: FxHashSet<Key>,
}

impl ReachedFacts {
    fn add(&mut self, key: Key) -> Result<(), GroundingError> {
        if self.known.insert(key.clone()) {
            self.facts.push(key);
        }
        if self.facts.len() > limits::FACTS.max { Err(GroundingError::Facts) } else { Ok(()) }
    }
}

/// The facts processed so far, by predicate, and by predicate, argument position and object.
type FactIndex = FxHashMap<(PredicateId, Option<(usize, ObjectId)>), Vec<usize>>;

struct Explorer<'a, 'b> {
    expander: &'b mut Expander<'a>,
    changing: &'b [bool],
    constants: &'b FxHashSet<Key>,
    found: ReachedFacts,
    calls: FxHashSet<Key>,
    /// The calls that are not of a recursive predicate's rules.
    acts: usize,
}

/// The reachable facts, and the reachable actions with their arguments.
pub fn explore(
    expander: &mut Expander,
    start: &[Key],
    open: &[PredicateId],
    changing: &[bool],
    constants: &FxHashSet<Key>,
) -> Result<(Vec<Key>, Vec<Key>), Diagnostic> {
    let pddl = expander.pddl;
    let mut explorer = Explorer {
        expander,
        changing,
        constants,
        found: ReachedFacts::default(),
        calls: Default::default(),
        acts: 0,
    };
    let of_predicate = |id: PredicateId, refusal: GroundingError| {
        refusal.note(pddl.predicates[id as usize].span, &pddl.predicates[id as usize].name)
    };
    let of_action = |id: usize, refusal: GroundingError| {
        refusal.note(pddl.schema(id).span, &pddl.schema(id).name)
    };
    for key in start {
        explorer.found.add(key.clone()).map_err(|refusal| of_predicate(key[0], refusal))?;
    }
    for id in open {
        explorer
            .every_fact(&mut [*id].into_iter().collect())
            .map_err(|refusal| of_predicate(*id, refusal))?;
    }
    let (mut schemas, mut index) = (Vec::new(), FactIndex::default());
    let mut waiting = vec![Vec::new(); pddl.predicates.len()];
    for id in 0..pddl.schemas().count() {
        let schema = explorer.schema(id).map_err(|refusal| of_action(id, refusal))?;
        for atom in &schema.needs {
            waiting[atom.predicate as usize].push((id, *atom));
        }
        if schema.needs.is_empty() {
            let mut values = vec![UNBOUND; schema.members.len()];
            explorer.complete(&schema, &mut values).map_err(|refusal| of_action(id, refusal))?;
        }
        schemas.push(schema);
    }
    let mut turn = 0;
    while let Some(fact) = explorer.found.facts.get(turn).cloned() {
        for argument in fact[1..].iter().copied().enumerate().map(Some).chain([None]) {
            index.entry((fact[0], argument)).or_default().push(turn);
        }
        for (id, atom) in &waiting[fact[0] as usize] {
            let schema = &schemas[*id];
            let values = vec![UNBOUND; schema.members.len()];
            explorer
                .join(schema, &index, atom, turn, &values)
                .map_err(|refusal| of_action(*id, refusal))?;
        }
        turn += 1;
    }
    Ok((explorer.found.facts, explorer.calls.into_iter().collect()))
}

impl<'a> Explorer<'a, '_> {
    fn schema(&mut self, id: usize) -> Result<Schema<'a>, GroundingError> {
        let pddl = self.expander.pddl;
        let needed = |part: &'a Formula| match part {
            Formula::Atom(true, atom) => {
                let predicate = &pddl.predicates[atom.predicate as usize];
                let names_expression = predicate.modal.as_ref().is_some_and(|it| it.goal.is_none());
                (predicate.definition.is_none() && !names_expression).then_some(atom)
            }
            _ => None,
        };
        let needs =
            pddl.schema(id).precondition.conjuncts().into_iter().filter_map(needed).collect();
        let members =
            pddl.schema(id).params.iter().map(|param| self.expander.members(&param.types));
        Ok(Schema { id: id as u32, needs, members: members.collect::<Result<_, _>>()? })
    }

    fn every_fact(&mut self, key: &mut Key) -> Result<(), GroundingError> {
        self.expander.budget.spend(1)?;
        let Some(param) = self.expander.pddl.predicates[key[0] as usize].params.get(key.len() - 1)
        else {
            return self.found.add(key.clone());
        };
        for object in self.expander.members(&param.types)?.iter() {
            key.push(*object);
            self.every_fact(key)?;
            key.pop();
        }
        Ok(())
    }

    /// Matches `atom` with a fact, then continues with the needed atom that has the fewest
    /// candidates.
    fn join(
        &mut self,
        schema: &Schema,
        index: &FactIndex,
        atom: &Atom,
        fact: usize,
        values: &[ObjectId],
    ) -> Result<(), GroundingError> {
        self.expander.budget.spend(1)?;
        let mut values = Key::from(values);
        for (term, object) in atom.terms.iter().zip(&self.found.facts[fact][1..]) {
            match *term {
                Term::Variable(at)
                    if values[at] == UNBOUND
                        && schema.members[at].binary_search(object).is_ok() =>
                {
                    values[at] = *object;
                }
                _ if value(*term, &values) == *object => {}
                _ => return Ok(()),
            }
        }
        self.expander.budget.spend(schema.needs.len() / 4)?;
        let mut best: Option<(&Atom, &[usize])> = None;
        for need in &schema.needs {
            let key = super::expand::key(need, &values);
            if !key.contains(&UNBOUND) {
                if self.found.known.contains(&key) {
                    continue;
                }
                return Ok(());
            }
            let arguments =
                key[1..].iter().copied().enumerate().filter(|(_, object)| *object != UNBOUND);
            for argument in arguments.map(Some).chain([None]) {
                let facts = index.get(&(need.predicate, argument)).map_or(&[][..], Vec::as_slice);
                best =
                    best.filter(|(_, fewest)| fewest.len() <= facts.len()).or(Some((need, facts)));
            }
        }
        match best {
            Some((need, facts)) => {
                facts.iter().try_for_each(|fact| self.join(schema, index, need, *fact, &values))
            }
            None => self.complete(schema, &mut values.to_vec()),
        }
    }

    /// Tries every object for each parameter that is still unbound.
    fn complete(
        &mut self,
        schema: &Schema,
        values: &mut Vec<ObjectId>,
    ) -> Result<(), GroundingError> {
        self.expander.budget.spend(1)?;
        if let Some(at) = values.iter().position(|value| *value == UNBOUND) {
            for object in schema.members[at].iter() {
                values[at] = *object;
                self.complete(schema, values)?;
            }
            values[at] = UNBOUND;
            return Ok(());
        }
        let (action, found) = (self.expander.pddl.schema(schema.id as usize), &mut self.found);
        let resolve = |key: &Key, holds: bool| match self.changing[key[0] as usize] {
            true => Condition::Is(Literal::new(0, holds)),
            false => Condition::constant(self.constants.contains(key) == holds),
        };
        let call: Key = [schema.id].into_iter().chain(values.iter().copied()).collect();
        if self.calls.contains(&call)
            || self.expander.condition(&action.precondition, values, &resolve)?.is_constant(false)
        {
            return Ok(());
        }
        self.acts += usize::from(!self.expander.pddl.is_rule(schema.id as usize));
        if self.acts > limits::ACTS.max {
            return Err(GroundingError::Acts);
        }
        self.calls.insert(call);
        self.expander.each_effect(
            &action.effects,
            values,
            &mut Vec::new(),
            &resolve,
            &mut |_, _, outcome| match outcome {
                Outcome::Set(key, true) => found.add(key),
                _ => Ok(()),
            },
        )
    }
}
