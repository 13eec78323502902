//! Extends each proposed goal back over the actions that its last one depended on.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{
    Proposal,
    effects::{Effects, arguments, references},
};
use crate::{
    game::{Call, Entity, Name, State, Value},
    learn::{demo::Demo, share},
    trace::ActionEnding,
};

/// An action is part of a goal if it leads straight on to it at least this often.
const TOGETHER: f64 = 0.85;

pub(super) fn extend(
    demo: &Demo<'_>,
    effects: &Effects,
    mut proposals: Vec<Proposal>,
) -> Vec<Proposal> {
    // Pairs of an act and a goal kind that it already serves. Proposals come in the order in which
    // they were met.
    let mut claimed: HashSet<(usize, usize)> = HashSet::new();
    let mut slips = vec![None; demo.acts.len()];
    for (index, act) in demo.acts.iter().enumerate() {
        if let (true, ActionEnding::Replaced(next)) = (act.slip, act.ending) {
            slips[next] = Some(index);
        }
    }
    let mut met_by: HashMap<usize, Vec<Call>> = HashMap::new();
    for proposal in &proposals {
        met_by.entry(proposal.acts[0]).or_default().push(proposal.goal.clone());
    }
    let (mut extents, mut extent_of) = (Vec::<BTreeSet<usize>>::new(), HashMap::new());
    for proposal in &proposals {
        let mut acts =
            Extent { demo, effects, proposal, claimed: &claimed, met_by: &met_by }.acts();
        // A goal that includes the act that met another goal includes all of that goal's acts.
        let inner = acts
            .iter()
            .filter(|act| **act != proposal.acts[0])
            .filter_map(|act| extent_of.get(act));
        acts.extend(
            inner.flat_map(|index: &usize| &extents[*index]).copied().collect::<Vec<usize>>(),
        );
        // What served an earlier goal of this kind, with other work since, is not done again for
        // this one: a chest that was unlocked for a ring is simply open when the sabre is fetched.
        let since = other_work(demo, proposal, &acts, &HashSet::new());
        acts.retain(|act| {
            since.is_none_or(|since| since < *act) || !claimed.contains(&(*act, proposal.kind))
        });
        extent_of.insert(proposal.acts[0], extents.len());
        claimed.extend(acts.iter().map(|act| (*act, proposal.kind)));
        extents.push(acts);
    }
    let apart = separate_actions(demo, &proposals, &extents);
    for (proposal, mut acts) in proposals.iter_mut().zip(extents) {
        let (cause, name) = (proposal.acts[0], |act: &usize| &demo.acts[*act].call.name);
        acts.retain(|act| {
            name(act) == name(&cause) || !apart.contains(&(proposal.kind, name(act)))
        });
        let corrected = |act: &usize| std::iter::successors(slips[*act], |slip| slips[*slip]);
        acts.extend(acts.iter().flat_map(corrected).collect::<Vec<_>>());
        proposal.acts = acts.into_iter().collect();
    }
    proposals
}

/// By goal kind, the actions that it depends on without their being part of it: they are often left
/// to another actor, or other work comes between. Baking a loaf depends on filling the oven, but
/// dishes are washed meanwhile.
fn separate_actions<'a>(
    demo: &'a Demo<'_>,
    proposals: &[Proposal],
    extents: &[BTreeSet<usize>],
) -> HashSet<(usize, &'a Name)> {
    let interrupts: HashSet<&Name> = demo
        .acts
        .iter()
        .filter_map(|act| {
            if let (ActionEnding::Replaced(next), false) = (act.ending, act.slip) {
                Some(&demo.acts[next].call.name)
            } else {
                None
            }
        })
        .collect();
    let mut observations: HashMap<(usize, &Name), Vec<bool>> = HashMap::new();
    for (proposal, acts) in proposals.iter().zip(extents) {
        let actor = demo.acts[proposal.acts[0]].actor();
        let since = other_work(demo, proposal, acts, &interrupts);
        for act in acts {
            let together =
                demo.acts[*act].actor() == actor && since.is_none_or(|since| since < *act);
            observations
                .entry((proposal.kind, &demo.acts[*act].call.name))
                .or_default()
                .push(together);
        }
    }
    observations
        .into_iter()
        .filter(|(_, together)| share(together, |it| *it) < TOGETHER)
        .map(|(key, _)| key)
        .collect()
}

/// The latest act within an extent's span that its actor finished for something else.
fn other_work(
    demo: &Demo<'_>,
    proposal: &Proposal,
    acts: &BTreeSet<usize>,
    interrupts: &HashSet<&Name>,
) -> Option<usize> {
    let actor = demo.acts[proposal.acts[0]].actor();
    (acts.first().copied().unwrap_or(0)..proposal.acts[0]).rev().find(|index| {
        let act = &demo.acts[*index];
        act.actor() == actor
            && act.ending == ActionEnding::Finished
            && !acts.contains(index)
            && !interrupts.contains(&act.call.name)
    })
}

/// Finds the acts that one proposal depends on.
struct Extent<'a> {
    demo: &'a Demo<'a>,
    effects: &'a Effects,
    proposal: &'a Proposal,
    claimed: &'a HashSet<(usize, usize)>,
    /// The goals that each act brought about.
    met_by: &'a HashMap<usize, Vec<Call>>,
}

impl Extent<'_> {
    fn acts(&self) -> BTreeSet<usize> {
        let Self { demo, proposal, .. } = self;
        let own = proposal.goal.args.iter().filter_map(|arg| arg.as_text());
        let own: Vec<&Name> =
            own.filter(|id| demo.state(proposal.met - 1).entity(id).is_some()).collect();
        let aimed = own.iter().flat_map(|id| self.touching(id)).filter(|act| {
            let act = &demo.acts[*act];
            act.start < proposal.met && !act.slip && own.iter().any(|id| act.call.mentions(id))
        });
        let mut acts = BTreeSet::new();
        let mut queue: Vec<usize> =
            proposal.acts.iter().copied().chain(self.since_last_met(aimed.collect())).collect();
        while let Some(act) = queue.pop() {
            if acts.insert(act) {
                queue.extend(self.since_last_met(self.needs(act, &own)));
            }
        }
        acts
    }

    fn touching(&self, id: &Name) -> impl DoubleEndedIterator<Item = usize> + use<'_> {
        self.effects.touching.get(id).into_iter().flatten().copied()
    }

    /// Keeps the acts that started after the goal was last met. An act that undid the goal is not a
    /// step toward it.
    fn since_last_met(&self, mut acts: Vec<usize>) -> Vec<usize> {
        let Self { demo, proposal, .. } = self;
        let Some(earliest) = acts.iter().map(|act| demo.acts[*act].start).min() else {
            return acts;
        };
        let actor = demo.acts[proposal.acts[0]].actor();
        let last_met =
            (earliest..proposal.met).rev().find(|entry| demo.is_met(&proposal.goal, *entry, actor));
        acts.retain(|act| last_met.is_none_or(|entry| demo.acts[*act].start > entry));
        acts
    }

    /// The one entity that referred to the target when it was itself lately acted on, as a box does
    /// to the one beneath.
    fn lone_referrer(&self, index: usize, target: &Entity) -> Option<&Name> {
        const LATELY: usize = 30;
        self.demo.acts[..index].iter().rev().take(LATELY).find_map(|earlier| {
            let state = self.demo.state(earlier.start);
            let refers = |entity: &&Entity| references(state, entity).any(|it| it.id == target.id);
            let referrer = arguments(state, earlier).into_iter().find(refers)?;
            (state.of_kind(Some(&referrer.kind)).filter(refers).count() == 1)
                .then_some(&referrer.id)
        })
    }

    /// The earlier acts that changed what this one reads or reaches by reference.
    fn needs(&self, index: usize, own: &[&Name]) -> Vec<usize> {
        let Self { demo, effects, proposal, claimed, met_by } = self;
        let act = &demo.acts[index];
        let state = demo.state(act.start);
        let switched = |earlier: usize, id: &Name| {
            effects.changes[earlier].iter().any(|it| it.entity == *id && it.switch)
        };
        let before = |id: &Name| {
            self.touching(id).rev().filter(move |earlier| demo.acts[*earlier].end <= act.start)
        };
        let unclaimed = |earlier: &usize| !claimed.contains(&(*earlier, proposal.kind));
        let mut needs = Vec::new();
        for id in own {
            let changed = |earlier: &usize| {
                effects.changes[*earlier].iter().any(|change| change.entity == **id)
            };
            needs.extend(
                before(id).find(|earlier| changed(earlier) && demo.acts[*earlier].actor() != *id),
            );
        }
        let targets = arguments(state, act);
        for target in &targets {
            // An act that met a goal about something else is not part of this one: whoever emptied
            // the oven did so for their own loaf.
            let is_for_it = |earlier: &usize| {
                met_by
                    .get(earlier)
                    .is_none_or(|goals| goals.iter().any(|it| it.mentions(&target.id)))
            };
            needs.extend(
                before(&target.id)
                    .find(|earlier| switched(*earlier, &target.id))
                    .filter(unclaimed)
                    .filter(is_for_it),
            );
            // References are followed even into earlier goals of the same kind, since a chest needs
            // its key however that was obtained. They are not if many share the referent, as
            // parcels share a depot.
            for referred in references(state, target).filter(|referred| referred.id != *act.actor())
            {
                let shared = |other: &&Entity| {
                    other.id != target.id && references(state, other).any(|it| it.id == referred.id)
                };
                let is_private = || !state.of_kind(Some(&target.kind)).any(|other| shared(&other));
                let earlier = before(&referred.id).find(|earlier| switched(*earlier, &referred.id));
                needs.extend(earlier.filter(|earlier| unclaimed(earlier) || is_private()));
            }
        }
        let is_taking = |earlier: usize, id: &Name| {
            switched(earlier, act.actor()) && demo.acts[earlier].call.mentions(id)
        };
        for target in targets.iter().filter(|target| own.contains(&&target.id)) {
            let partners = matching_entities(state, target).into_iter().chain(held_matches(
                state,
                act.actor(),
                target,
            ));
            let partners = partners.chain(self.lone_referrer(index, target));
            needs.extend(partners.filter_map(|partner| {
                before(partner)
                    .find(|earlier| switched(*earlier, partner) || is_taking(*earlier, partner))
            }));
        }
        // What the actor itself took up earlier, and now uses up.
        for change in effects.changes[index]
            .iter()
            .filter(|change| change.entity == *act.actor() && change.switch)
        {
            let same = |earlier: &usize| {
                effects.changes[*earlier]
                    .iter()
                    .any(|it| it.entity == change.entity && it.attribute == change.attribute)
            };
            // An act that met a goal of its own counts only if it left the actor holding something.
            // Handing over a gift does not.
            let held = change
                .attribute
                .as_ref()
                .and_then(|name| state.entity(act.actor())?.attributes.value(name));
            let provided = |earlier: &usize| match held {
                Some(Value::Text(id)) if state.entity(id).is_some() => {
                    self.touching(id).any(|it| it == *earlier)
                }
                Some(Value::List(items)) => {
                    items
                        .iter()
                        .filter_map(Value::as_text)
                        .any(|id| self.touching(id).any(|it| it == *earlier))
                        || items
                            .iter()
                            .any(|item| item.as_text().is_none_or(|id| state.entity(id).is_none()))
                }
                other => other.is_some_and(|value| *value != Value::Null),
            };
            let earlier = before(act.actor()).find(same).filter(unclaimed);
            let earlier =
                earlier.filter(|earlier| !met_by.contains_key(earlier) || provided(earlier));
            needs.extend(earlier.filter(|earlier| demo.acts[*earlier].actor() == act.actor()));
        }
        needs
    }
}

/// The entities of other kinds that share a word with this one and with no third, as a key does its
/// lock's colour.
fn matching_entities<'a>(state: &'a State, entity: &Entity) -> Vec<&'a Name> {
    let words = entity
        .attributes
        .values()
        .iter()
        .filter(|value| value.as_text().is_some_and(|it| state.entity(it).is_none()));
    let matching = |word| {
        let mut others = state.of_kind(None).filter(|other| {
            other.id != entity.id && other.attributes.iter_values().any(|it| it == word)
        });
        others
            .next()
            .filter(|other| other.kind != entity.kind && others.next().is_none())
            .map(|other| &other.id)
    };
    words.filter_map(matching).collect()
}

/// What the actor holds that shares a word with the target, however many other things do.
fn held_matches<'a>(state: &'a State, actor: &Name, target: &Entity) -> Vec<&'a Name> {
    let is_word = |value: &Value| value.as_text().is_some_and(|text| state.entity(text).is_none());
    let shares_a_word = |held: &&Entity| {
        held.kind != target.kind
            && held
                .attributes
                .iter()
                .any(|(name, it)| is_word(it) && target.attributes.value(name) == Some(it))
    };
    let held = state.entity(actor).into_iter().flat_map(|actor| references(state, actor));
    held.filter(shares_a_word).map(|held| &held.id).collect()
}
