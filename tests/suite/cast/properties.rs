//! Random casts under a storm of interruptions, and then a calm in which all that was begun must end.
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
enum Upset {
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

/// Every role has one independent ambient behavior. A behavior's goals are chores that bear its name.
fn random_cast() -> impl Strategy<Value = Casting> {
    let role =
        (prop::collection::vec(behavior(), 2..8), prop::option::of((0..ROLES, any::<bool>())));
    (prop::collection::vec(role, ROLES), prop::collection::vec(0..ROLES, 2..=ACTORS)).prop_map(|(roles, parts)| {
        let roles = roles.into_iter().enumerate().map(|(role, (behaviors, change))| {
            let behaviors = [(json!({}), 1)].into_iter().chain(behaviors).enumerate().map(|(place, (sort, goals))| {
                let name = format!("r{role}b{place}g{goals}");
                with(sort, json!({"name": name, "goals": vec![format!("Chore('{name}')"); goals]}))
            });
            let change = change.map(|(to, urgent)| json!({"cue": {"event": "e4"}, "role": format!("r{to}"), "urgent": urgent}));
            json!({"name": format!("r{role}"), "behaviors": behaviors.collect::<Vec<_>>(), "changes": Vec::from_iter(change)})
        });
        let parts = parts.into_iter().enumerate().map(|(number, role)| json!({"actor": actor(number), "role": format!("r{role}")}));
        casting(&json!({"roles": roles.collect::<Vec<_>>(), "parts": parts.collect::<Vec<_>>(), "patience": 1e9}))
    })
}

fn storm() -> impl Strategy<Value = Vec<(Upset, u32)>> {
    let upset = prop_oneof![
        12 => (0..5usize, prop::option::weighted(0.7, 0..ACTORS)).prop_map(|(name, to)| Upset::Event { name, to }),
        1 => (0..ACTORS).prop_map(Upset::Remove),
        2 => (0..ACTORS).prop_map(Upset::Return),
        1 => (0..ACTORS).prop_map(Upset::TakeOver),
        2 => (0..ACTORS).prop_map(Upset::HandBack),
        1 => (0..ACTORS, 0..ROLES).prop_map(|(actor, role)| Upset::Recast(actor, role)),
        1 => Just(Upset::SaveAndRestore),
    ];
    prop::collection::vec((upset, 0..7u32), 1..40)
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
struct Referee {
    world: World,
    stacks: BTreeMap<Name, Vec<Begun>>,
    /// Who was removed or recast since the last tick.
    upset: Vec<Name>,
    lent: Vec<Name>,
}

impl Referee {
    fn tick(&mut self) {
        let (deeds, happenings) = (self.world.done.len(), self.world.happenings.len());
        self.world.run(1);
        for (actor, call) in &self.world.done[deeds..] {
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
        let mut upset = std::mem::take(&mut self.upset);
        upset.extend(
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
                        it.with.iter().chain([&it.actor]).any(|side| upset.contains(side)),
                        "{it:?} had no cause"
                    );
                    // One behavior can stand at two levels. If the partner has just abandoned its side, that says which.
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

    fn upset(&mut self, upset: &Upset, casting: &Casting, saves: bool) {
        let actor = |number: &usize| actor(number % casting.parts.len());
        let world = &mut self.world;
        match upset {
            Upset::Event { name, to } => {
                world.event(&json!({"name": format!("e{name}"), "witnesses": to.as_ref().map(|to| [actor(to)])}));
            }
            Upset::Remove(number) => {
                world.remove(&actor(number));
                self.upset.push(actor(number));
            }
            Upset::Return(number) => {
                world.put(Entity::new(actor(number), "person").at(*number as u32, 0));
            }
            Upset::TakeOver(number) => {
                world.troupe.take_over(&actor(number)).unwrap();
                world.doing.remove(&actor(number));
                self.lent.push(actor(number));
            }
            Upset::HandBack(number) => {
                world.troupe.hand_back(&actor(number)).unwrap();
                self.lent.retain(|lent| *lent != actor(number));
            }
            Upset::Recast(number, role) => {
                world.troupe.cast(&Part::new(actor(number), format!("r{role}"))).unwrap();
                self.upset.push(actor(number));
            }
            Upset::SaveAndRestore if saves => {
                let saved = world.troupe.save();
                world.troupe = World::seeded(casting, 999).troupe;
                world.troupe.restore(&saved).unwrap();
            }
            Upset::SaveAndRestore => {}
        }
    }
}

fn weather(casting: &Casting, storm: &[(Upset, u32)], seed: u64, saves: bool) -> Referee {
    let (stacks, upset, lent) = Default::default();
    let mut referee = Referee { world: World::seeded(casting, seed), stacks, upset, lent };
    for (upset, ticks) in storm {
        referee.upset(upset, casting, saves);
        for _ in 0..*ticks {
            referee.tick();
        }
    }
    for number in 0..casting.parts.len() {
        referee.upset(&Upset::Return(number), casting, saves);
        referee.upset(&Upset::HandBack(number), casting, saves);
    }
    referee
}

proptest! {
    #![proptest_config(crate::seeded::config(64))]

    #[test]
    fn nobody_deadlocks_starves_or_loses_a_resume(casting in random_cast(), storm in storm(), seed: u64) {
        let mut referee = weather(&casting, &storm, seed, true);
        (0..CALM).for_each(|_| referee.tick());
        let halfway = f64::from(referee.world.time - CALM / 2);
        for part in &casting.parts {
            let own = |name: &Name| casting.roles.iter().flat_map(|role| &role.behaviors).any(|it| it.name == *name && it.is_spontaneous());
            let late = || referee.world.happenings.iter().filter(|it| it.actor == part.actor && it.time > halfway);
            // It chooses only with an empty stack, so all that the storm left there has been resumed and finished.
            prop_assert!(late().any(|it| it.event == Beat::Start && own(&it.name)), "{} is stuck", part.actor);
            prop_assert!(late().any(|it| it.outcome == Some(Outcome::Done) && own(&it.name)), "{} starves", part.actor);
        }
    }

    #[test]
    fn saving_and_restoring_changes_nothing(casting in random_cast(), storm in storm(), seed: u64) {
        let storm: Vec<_> = storm.into_iter().flat_map(|(upset, ticks)| [(upset, 0), (Upset::SaveAndRestore, ticks)]).take(16).collect();
        let [mut plain, mut saved] = [false, true].map(|saves| weather(&casting, &storm, seed, saves).world);
        prop_assert_eq!(&plain.run(30).happenings, &saved.run(30).happenings);
        prop_assert_eq!(plain.done, saved.done);
    }
}
