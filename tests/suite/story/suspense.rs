use std::collections::BTreeSet;

use playact::internal::story::{ReaderModel, Teller};
use proptest::prelude::*;
use serde_json::json;

use super::{
    fixture::{budget, defined, shipped, story},
    random::{Problem, World, acts_of, problem},
};

const DEPTH: usize = 4;

/// Tries every sequence, and keeps the collections of actions that have no smaller one within them.
fn count_by_brute_force(problem: &Problem, from: World) -> usize {
    let (mut sequences, mut plans) = (vec![(from, Vec::new())], BTreeSet::new());
    for _ in 0..=DEPTH {
        for (world, actions) in std::mem::take(&mut sequences) {
            let uses: Vec<usize> = (0..problem.actions.len())
                .map(|it| actions.iter().filter(|done| **done == it).count())
                .collect();
            plans.extend(problem.is_won(world).then_some(uses));
            let longer =
                |action| Some((problem.apply(world, action)?, [&actions[..], &[action]].concat()));
            sequences.extend((0..problem.actions.len()).filter_map(longer));
        }
    }
    let is_within = |small: &Vec<usize>, large: &Vec<usize>| {
        small != large && small.iter().zip(large).all(|(a, b)| a <= b)
    };
    let is_minimal = |plan: &&Vec<usize>| !plans.iter().any(|other| is_within(other, plan));
    if problem.is_won(from) { 0 } else { plans.iter().filter(is_minimal).count() }
}

/// Every choice of so many of the events before a point.
fn tellings(point: usize, events: usize) -> impl Iterator<Item = Vec<usize>> {
    let masks = (0..1u32 << point).filter(move |mask| mask.count_ones() as usize == events);
    masks.map(move |mask| (0..point).filter(|event| mask >> event & 1 == 1).collect())
}

proptest! {
    #![proptest_config(crate::seeded::config(256))]

    #[test]
    fn the_count_of_plans_is_that_of_brute_force(problem in prop_oneof![problem(true), problem(false)]) {
        let story = story(problem.sources(), json!({}));
        let count = ReaderModel::new(&story, DEPTH).count(&story.task.start, &mut budget()).unwrap();
        prop_assert!(count.is_exact);
        prop_assert_eq!(count.plans, count_by_brute_force(&problem, problem.start));
    }

    #[test]
    fn the_telling_is_as_suspenseful_as_the_best_by_brute_force(
        problem in problem(true), picks in prop::collection::vec(0..100usize, 8), share in 0..8usize
    ) {
        let (story, walk) = (story(problem.sources(), json!({"suspense": {"depth": DEPTH}})), problem.walk(&picks));
        let mut teller = Teller::new(&story, acts_of(&story.task, &walk));
        let (point, events) = (walk.len(), share.min(walk.len()));
        let telling = teller.tell(point, events, &mut budget()).unwrap();
        let suspense = |told: &[usize]| {
            let mut known: BTreeSet<usize> = told.iter().copied().collect();
            for event in (0..point).rev() {
                let causes = teller.plan.links.iter().filter(|link| link.to == Some(event)).filter_map(|link| link.from);
                known.extend(causes.filter(|_| known.contains(&event)).collect::<Vec<_>>());
            }
            let believed = problem.run(&known.iter().map(|event| walk[*event]).collect::<Vec<_>>()).unwrap();
            match count_by_brute_force(&problem, believed) {
                0 => 0.0,
                plans => 1.0 / plans as f64,
            }
        };
        let keeps_backbone = |told: &Vec<usize>| telling.backbone.iter().all(|event| told.contains(event));
        let best = tellings(point, events).filter(keeps_backbone).map(|told| suspense(&told)).fold(0.0, f64::max);
        prop_assert!(telling.is_best && telling.told.len() == events && keeps_backbone(&telling.told));
        prop_assert_eq!((telling.count.suspense(), suspense(&telling.told)), (best, best));
    }
}

#[test]
fn the_spy_story_is_told_with_more_suspense_than_95_percent_of_all_tellings_of_its_length() {
    let spy = shipped("spy");
    let mut teller = Teller::new(&spy, spy.events(&mut budget()).unwrap().unwrap());
    let (point, events) = teller.choose(None, None).unwrap();
    let telling = teller.tell(point, events, &mut budget()).unwrap();
    let all: Vec<f64> = tellings(point, events)
        .map(|told| teller.count(&told, &mut budget()).unwrap().suspense())
        .collect();
    let beaten = all.iter().filter(|suspense| **suspense < telling.count.suspense()).count();
    println!("{beaten} of {}", all.len());
    assert!(beaten * 100 >= all.len() * 95, "{beaten} of {}", all.len());
    assert!(
        (0..2).all(|event| !telling.tells(event)),
        "the hairpin and the ferry are kept from the reader"
    );
}

#[test]
fn a_reader_who_tires_still_sees_that_the_mystery_can_be_solved() {
    let mystery = shipped("mystery");
    let count = ReaderModel::new(&mystery, 16).count(&mystery.task.start, &mut budget()).unwrap();
    assert!(!count.is_exact && count.plans > 0, "{count:?}");
}

#[test]
fn there_is_no_suspense_once_the_outcome_is_settled() {
    let domain =
        "(:action jump :precondition (bridge) :effect (over)) (:action swim :precondition (calm) :effect (over))
        (:action storm :effect (not (calm))) (:action quake :effect (not (bridge)))";
    let curve = |plot: [&str; 2]| {
        let story = story(
            defined(domain, "(:init (bridge) (calm)) (:goal (over))"),
            json!({"suspense": {"plot": plot}}),
        );
        let curve = Teller::new(&story, story.events(&mut budget()).unwrap().unwrap())
            .curve(|_| true, &mut budget());
        curve.unwrap().iter().map(|count| (count.suspense(), count.is_won)).collect::<Vec<_>>()
    };
    assert_eq!(curve(["(storm)", "(jump)"]), [(0.5, false), (1.0, false), (0.0, true)]);
    assert_eq!(curve(["(storm)", "(quake)"]), [(0.5, false), (1.0, false), (0.0, false)]);
}

#[test]
fn with_too_many_tellings_to_try_it_still_finds_what_shuts_the_doors() {
    let domain = "(:action shut :parameters (?d) :effect (not (open ?d)))
        (:action flee :parameters (?d) :precondition (open ?d) :effect (out))";
    let doors = |from, to, form: &str| {
        (from..to).map(|door: u32| form.replace('#', &format!("d{door}"))).collect::<Vec<_>>()
    };
    let problem = format!(
        "(:objects {}) (:init {}) (:goal (out))",
        doors(0, 41, "# ").concat(),
        doors(10, 16, "(open #)").concat()
    );
    let story =
        story(defined(domain, &problem), json!({"suspense": {"plot": doors(0, 40, "(shut #)")}}));
    let telling = Teller::new(&story, story.events(&mut budget()).unwrap().unwrap())
        .tell(40, 12, &mut budget())
        .unwrap();
    assert_eq!((telling.is_best, telling.told.len(), telling.count.plans), (false, 12, 1));
}
