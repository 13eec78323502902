//! Several players in one story.

use std::{
    collections::HashSet,
    io::{BufRead, BufReader, Write},
    net::TcpStream,
    sync::{Arc, atomic::AtomicBool},
};

use playact::{
    Ruling,
    internal::story::{ActId, Facts, Mediator, Sources, Story},
};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use super::{
    fixture::{NEVER, defined, mediator, shipped_path, story, with_fields},
    intentions::confirm,
};
use crate::program::Folder;

/// A boat needs a rope or a chain, and the one oar. A fire in the camp cannot be stopped.
fn boat(has_intentions: bool) -> (Sources, Json) {
    let domain = "(:types person place thing) (:constants camp dock - place rope chain oar - thing)
        (:predicates (at ?p ?l) (has ?p ?t) (lies ?t ?l) (fitted ?t) (sailed))
        (:action go :parameters (?p - person ?a ?b - place) :agents (?p)
          :precondition (and (at ?p ?a) (not (= ?a ?b))) :effect (and (not (at ?p ?a)) (at ?p ?b)))
        (:action take :parameters (?p - person ?t - thing ?l - place) :agents (?p)
          :precondition (and (at ?p ?l) (lies ?t ?l)) :effect (and (has ?p ?t) (not (lies ?t ?l))))
        (:action fit :parameters (?p - person ?t - thing) :agents (?p)
          :precondition (and (at ?p dock) (has ?p ?t)) :effect (and (fitted ?t) (not (has ?p ?t))))
        (:action sail :parameters (?p - person) :agents (?p)
          :precondition (and (at ?p dock) (fitted oar) (or (fitted rope) (fitted chain))) :effect (sailed))
        (:action burn :parameters (?p - person ?t - thing) :agents (?p)
          :precondition (has ?p ?t) :effect (not (has ?p ?t)))
        (:action desert :parameters (?p - person ?l - place) :agents (?p)
          :precondition (at ?p ?l) :effect (not (at ?p ?l)))
        (:action fizzle :parameters (?p - person ?t - thing) :precondition (at ?p dock) :effect (and))
        (:action stay :parameters (?p - person ?l - place) :effect (and))";
    let wishes = ["ann", "bo", "cy"].map(|who| format!("(intends {who} (sailed))")).concat();
    let problem = format!(
        "(:objects ann bo cy - person) (:goal (sailed))
        (:init (at ann camp) (at bo camp) (at cy dock) (lies rope camp) (lies oar camp) (lies chain dock) {})",
        if has_intentions { &wishes } else { "" }
    );
    let fields =
        json!({"player": "ann", "failure_modes": {"burn": ["fizzle"], "desert": ["stay"]}});
    (defined(domain, &problem), fields)
}

/// Whether any sequence of ordinary acts reaches the ending, by trying them all.
fn is_reachable(story: &Story, start: &Facts) -> bool {
    let (task, goal) = (&story.task, story.task.goal());
    let (mut open, mut seen) = (vec![start.clone()], HashSet::new());
    while let Some(facts) = open.pop() {
        if goal.holds(&facts) {
            return true;
        }
        let next = task
            .act_ids()
            .filter(|act| story.is_ordinary(*act))
            .filter_map(|act| task.run(&facts, &[act]));
        open.extend(next.filter(|facts| seen.insert(facts.clone())));
    }
    false
}

/// The act itself if that leaves the ending reachable, or else the first failure mode that does.
fn saving_act(story: &Story, facts: &Facts, act: ActId) -> Option<ActId> {
    let (task, modes) = (&story.task, &story.rules_of(act).failure_modes);
    let modes = modes.iter().filter_map(|mode| task.find_act(*mode, &task.act(act).args));
    [act]
        .into_iter()
        .chain(modes)
        .find(|it| task.run(facts, &[*it]).is_some_and(|after| is_reachable(story, &after)))
}

proptest! {
    #![proptest_config(crate::seeded::config(40))]

    #[test]
    fn meddling_players_break_no_story_that_a_failure_mode_could_save(
        has_intentions: bool,
        are_three: bool,
        turns in prop::collection::vec((0..8usize, prop::collection::vec(0..100usize, 1..4)), 12),
    ) {
        let (sources, fields) = boat(has_intentions);
        let story = story(sources.clone(), fields);
        let (task, mut mediator) = (&story.task, mediator(&story));
        for name in &["bo", "cy"][..1 + usize::from(are_three)] {
            mediator.join(name).unwrap();
        }
        for (kind, picks) in turns {
            let name = ["ann", "bo", "cy"][picks[0] % 3];
            match (kind, mediator.cues().first()) {
                (0, _) => mediator.leave(name).or_else(|_| mediator.join(name)).unwrap(),
                (1, Some(cue)) => prop_assert!(mediator.observe(*cue)),
                _ => {}
            }
            let saved = mediator.save();
            let mut restored = Mediator::new(story.clone());
            restored.restore(&saved).unwrap();
            let choices = mediator.choices();
            let tried: Vec<_> = picks.iter().map(|it| choices.get(it % choices.len().max(1)).map(|it| it.act)).collect();
            let mut facts = mediator.facts().clone();
            let outcomes = mediator.rule_together(&tried, &NEVER).unwrap();
            prop_assert_eq!(&outcomes, &restored.rule_together(&tried, &NEVER).unwrap());
            let ranks = outcomes.iter().filter_map(|(index, _)| mediator.players().rank(&story, tried[*index]?));
            prop_assert!(ranks.is_sorted());
            for (index, outcome) in outcomes {
                let Some(act) = tried[index].filter(|act| task.run(&facts, &[*act]).is_some()) else {
                    prop_assert_eq!(outcome.ruling, Ruling::Impossible);
                    continue;
                };
                prop_assert_eq!(outcome.happened, Some(saving_act(&story, &facts, act).unwrap_or(act)));
                facts = task.run(&facts, &[outcome.happened.unwrap()]).unwrap();
            }
            mediator.settle(&NEVER).unwrap();
            prop_assert_eq!(mediator.course().plan().is_some(), is_reachable(&story, &facts));
            let Some(plan) = mediator.course().plan().filter(|it| !it.steps.is_empty()) else { break };
            prop_assert!(task.goal().holds(&task.run(&facts, &plan.steps).unwrap()));
            if has_intentions {
                confirm(&sources, &story, mediator.players().objects(), mediator.history(), &plan.plot());
            }
        }
    }
}

fn api_mediator() -> playact::Mediator {
    let (sources, fields) = boat(true);
    let [domain, problem, file] = with_fields(sources, fields).1.texts;
    let mut mediator =
        playact::Mediator::new(&playact::Story::from_texts(&file, &domain, &problem).unwrap());
    mediator.join("Bo").unwrap();
    mediator
}

#[test]
fn of_two_who_reach_for_one_thing_the_earlier_player_gets_it() {
    let (mut mediator, both) = (api_mediator(), ["(take bo oar camp)", "(take ann oar camp)"]);
    let before = mediator.save();
    assert!(mediator.decide_together(&both, &AtomicBool::new(true)).is_err());
    assert!(mediator.decide_together(&[both[0], "(fly ann)"], &NEVER).is_err());
    assert_eq!(mediator.save(), before);
    let happened = |mediator: &mut playact::Mediator| {
        let verdicts = mediator.decide_together(&both, &NEVER).unwrap().into_iter();
        verdicts.map(|(index, verdict)| (index, verdict.happened.is_some())).collect::<Vec<_>>()
    };
    assert_eq!(happened(&mut mediator), [(1, true), (0, false)]);
    mediator.restore(&before).unwrap();
    mediator.leave("ann").unwrap();
    mediator.join("ann").unwrap();
    assert_eq!(mediator.players(), ["bo", "ann"]);
    assert_eq!(happened(&mut mediator), [(0, true), (1, false)]);
    let refusals =
        [mediator.join("bo"), mediator.join("oar"), mediator.join("anne"), mediator.leave("cy")];
    for (refusal, cause) in refusals.iter().zip(["already", "no action", "ann", "not a player"]) {
        assert!(refusal.as_ref().unwrap_err().to_string().contains(cause), "{refusal:?}");
    }
}

#[test]
fn one_of_the_other_plans_can_be_followed() {
    let mut mediator = api_mediator();
    let plans = mediator.alternatives(3, &NEVER).unwrap();
    assert_eq!((plans.len(), mediator.plan().as_ref()), (3, Some(&plans[0])));
    mediator.follow(&plans[2], &NEVER).unwrap();
    assert_eq!(mediator.plan().as_ref(), Some(&plans[2]));
    assert!(
        mediator
            .reasons()
            .iter()
            .all(|it| it.goal == "(sailed)" && it.plan[0] == plans[2][it.step])
    );
    let mut refusal = |steps: &[String]| mediator.follow(steps, &NEVER).unwrap_err().to_string();
    assert_eq!(refusal(&plans[1][..1]), "these steps do not reach the ending");
    let idle = ["(go cy dock camp)".to_owned(), "(go cy camp dock)".into()];
    assert!(refusal(&[&plans[0][..], &idle].concat()).starts_with("cy has no reason for (go cy"));
}

#[test]
fn each_player_waits_for_a_ruling_by_a_clock_of_their_own() {
    let (sources, fields) = boat(false);
    let story: Arc<Story> = story(sources, fields);
    let mut mediator = Mediator::new(story);
    mediator.join("bo").unwrap();
    let mut attempt =
        |line, now| mediator.attempt(mediator.find(line).unwrap().unwrap(), now).is_some();
    let [ann, bo] = ["(go ann camp dock)", "(go bo camp dock)"];
    let answered = [(ann, 0.0), (bo, 0.3), (ann, 0.4), (ann, 0.5), (bo, 0.7), (bo, 0.9)]
        .map(|(line, now)| attempt(line, now));
    assert_eq!(answered, [false, false, false, true, false, true]);
}

#[test]
fn the_connections_to_a_server_play_in_one_story() {
    let folder = Folder::new();
    for name in ["mystery.story.json", "domain.pddl", "problem.pddl"] {
        std::fs::copy(shipped_path("mystery").with_file_name(name), folder.path().join(name))
            .unwrap();
    }
    let server = folder.listen("serve mystery.story.json");
    let connect = || {
        let mut stream = BufReader::new(TcpStream::connect(("127.0.0.1", server.port)).unwrap());
        move |request: Json| {
            writeln!(stream.get_mut(), "{request}").unwrap();
            let mut line = String::new();
            stream.read_line(&mut line).unwrap();
            serde_json::from_str::<Json>(&line).unwrap()
        }
    };
    let (mut host, mut guest) = (connect(), connect());
    assert_eq!(guest(json!({"join": "ambrose"}))["players"], json!(["julian", "ambrose"]));
    let walks = ["(walk ambrose library dining_room)", "(walk julian hall dining_room)"];
    assert_eq!(host(json!({"together": walks}))["rulings"][0]["happened"], walks[1]);
    let take = "(take ambrose dining_room brass_candlestick)";
    assert_eq!(guest(json!({"decide": take}))["happened"], take);
    let saved = host(json!({"save": {}}))["saved"].clone();
    drop(guest);
    let has_left = (0..3000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        host(json!({"inspect": {}}))["players"] == json!(["julian"])
    });
    assert!(has_left);
    let reasons = host(json!({"replan": {}}))["reasons"].to_string();
    assert!(reasons.contains(r#""agent":"ambrose","goal":"(dead edmund)""#), "{reasons}");
    assert_eq!(host(json!({"restore": saved}))["players"], json!(["julian", "ambrose"]));
}
