//! Makes a story's action from a goal that was demonstrated.
//!
//! Its needs are the facts about its arguments that held at the start of every pursuit of the goal,
//! and its effects are the facts that every pursuit changed. Each action also gets a fact that says
//! that it has been done, which an action that followed it in every take then needs.

use std::collections::{BTreeMap, BTreeSet};

use super::{StoryDraft, free_name, pddl_name, world::type_of};
use crate::{
    editing::pursuits::{Pursuit, named},
    game::{Call, Entity, Error, Game, Name, ParamType, Value},
    sandbox::stage::{Kind, Scene},
    story::{
        StoryFile,
        pddl::{
            outline::{Declared, Splice},
            plain_name,
        },
    },
    trace::Trace,
    wording::{StoryWording, third_person},
};

const ACTOR: &str = "actor";

/// An action that the author can still change before it is added.
#[derive(Clone)]
pub struct ProposedAction {
    pub name: String,
    /// Its template in prose.
    pub sentence: String,
    pub needs: Vec<Clause>,
    pub effects: Vec<Clause>,
    /// How many pursuits it was made from.
    pub shown: usize,
    /// With the names of the action's parameters for its entities.
    goal: Call,
    /// Each variable with its type. The actor and the goal's entities come first.
    variables: Vec<(String, String)>,
    /// How many of the variables those are. The others are needed only if a clause names them.
    own: usize,
    /// The objects that were shown doing it.
    performers: BTreeSet<String>,
}

/// A proposed need or effect.
#[derive(Clone)]
pub struct Clause {
    pub words: String,
    pub is_wanted: bool,
    holds: bool,
    fact: Fact,
}

/// A predicate with its arguments, which are ids or variables.
type Fact = (String, Vec<String>);

/// What one pursuit shows, with variables in place of ids.
struct Observation {
    types: Vec<(String, String)>,
    before: BTreeSet<Fact>,
    after: BTreeSet<Fact>,
}

/// The pursuits by a scene's characters.
fn pursuits_in<'a>(game: &Game, scene: &Scene, takes: &[&'a Trace]) -> Vec<Pursuit<'a>> {
    let all = takes.iter().flat_map(|take| Pursuit::all_in(game, take));
    let is_here =
        |it: &Pursuit<'_>| entities_of(game, it).iter().all(|(_, id)| scene.piece(id).is_some());
    all.filter(is_here).collect()
}

/// The goals that the takes show in a scene, in the order in which they are first shown.
pub fn demonstrated_goals(game: &Game, scene: &Scene, takes: &[&Trace]) -> Vec<Name> {
    let mut goals = Vec::new();
    for Pursuit { goal, .. } in pursuits_in(game, scene, takes) {
        goals.extend((!goals.contains(&goal.name)).then_some(goal.name));
    }
    goals
}

/// The variable and the id of a pursuit's actor, and of each entity among its goal's arguments.
fn entities_of(game: &Game, pursuit: &Pursuit<'_>) -> Vec<(String, Name)> {
    let mut bound = vec![(ACTOR.to_owned(), pursuit.actor.clone())];
    let params = game.goal(&pursuit.goal.name).into_iter().flat_map(|goal| &goal.params);
    for (param, arg) in params.zip(&pursuit.goal.args) {
        if let Some(id) = arg.as_id().filter(|_| param.kind == ParamType::Entity) {
            let name = pddl_name(&param.name).unwrap_or_else(|| "thing".into());
            bound.push((free_name(&name, |name| bound.iter().any(|(it, _)| it == name)), id));
        }
    }
    bound
}

/// The fact that says that an action has been done.
fn done(action: &str) -> String {
    format!("did-{action}")
}

/// The fact that says who may do an action.
fn able(action: &str) -> String {
    format!("can-{action}")
}

impl StoryDraft {
    pub fn propose(
        &self,
        game: &Game,
        scene: &Scene,
        takes: &[&Trace],
        goal: &Name,
    ) -> Result<ProposedAction, Error> {
        let all = pursuits_in(game, scene, takes);
        let pursuits: Vec<_> = all.iter().filter(|it| it.goal.name == *goal).collect();
        let observations: Vec<_> =
            pursuits.iter().map(|it| self.observe(game, scene, it, &all)).collect();
        let Some((first, observed)) = pursuits.first().zip(observations.first()) else {
            return Err(Error::new(format!("no take shows {goal} in this scene")));
        };
        let name = pddl_name(goal).unwrap_or_else(|| "act".into());
        let is_taken = |name: &str| {
            self.outline.actions().any(|(it, _)| it == name)
                || [done(name), able(name)].iter().any(|it| self.has_predicate(it))
        };
        let (name, own) = (free_name(&name, is_taken), entities_of(game, first));
        let variable = |(variable, kind): &(String, String)| {
            let others = observations.iter().flat_map(|it| &it.types);
            let is_mixed = others.filter(|(other, _)| other == variable).any(|(_, it)| it != kind);
            (variable.clone(), if is_mixed { "object".into() } else { kind.clone() })
        };
        let mut action = ProposedAction {
            sentence: String::new(),
            needs: Vec::new(),
            effects: Vec::new(),
            shown: pursuits.len(),
            goal: call_with_variables(game, &first.goal, &own),
            variables: observed.types.iter().map(variable).collect(),
            own: own.len(),
            performers: pursuits
                .iter()
                .filter_map(|it| self.object_for(it.actor))
                .map(String::from)
                .collect(),
            name,
        };
        action.sentence = action.first_sentence(goal);
        let mut file = self.file.clone();
        file.templates.insert(action.name.clone(), action.sentence.clone());
        let in_words = |fact: &Fact| self.in_words(&file, fact);
        action.add_observed(&observations, &in_words);
        action.add_own_facts(self, &in_words);
        Ok(action)
    }

    /// `file` also has the sentence of the action that is proposed.
    fn in_words(&self, file: &StoryFile, (predicate, variables): &Fact) -> String {
        let terms: Vec<String> = variables.iter().map(|it| format!("?{it}")).collect();
        let terms: Vec<&str> = terms.iter().map(String::as_str).collect();
        let declared = self.outline.predicates().find(|it| it.head() == predicate);
        let declared = declared.map(|it| Declared::all(it.rest()));
        // The action's own fact is not declared yet, and will have these very parameters.
        let params = declared
            .as_ref()
            .map_or(terms.clone(), |all| all.iter().map(|it| it.name.as_str()).collect());
        StoryWording(file).fact(predicate, &params, &terms, true)
    }

    fn observe(
        &self,
        game: &Game,
        scene: &Scene,
        pursuit: &Pursuit<'_>,
        all: &[Pursuit<'_>],
    ) -> Observation {
        let mut bound = entities_of(game, pursuit);
        let states =
            pursuit.take.entries[pursuit.first..=pursuit.last].iter().map(|it| &it.tick.state);
        let own: Vec<Name> = bound.iter().map(|(_, id)| id.clone()).collect();
        // A take holds only what its character knew, so a thing counts from when it was first seen.
        let first_seen = |id: &Name| states.clone().find_map(|state| state.entity(id));
        let last_state = &pursuit.take.entries[pursuit.last].tick.state;
        let facts = |entities: Vec<&Entity>| -> BTreeSet<Fact> {
            let pairs = entities
                .into_iter()
                .flat_map(|entity| self.stage_facts().map(move |fact| (fact, entity)));
            let facts =
                pairs.filter_map(|(fact, entity)| Some((fact.name, fact.arguments(entity)?)));
            let about_own = facts.filter(|(name, ids)| match *name {
                "at" => own.contains(&ids[0]),
                _ => {
                    ids.iter().any(|id| own.contains(id))
                        && ids.iter().all(|id| scene.piece(id).is_some())
                }
            });
            about_own
                .map(|(name, ids)| (name.into(), ids.iter().map(Name::to_string).collect()))
                .collect()
        };
        let ids = || last_state.of_kind(None).map(|entity| &entity.id);
        let mut before = facts(ids().filter_map(first_seen).collect());
        let mut after = facts(last_state.of_kind(None).collect());
        // Where the others go meanwhile is not this action's doing.
        let is_anothers_place = |(name, ids): &Fact| name == "at" && ids[0] != **pursuit.actor;
        after.retain(|fact| !is_anothers_place(fact));
        after.extend(before.iter().filter(|fact| is_anothers_place(fact)).cloned());
        // A further thing gets a variable if a fact about it changes, an earlier action was about
        // it, or two people meet in it.
        let places: Vec<&String> =
            before.iter().filter(|it| it.0 == "at").map(|it| &it.1[1]).collect();
        let shared = places
            .iter()
            .copied()
            .filter(|it| places.iter().filter(|other| *other == it).count() > 1);
        let changed = before.difference(&after).chain(after.difference(&before));
        let earlier = self.done_before(game, pursuit, all);
        for id in changed.chain(&earlier).flat_map(|(_, ids)| ids).chain(shared) {
            let Some(piece) = scene.piece(id).filter(|it| bound.iter().all(|(_, id)| *id != it.id))
            else {
                continue;
            };
            let name =
                free_name(type_of(piece.kind), |name| bound.iter().any(|(it, _)| it == name));
            bound.push((name, piece.id.clone()));
        }
        before.extend(earlier.clone());
        after.extend(earlier);
        let lift = |facts: BTreeSet<Fact>| {
            let variable =
                |id: &String| Some(bound.iter().find(|(_, it)| *it == id.as_str())?.0.clone());
            let lifted =
                |(name, ids): Fact| Some((name, ids.iter().map(variable).collect::<Option<_>>()?));
            facts.into_iter().filter_map(lifted).collect()
        };
        let kind = |id: &Name| scene.piece(id).map_or(Kind::Prop, |piece| piece.kind);
        Observation {
            types: bound.iter().map(|(it, id)| (it.clone(), type_of(kind(id)).into())).collect(),
            before: lift(before),
            after: lift(after),
        }
    }

    /// The facts that say that the story's actions have been done, for what led to a pursuit: the
    /// one before it in its take, or in the take from which that one goes on, and those of others
    /// whose lines the actor has heard since.
    fn done_before(&self, game: &Game, pursuit: &Pursuit<'_>, all: &[Pursuit<'_>]) -> Vec<Fact> {
        let is_earlier = |it: &&Pursuit<'_>| {
            std::ptr::eq(it.take, pursuit.take)
                && it.is_outermost
                && it.last <= pursuit.first
                && it.first < pursuit.first
        };
        let previous = all.iter().rfind(is_earlier);
        let since = previous.map_or(0, |it| it.first + 1);
        let ends_at_start = |it: &&Pursuit<'_>| {
            let (end, start) =
                (it.take.entries.last().map(|it| it.tick.time), pursuit.take.entries[0].tick.time);
            it.is_outermost
                && start > 0.0
                && end == Some(start)
                && !std::ptr::eq(it.take, pursuit.take)
        };
        let previous = previous.or_else(|| all.iter().rfind(ends_at_start));
        let was_heard = |other: &&Pursuit<'_>| {
            let actions = other.take.entries[other.first..other.last.max(other.first + 1)]
                .iter()
                .flat_map(|it| &it.actions);
            let mut lines = actions.filter_map(|shown| shown.action.args.get("text"));
            lines.any(|line| {
                pursuit.noticed(since..pursuit.first + 1).any(|event| {
                    event.get("text") == Some(line)
                        && named(event, "by").as_ref() == Some(other.actor)
                })
            })
        };
        let mut facts = Vec::new();
        for earlier in previous.into_iter().chain(all.iter().filter(was_heard)) {
            let ids: Vec<String> =
                entities_of(game, earlier).iter().map(|(_, id)| id.to_string()).collect();
            let is_it =
                |goal: &String| goal.parse().is_ok_and(|it: Call| it.name == earlier.goal.name);
            let calls_it = |goals: &Vec<String>| goals.len() == 1 && is_it(&goals[0]);
            let actions = self.file.goals.iter().filter(|(_, goals)| calls_it(goals));
            let names = actions.map(|(action, _)| done(action)).filter(|it| self.has_predicate(it));
            facts.extend(names.map(|name| (name, ids.clone())));
        }
        facts
    }

    pub fn add_action(&mut self, action: &ProposedAction) {
        let wanted = || action.needs.iter().chain(&action.effects).filter(|it| it.is_wanted);
        let is_named = |name: &String| {
            wanted().any(|clause| clause.fact.1.contains(name))
                || action.sentence.contains(&format!("{{{name}}}"))
        };
        let declared = |variables: Vec<&(String, String)>| {
            variables
                .iter()
                .map(|(name, kind)| format!("?{name} - {kind}"))
                .collect::<Vec<_>>()
                .join(" ")
        };
        let (own, further) = action.variables.split_at(action.own);
        for (predicate, variables) in [(done(&action.name), own), (able(&action.name), &own[..1])] {
            if wanted().any(|clause| clause.fact.0 == predicate) {
                let text = format!("({predicate} {})", declared(variables.iter().collect()));
                self.splice(self.outline.add(":predicates", &text));
            }
        }
        if self.has_predicate(&able(&action.name)) {
            for performer in &action.performers {
                self.add_first_fact(&format!("({} {performer})", able(&action.name)));
            }
        }
        let parameters =
            declared(own.iter().chain(further.iter().filter(|it| is_named(&it.0))).collect());
        let [needs, effects] = [&action.needs, &action.effects].map(|clauses| {
            clauses
                .iter()
                .filter(|it| it.is_wanted)
                .map(|it| format!("\n      {}", it.pddl()))
                .collect::<String>()
        });
        let Splice { span, .. } = self.outline.add_action(&action.name, "");
        self.splice(Splice::replace(span, format!(
"\n\n  (:action {}\n    :parameters ({parameters})\n    :precondition (and{needs})\n    :effect (and{effects}))", action.name)));
        self.file.goals.insert(action.name.clone(), vec![action.goal.to_string()]);
        if !action.sentence.trim().is_empty() {
            self.file.templates.insert(action.name.clone(), action.sentence.trim().into());
        }
    }
}

/// A goal as a story file has it, with variables for its entities. `own` begins with the actor.
fn call_with_variables(game: &Game, goal: &Call, own: &[(String, Name)]) -> Call {
    let mut variables = own.iter().skip(1).map(|(variable, _)| plain_name(variable));
    let params = game.goal(&goal.name).into_iter().flat_map(|it| &it.params);
    let args = params.zip(&goal.args).map(|(param, arg)| match (param.kind, arg) {
        (ParamType::Entity, _) => variables.next().into(),
        // Other text is a template there.
        (_, Value::Text(text)) => text.replace('{', "(").into(),
        _ => arg.clone(),
    });
    Call::new(&goal.name, args.collect())
}

impl Clause {
    fn pddl(&self) -> String {
        let variables: String = self.fact.1.iter().map(|it| format!(" ?{it}")).collect();
        let atom = format!("({}{variables})", self.fact.0);
        if self.holds { atom } else { format!("(not {atom})") }
    }

    fn new(holds: bool, fact: &Fact, words: String) -> Self {
        Self { words, is_wanted: true, holds, fact: fact.clone() }
    }
}

impl ProposedAction {
    /// As "{actor} hands over {item} to {who}.", for the author to improve.
    fn first_sentence(&self, goal: &Name) -> String {
        let words = pddl_name(goal).unwrap_or_else(|| goal.to_string()).replace('-', " ");
        let (verb, rest) = words.split_at(words.find(' ').unwrap_or(words.len()));
        let verb = third_person(verb);
        let slot = |(variable, _): &(String, String)| format!("{{{variable}}}");
        let is_person = |(_, kind): &(String, String)| kind == "person";
        let is_line =
            |arg: &&Name| self.variables.iter().all(|(it, _)| plain_name(it) != arg.as_str());
        let line = self.goal.args.iter().filter_map(Value::as_text).find(is_line);
        let objects = match (&self.variables[1..self.own], line) {
            ([who], Some(line)) if is_person(who) => {
                return format!("{{{ACTOR}}} {verb}{rest} to {}: “{line}”", slot(who));
            }
            // As in "asks Ada for the cake".
            ([who, thing], _) if is_person(who) && rest.starts_with(" for") => {
                format!(" {} for {}", slot(who), slot(thing))
            }
            ([thing, who] | [who, thing], _) if is_person(who) => {
                format!("{rest} {} to {}", slot(thing), slot(who))
            }
            (all, _) => {
                format!("{rest} {}", all.iter().map(slot).collect::<Vec<_>>().join(" and "))
            }
        };
        format!("{{{ACTOR}}} {verb}{}.", objects.trim_end())
    }

    /// Adds the clauses on which all observations agree.
    fn add_observed(&mut self, observations: &[Observation], in_words: &dyn Fn(&Fact) -> String) {
        let common = |pick: fn(&Observation) -> Vec<&Fact>| {
            let mut counts = BTreeMap::new();
            for fact in observations.iter().flat_map(pick) {
                *counts.entry(fact).or_insert(0) += 1;
            }
            counts.into_iter().filter(|(_, count)| *count == observations.len()).map(|it| it.0)
        };
        self.needs.extend(
            common(|it| it.before.iter().collect()).map(|it| Clause::new(true, it, in_words(it))),
        );
        let gained = common(|it| it.after.difference(&it.before).collect());
        self.effects
            .extend(gained.map(|it| Clause::new(true, it, format!("Now {}", in_words(it)))));
        let lost = common(|it| it.before.difference(&it.after).collect());
        self.effects
            .extend(lost.map(|it| Clause::new(false, it, format!("No longer: {}", in_words(it)))));
    }

    /// Adds the clauses that no fact of the stage gives: who does it, to whom, and how often.
    fn add_own_facts(&mut self, story: &StoryDraft, in_words: &dyn Fn(&Fact) -> String) {
        let names: Vec<&str> = self
            .performers
            .iter()
            .map(|it| story.file.names.get(it).unwrap_or(it).as_str())
            .collect();
        if !names.is_empty() {
            let words = format!("“{ACTOR}” is {}", names.join(" or "));
            self.needs.insert(0, Clause::new(true, &(able(&self.name), vec![ACTOR.into()]), words));
        }
        let is_used = |name: &String| {
            self.needs.iter().chain(&self.effects).any(|it| it.fact.1.contains(name))
        };
        let used =
            self.variables.iter().enumerate().filter(|(at, it)| *at < self.own || is_used(&it.0));
        let used: Vec<_> = used.map(|(_, it)| it.clone()).collect();
        for (index, (first, kind)) in used.iter().enumerate() {
            for (second, _) in used[index + 1..].iter().filter(|(_, other)| other == kind) {
                let fact = ("=".into(), vec![first.clone(), second.clone()]);
                self.needs.push(Clause::new(false, &fact, format!("“{first}” is not “{second}”")));
            }
        }
        let fact =
            (done(&self.name), self.variables[..self.own].iter().map(|it| it.0.clone()).collect());
        // An action that changes something about its arguments can be of use a second time.
        let is_own = |name: &String| self.variables[1..self.own].iter().any(|it| it.0 == *name);
        let is_wanted = !self.effects.iter().any(|it| it.fact.1.iter().any(is_own));
        self.effects.push(Clause::new(true, &fact, format!("Now {}", in_words(&fact))));
        self.needs.push(Clause {
            is_wanted,
            ..Clause::new(false, &fact, "It has not been done yet".into())
        });
    }
}
