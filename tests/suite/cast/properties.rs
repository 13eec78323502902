//! Random casts under many interruptions, and then a quiet time in which all that was begun must
//! end.
//!
//! Patience is endless here, so that no time limit can hide a deadlock.

use std::collections::BTreeMap;

use playact::{
    Beat, Entity, Name, Outcome,
    internal::cast::{Casting, Part},
};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use super::fixture::{World, casting, with};

const ACTORS: usize = 6;
const ROLES: usize = 3;
const CALM: u32 = 600;

#[derive(Clone, Debug)]
enum Disturbance {
    Event { name: usize, to: Option<usize> },
    Remove(usize),
    Return(usize),
    TakeOver(usize),
    HandBack(usize),
    Recast(usize, usize),
    SaveAndRestore,
}

fn actor(number: usize) -> Name {
    format!("a{number}").into()
}

fn behavior() -> impl Strategy<Value = (Json, usize)> {
    let topic = || (0..2).prop_map(|topic| format!("t{topic}"));
    let cue = || {
        (0..4, 0..3).prop_map(
            |(name, priority)| json!({"cue": {"event": format!("e{name}")}, "priority": priority}),
        )
    };
    let proposal = || {
        (topic(), any::<bool>())
            .prop_map(|(topic, together)| json!({"topic": topic, "together": together}))
    };
    let sort = prop_oneof![
        proposal(),
        cue(),
        (cue(), proposal()).prop_map(|(cue, proposal)| with(cue, proposal)),
        topic().prop_map(|topic| json!({"topic": topic, "reactive": true})),
        topic().prop_map(|topic| json!({"topic": topic, "reactive": true})),
    ];
    (sort, 1..3usize)
}

/// Every role has one independent ambient behavior. A behavior's goals are chores that bear its
/// name.
fn random_cast() -> impl Strategy<Value = Casting> {
    let role =
        (prop::collection::vec(behavior(), 2..8), prop::option::of((0..ROLES, any::<bool>())));
    (prop::collection::vec(role, ROLES), prop::collection::vec(0..ROLES, 2..=ACTORS)).prop_map(|(roles, parts)| {
        let roles = roles.into_iter().enumerate().map(|(role, (behaviors, change))| {
            let behaviors = [(json!({}), 1)].into_iter().chain(behaviors).enumerate().map(|(index, (sort, goals))| {
                let name = format!("r{role}b{index}g{goals}");
                with(sort, json!({"name": name, "goals": vec![format!("Chore('{name}')"); goals]}))
            });
            let change = change.map(|(to, urgent)| json!({"cue": {"event": "e4"}, "role": format!("r{to}"), "urgent": urgent}));
            json!({"name": format!("r{role}"), "behaviors": behaviors.collect::<Vec<_>>(), "changes": Vec::from_iter(change)})
        });
        let parts = parts.into_iter().enumerate().map(|(number, role)| json!({"actor": actor(number), "role": format!("r{role}")}));
        casting(&json!({"roles": roles.collect::<Vec<_>>(), "parts": parts.collect::<Vec<_>>(), "patience": 1e9}))
    })
}

fn storm() -> impl Strategy<Value = Vec<(Disturbance, u32)>> {
    let disturbance = prop_oneof![
        12 => (0..5usize, prop::option::weighted(0.7, 0..ACTORS)).prop_map(|(name, to)| Disturbance::Event { name, to }),
        1 => (0..ACTORS).prop_map(Disturbance::Remove),
        2 => (0..ACTORS).prop_map(Disturbance::Return),
        1 => (0..ACTORS).prop_map(Disturbance::TakeOver),
        2 => (0..ACTORS).prop_map(Disturbance::HandBack),
        1 => (0..ACTORS, 0..ROLES).prop_map(|(actor, role)| Disturbance::Recast(actor, role)),
        1 => Just(Disturbance::SaveAndRestore),
    ];
    prop::collection::vec((disturbance, 0..7u32), 1..40)
}

#[derive(Debug)]
struct Begun {
    name: Name,
    with: Option<Name>,
    /// Both sides of a collaboration have the same.
    number: usize,
    interrupted: bool,
    /// How many of its actions are done.
    steps: usize,
}

/// Follows a world tick by tick, and holds what must hold at each.
struct InvariantChecker {
    world: World,
    stacks: BTreeMap<Name, Vec<Begun>>,
    /// Who was removed or recast since the last tick.
    disturbance: Vec<Name>,
    lent: Vec<Name>,
}

impl InvariantChecker {
    fn tick(&mut self) {
        let (finished_actions, happenings) = (self.world.done.len(), self.world.happenings.len());
        self.world.run(1);
        for (actor, call) in &self.world.done[finished_actions..] {
            let Begun { name, interrupted, steps, .. } =
                self.stacks.get_mut(actor).unwrap().last_mut().unwrap();
            assert_eq!(
                (call.args[0].as_text().unwrap(), *interrupted),
                (&*name, false),
                "only the top one runs"
            );
            assert_eq!(
                call.args[1].as_number().unwrap() as usize,
                *steps % 3 + 1,
                "no step is lost or done twice"
            );
            *steps += 1;
        }
        let (first, happenings) = (happenings, &self.world.happenings[happenings..]);
        let (mut proposed, mut abandoned) = (None, None);
        let mut disturbance = std::mem::take(&mut self.disturbance);
        disturbance.extend(
            happenings.iter().filter(|it| it.event == Beat::Role).map(|it| it.actor.clone()),
        );
        for (number, it) in (first..).zip(happenings) {
            let stack = self.stacks.entry(it.actor.clone()).or_default();
            match it.event {
                Beat::Start => {
                    assert!(stack.iter().all(|begun| begun.interrupted), "{it:?} over {stack:?}");
                    let number = proposed.take().unwrap_or_else(|| {
                        proposed = it.with.is_some().then_some(number);
                        number
                    });
                    stack.push(Begun {
                        number,
                        name: it.name.clone(),
                        with: it.with.clone(),
                        interrupted: false,
                        steps: 0,
                    });
                }
                Beat::Interrupt | Beat::Resume => {
                    let Begun { name, interrupted, .. } = stack.last_mut().unwrap();
                    assert_eq!(
                        (&*name, *interrupted),
                        (&it.name, it.event == Beat::Resume),
                        "{it:?}"
                    );
                    *interrupted = !*interrupted;
                }
                Beat::Finish if it.outcome == Some(Outcome::Done) => {
                    let Begun { name, interrupted, steps, .. } = stack.pop().unwrap();
                    let goals: usize = name[name.len() - 1..].parse().unwrap();
                    assert_eq!((&name, interrupted, steps), (&it.name, false, 3 * goals));
                }
                Beat::Finish => {
                    assert!(
                        it.with.iter().chain([&it.actor]).any(|side| disturbance.contains(side)),
                        "{it:?} had no cause"
                    );
                    // One behavior can stand at two levels. If the partner has just abandoned its
                    // side, that says which.
                    let fits = |begun: &Begun| begun.name == it.name && begun.with == it.with;
                    let other_side = stack
                        .iter()
                        .position(|begun| fits(begun) && Some(begun.number) == abandoned);
                    abandoned = Some(
                        stack.remove(other_side.or(stack.iter().rposition(fits)).unwrap()).number,
                    );
                }
                _ => assert!(stack.is_empty(), "{it:?} over {stack:?}"),
            }
        }
        let is_on_stage =
            |actor: &&Name| self.world.entities.iter().any(|entity| entity.id == **actor);
        let anyone = self.stacks.keys().any(|actor| is_on_stage(&actor));
        assert!(
            !anyone || !self.lent.is_empty() || !self.world.doing.is_empty(),
            "all wait: {:?}",
            self.stacks
        );
    }

    fn disturbance(&mut self, disturbance: &Disturbance, casting: &Casting, saves: bool) {
        let actor = |number: &usize| actor(number % casting.parts.len());
        let world = &mut self.world;
        match disturbance {
            Disturbance::Event { name, to } => {
                world.event(&json!({"name": format!("e{name}"), "witnesses": to.as_ref().map(|to| [actor(to)])}));
            }
            Disturbance::Remove(number) => {
                world.remove(&actor(number));
                self.disturbance.push(actor(number));
            }
            Disturbance::Return(number) => {
                world.put(Entity::new(actor(number), "person").at(*number as u32, 0));
            }
            Disturbance::TakeOver(number) => {
                world.troupe.take_over(&actor(number)).unwrap();
                world.doing.remove(&actor(number));
                self.lent.push(actor(number));
            }
            Disturbance::HandBack(number) => {
                world.troupe.hand_back(&actor(number)).unwrap();
                self.lent.retain(|lent| *lent != actor(number));
            }
            Disturbance::Recast(number, role) => {
                world.troupe.cast(&Part::new(actor(number), format!("r{role}"))).unwrap();
                self.disturbance.push(actor(number));
            }
            Disturbance::SaveAndRestore if saves => {
                let saved = world.troupe.save();
                world.troupe = World::seeded(casting, 999).troupe;
                world.troupe.restore(&saved).unwrap();
            }
            Disturbance::SaveAndRestore => {}
        }
    }
}

fn weather(
    casting: &Casting,
    storm: &[(Disturbance, u32)],
    seed: u64,
    saves: bool,
) -> InvariantChecker {
    let (stacks, disturbance, lent) = Default::default();
    let mut checker =
        InvariantChecker { world: World::seeded(casting, seed), stacks, disturbance, lent };
    for (disturbance, ticks) in storm {
        checker.disturbance(disturbance, casting, saves);
        for _ in 0..*ticks {
            checker.tick();
        }
    }
    for number in 0..casting.parts.len() {
        checker.disturbance(&Disturbance::Return(number), casting, saves);
        checker.disturbance(&Disturbance::HandBack(number), casting, saves);
    }
    checker
}

proptest! {
    #![proptest_config(crate::seeded::config(64))]

    #[test]
    fn nobody_deadlocks_starves_or_loses_a_resume(casting in random_cast(), storm in storm(), seed: u64) {
        let mut checker = weather(&casting, &storm, seed, true);
        (0..CALM).for_each(|_| checker.tick());
        let halfway = f64::from(checker.world.time - CALM / 2);
        for part in &casting.parts {
            let own = |name: &Name| casting.roles.iter().flat_map(|role| &role.behaviors).any(|it| it.name == *name && it.is_spontaneous());
            let late = || checker.world.happenings.iter().filter(|it| it.actor == part.actor && it.time > halfway);
            // It chooses only with an empty stack, so all that the interruptions left there has
            // been resumed and finished.
            prop_assert!(late().any(|it| it.event == Beat::Start && own(&it.name)), "{} is stuck", part.actor);
            prop_assert!(late().any(|it| it.outcome == Some(Outcome::Done) && own(&it.name)), "{} starves", part.actor);
        }
    }

    #[test]
    fn saving_and_restoring_changes_nothing(casting in random_cast(), storm in storm(), seed: u64) {
        let storm: Vec<_> = storm.into_iter().flat_map(|(disturbance, ticks)| [(disturbance, 0), (Disturbance::SaveAndRestore, ticks)]).take(16).collect();
        let [mut plain, mut saved] = [false, true].map(|saves| weather(&casting, &storm, seed, saves).world);
        prop_assert_eq!(&plain.run(30).happenings, &saved.run(30).happenings);
        prop_assert_eq!(plain.done, saved.done);
    }
}
