//! Small random problems, with a plain reading of their own against which the planner and the reader are checked.

use playact::internal::story::{ActId, Sources, Task};
use proptest::{collection::vec, prelude::*};

use super::fixture::defined;

const FACTS: u8 = 6;

/// A bit for each fact.
pub type World = u8;
type Literal = (u8, bool);
/// One literal of each list must hold.
type Test = Vec<Vec<Literal>>;

#[derive(Clone, Debug)]
pub struct Action {
    needs: Test,
    effects: Vec<(Test, Literal)>,
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub actions: Vec<Action>,
    pub start: World,
    goal: Test,
}

/// A `plain` one has no choices and no conditional effects.
pub fn problem(plain: bool) -> impl Strategy<Value = Problem> {
    let literal = || (0..FACTS, prop::bool::weighted(0.65));
    let test = move |sizes| vec(vec(literal(), 1..if plain { 2 } else { 3 }), sizes);
    let effect = (test(0..if plain { 1 } else { 2 }), literal());
    let action =
        (test(0..3), vec(effect, 1..4)).prop_map(|(needs, effects)| Action { needs, effects });
    (vec(action, 4..9), 0..4u8, test(2..6)).prop_map(|(actions, start, goal)| Problem {
        actions,
        start,
        goal,
    })
}

fn holds(test: &Test, world: World) -> bool {
    test.iter()
        .all(|options| options.iter().any(|(fact, holds)| (world >> fact & 1 == 1) == *holds))
}

fn write_literal((fact, holds): &Literal) -> String {
    if *holds { format!("(p{fact})") } else { format!("(not (p{fact}))") }
}

fn write_test(test: &Test) -> String {
    let options = |options: &Vec<Literal>| {
        format!("(or {})", options.iter().map(write_literal).collect::<String>())
    };
    format!("(and {})", test.iter().map(options).collect::<String>())
}

impl Problem {
    pub fn sources(&self) -> Sources {
        let action = |(index, action): (usize, &Action)| {
            let effect = |(when, literal): &(Test, Literal)| {
                format!("(when {} {})", write_test(when), write_literal(literal))
            };
            let effects: String = action.effects.iter().map(effect).collect();
            format!(
                "(:action a{index} :precondition {} :effect (and {effects}))",
                write_test(&action.needs)
            )
        };
        let start: String = (0..FACTS)
            .filter(|fact| self.start >> fact & 1 == 1)
            .map(|it| format!("(p{it})"))
            .collect();
        let domain: String = self.actions.iter().enumerate().map(action).collect();
        defined(&domain, &format!("(:init {start}) (:goal {})", write_test(&self.goal)))
    }

    pub fn apply(&self, world: World, action: usize) -> Option<World> {
        let action = &self.actions[action];
        let bits = |wanted: bool| {
            let fired = action
                .effects
                .iter()
                .filter(|(when, (_, sign))| *sign == wanted && holds(when, world));
            fired.fold(0, |bits, (_, (fact, _))| bits | 1 << fact)
        };
        holds(&action.needs, world).then(|| world & !bits(false) | bits(true))
    }

    pub fn is_won(&self, world: World) -> bool {
        holds(&self.goal, world)
    }

    pub fn run(&self, actions: &[usize]) -> Option<World> {
        actions.iter().try_fold(self.start, |world, action| self.apply(world, *action))
    }

    pub fn is_solved_by(&self, actions: &[usize]) -> bool {
        self.run(actions).is_some_and(|world| self.is_won(world))
    }

    pub fn is_solvable(&self) -> bool {
        let (mut worlds, mut next) = (vec![self.start], 0);
        while let Some(world) = worlds.get(next).copied() {
            for after in (0..self.actions.len()).filter_map(|action| self.apply(world, action)) {
                worlds.extend((!worlds.contains(&after)).then_some(after));
            }
            next += 1;
        }
        worlds.into_iter().any(|world| self.is_won(world))
    }

    /// Does those of the picks that are possible in their turn.
    pub fn walk(&self, picks: &[usize]) -> Vec<usize> {
        picks.iter().fold(Vec::new(), |walk, pick| {
            let longer = [&walk[..], &[pick % self.actions.len()]].concat();
            if self.run(&longer).is_some() { longer } else { walk }
        })
    }
}

pub fn actions_of(task: &Task, acts: &[ActId]) -> Vec<usize> {
    acts.iter().map(|act| task.act(*act).action).collect()
}

pub fn acts_of(task: &Task, actions: &[usize]) -> Vec<ActId> {
    actions.iter().map(|action| task.find_act(*action, &[]).unwrap()).collect()
}
