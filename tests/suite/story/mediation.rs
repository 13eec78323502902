use std::sync::Arc;

use playact::internal::{
    server::story::take_turn,
    story::{Budget, Choice, ChoiceKind, Mediator, PlanStatus, Ruling, Story, Survey},
};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use super::fixture::{NEVER, budget, defined, mediator, shipped, shipped_sources, story};

/// The way out takes a coin. Each of two machines takes one too, and may keep it.
fn arcade(coins: &str, fields: Json) -> Arc<Story> {
    let buying =
        ":parameters (?who - person ?coin - coin ?m - machine) :precondition (has ?who ?coin)";
    let domain = format!(
        "(:types person coin machine) (:predicates (has ?who ?coin) (fed ?who) (out ?who) (dropped ?coin) (asked) (gate-open))
        (:action buy {buying} :effect (and (fed ?who) (not (has ?who ?coin))))
        (:action swallow {buying} :effect (not (has ?who ?coin)))
        (:action refund {buying} :effect (and))
        (:action free-meal {buying} :effect (fed ?who))
        (:action pay :parameters (?who - person ?coin - coin) :precondition (has ?who ?coin)
          :effect (and (gate-open) (not (has ?who ?coin))))
        (:action leave :parameters (?who - person) :precondition (gate-open) :effect (out ?who))
        (:action find :parameters (?who - person ?coin - coin) :precondition (dropped ?coin)
          :effect (and (has ?who ?coin) (not (dropped ?coin))))"
    );
    let problem = format!(
        "(:objects al - person c1 c2 - coin m1 m2 - machine) (:init {coins}) (:goal (out al))"
    );
    let mut all = json!({"player": "al", "failure_modes": {"buy": ["swallow", "refund", "free-meal"]}, "repairs": ["find"]});
    all.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    story(defined(&domain, &problem), all)
}

const ONE_COIN: &str = "(has al c1)";
const TWO_COINS: &str = "(has al c1) (has al c2)";

/// Plays each line, which is followed by the ruling and the name of what happened.
#[track_caller]
fn check(story: &Arc<Story>, turns: &[(&str, &str)]) -> Mediator {
    let mut mediator = mediator(story);
    for (line, expected) in turns {
        let outcome = take_turn(&mut mediator, line).outcome;
        let name = outcome
            .happened
            .map_or("nothing", |act| &story.task.pddl.actions[story.task.act(act).action].name);
        assert_eq!(format!("{:?} {name}", outcome.ruling), *expected, "{line}");
    }
    mediator
}

fn plan(mediator: &Mediator) -> String {
    mediator.story().task.act_texts(mediator.course().steps()).join(" ")
}

fn bad_list(mediator: &mut Mediator) -> Vec<String> {
    mediator.speculation().unwrap().run(&NEVER);
    let task = &mediator.story().task;
    let entry = |choice: &Choice| {
        let happened = choice.decision().unwrap().happened.unwrap();
        let ruling =
            if happened == choice.act { "accommodate".into() } else { task.act_text(happened) };
        let mut broken: Vec<_> =
            choice.threatens.iter().map(|link| task.literal_text(link.literal)).collect();
        broken.dedup();
        format!("{} breaks {}: {ruling}", task.act_text(choice.act), broken.join(" "))
    };
    mediator.choices().iter().filter(|choice| choice.is_listed).map(entry).collect()
}

#[test]
fn the_island_has_the_bad_list_and_the_refund_of_the_paper() {
    let island = shipped("island");
    assert_eq!(
        bad_list(&mut mediator(&island)),
        ["(go bob beach vending) breaks (at bob beach): accommodate"]
    );
    let mut hungry = check(&island, &[("(go bob beach vending)", "Accommodate go")]);
    let expected = [
        "(go bob vending beach) breaks (at bob vending): accommodate",
        "(buy bob chips coin vending) breaks (has bob coin): (refund bob chips coin vending)",
    ];
    assert_eq!(bad_list(&mut hungry), expected);
    let turns = [
        ("(buy bob chips coin vending)", "Impossible nothing"),
        ("(go bob beach vending)", "Accommodate go"),
        ("(refund bob chips coin vending)", "Impossible nothing"),
        ("(buy bob chips coin vending)", "Intervene refund"),
        ("GO Bob  vending drawbridge", "Allow go"),
        ("(open-bridge bob coin drawbridge)", "Allow open-bridge"),
        ("(leave-island bob drawbridge)", "Allow leave-island"),
    ];
    assert!(check(&island, &turns).course().is_over());
}

#[test]
fn actions_are_constituent_consistent_or_threatening() {
    let mediator = mediator(&arcade(TWO_COINS, json!({})));
    assert_eq!(plan(&mediator), "(pay al c1) (leave al)");
    let kind = |action| mediator.choices()[mediator.find(action).unwrap().unwrap()].kind;
    let kinds = ["(pay al c1)", "(buy al c2 m1)", "(buy al c1 m1)"].map(kind);
    assert_eq!(kinds, [ChoiceKind::Constituent, ChoiceKind::Consistent, ChoiceKind::Threatening]);
}

#[test]
fn a_harmless_action_takes_the_steps_that_it_makes_needless_out_of_the_plan() {
    assert_eq!(
        plan(&check(&arcade(TWO_COINS, json!({})), &[("(pay al c2)", "Allow pay")])),
        "(leave al)"
    );
}

#[test]
fn it_accommodates_where_it_can_and_then_takes_the_first_failure_mode_that_serves() {
    let turns = [("(buy al c1 m1)", "Accommodate buy"), ("(buy al c2 m1)", "Intervene refund")];
    assert_eq!(plan(&check(&arcade(TWO_COINS, json!({})), &turns)), "(pay al c2) (leave al)");
}

#[test]
fn an_action_to_prevent_is_stopped_only_when_it_threatens() {
    let story = arcade(TWO_COINS, json!({"prevent": ["buy"]}));
    check(&story, &[("(buy al c1 m1)", "Intervene swallow")]);
    check(&story, &[("(buy al c2 m1)", "Allow buy")]);
}

#[test]
fn a_failure_that_was_seen_stays_with_its_object() {
    let story = arcade(ONE_COIN, json!({"once": ["refund"]}));
    let (first, second) =
        (("(buy al c1 m1)", "Intervene refund"), ("(buy al c1 m2)", "Intervene free-meal"));
    check(&story, &[first, second, first, second]);
    check(&arcade(ONE_COIN, json!({})), &[first, ("(buy al c1 m2)", "Intervene refund")]);
    // With no alternative left, it is used again after all.
    let story = arcade(
        ONE_COIN,
        json!({"once": ["refund", "free-meal"], "failure_modes": {"buy": ["refund", "swallow"]}}),
    );
    check(&story, &[first, ("(buy al c1 m2)", "Intervene refund")]);
}

#[test]
fn a_failure_can_be_put_down_to_another_argument() {
    let story = arcade(ONE_COIN, json!({"once": ["refund"], "blame": {"buy": "coin"}}));
    check(
        &story,
        &[("(buy al c1 m1)", "Intervene refund"), ("(buy al c1 m2)", "Intervene refund")],
    );
}

#[test]
fn a_lasting_failure_shows_even_when_the_action_is_harmless() {
    let fields = |lasting: &[&str]| json!({"prevent": ["buy"], "failure_modes": {"buy": ["refund"]}, "lasting": lasting});
    let seen = ("(buy al c1 m1)", "Intervene refund");
    let turns = [seen, ("(buy al c2 m1)", "Intervene refund"), ("(buy al c2 m2)", "Allow buy")];
    check(&arcade(TWO_COINS, fields(&["refund"])), &turns);
    check(&arcade(TWO_COINS, fields(&[])), &[seen, ("(buy al c2 m1)", "Allow buy")]);
}

#[test]
fn a_repair_is_planned_only_when_nothing_else_reaches_the_ending() {
    let story = arcade("(has al c1) (dropped c2)", json!({}));
    let turns = [
        ("(find al c2)", "Impossible nothing"),
        ("next", "Impossible nothing"),
        ("(buy al c1 m1)", "Accommodate buy"),
    ];
    assert_eq!(plan(&check(&story, &turns)), "(find al c2) (pay al c2) (leave al)");
    check(&story, &[turns[2], ("next", "Allow find"), ("(buy al c2 m1)", "Intervene refund")]);
}

#[test]
fn what_is_only_observed_happens_even_if_the_ending_is_lost() {
    let mediator = check(
        &arcade(ONE_COIN, json!({"observed": ["buy"]})),
        &[("(buy al c1 m1)", "Accommodate buy")],
    );
    assert_eq!(mediator.course().trouble().unwrap(), "(out al) cannot be reached");
}

#[test]
fn an_undecided_action_waits_for_the_set_time_and_is_then_accommodated() {
    let mut mediator = mediator(&arcade(ONE_COIN, json!({"patience": 2})));
    let buy = mediator.find("(buy al c1 m2)").unwrap().unwrap();
    assert_eq!([10.0, 11.9].map(|now| mediator.attempt(buy, now)), [None, None]);
    assert_eq!(mediator.attempt(buy, 12.0).unwrap().ruling, Ruling::Accommodate);
    assert_eq!(*mediator.course(), PlanStatus::Pending);
    mediator.speculation().unwrap().run(&NEVER);
    assert!(mediator.take_new_plan() && matches!(mediator.course(), PlanStatus::Lost(_)));
}

#[test]
fn the_action_that_waits_is_decided_first() {
    let mut mediator = mediator(&arcade(ONE_COIN, json!({})));
    let speculation = mediator.speculation().unwrap();
    let [earlier, buy] =
        ["(buy al c1 m1)", "(buy al c1 m2)"].map(|action| mediator.find(action).unwrap().unwrap());
    assert!(mediator.attempt(buy, 0.0).is_none() && speculation.step(&NEVER));
    assert!(mediator.choices()[earlier].is_undecided());
    assert_eq!(mediator.attempt(buy, 0.1).unwrap().ruling, Ruling::Intervene);
    assert!(!speculation.step(&NEVER), "its moment is past");
}

/// Plays lines of which each must be possible, and gives the last ruling.
#[track_caller]
fn play(mediator: &mut Mediator, lines: &[&str]) -> Ruling {
    let rulings: Vec<_> =
        lines.iter().map(|line| take_turn(mediator, line).outcome.ruling).collect();
    assert!(!rulings.contains(&Ruling::Impossible), "{rulings:?}");
    rulings[lines.len() - 1]
}

#[test]
fn the_mystery_bends_in_every_way_that_its_author_allows() {
    let mediator = &mut mediator(&shipped("mystery"));
    let disarming =
        ["(walk julian hall dining_room)", "(take julian dining_room brass_candlestick)"];
    assert_eq!(play(mediator, &disarming), Ruling::Accommodate);
    assert!(plan(mediator).contains("(murder ambrose edmund carving_knife"));
    let last_weapon = [
        "(walk julian dining_room kitchen)",
        "(take julian kitchen silver_key)",
        "(borrow julian finch kitchen iron_key)",
        "(walk julian kitchen dining_room)",
        "(unlock julian dining_room silver_key silver_cabinet)",
        "(take julian dining_room carving_knife)",
    ];
    assert_eq!(play(mediator, &last_weapon), Ruling::Intervene);
    assert!(!plan(mediator).contains("gossip"));
    let burning = [
        "(walk julian dining_room library)",
        "(unlock julian library iron_key study_door)",
        "(walk julian library study)",
        "(take julian study unsent_letter)",
        "(walk julian study drawing_room)",
        "(burn julian drawing_room unsent_letter)",
    ];
    assert_eq!(play(mediator, &burning), Ruling::Accommodate);
    assert!(plan(mediator).contains("(gossip finch julian ambrose"));
    assert_eq!(play(mediator, &["(warn julian drawing_room edmund)"]), Ruling::Intervene);
}

#[test]
fn the_check_gives_the_shortest_way_to_each_break() {
    let ways = |story: Arc<Story>| {
        let survey = Survey::of(&story, &story.players, &mut budget()).unwrap();
        assert!(survey.is_complete);
        survey
            .breaches
            .iter()
            .map(|it| story.task.act_texts(&it.sequence).join(" "))
            .collect::<Vec<_>>()
    };
    assert_eq!(ways(shipped("island")), [""; 0]);
    let unguarded =
        json!({"failure_modes": {"buy": ["swallow"]}, "repairs": ["find", "refund", "free-meal"]});
    let expected = [
        "(buy al c1 m1) (find al c2) (buy al c2 m1)",
        "(buy al c1 m1) (find al c2) (buy al c2 m2)",
    ];
    assert_eq!(ways(arcade("(has al c1) (dropped c2)", unguarded)), expected);
}

#[test]
fn in_a_story_too_large_to_go_through_the_check_still_finds_a_deep_break() {
    let fields = json!({"player": "julian", "failure_modes": {"take": ["lose-nerve"], "warn": ["be-laughed-at"], "murder": ["gossip"]}});
    let story = story(shipped_sources("mystery"), fields);
    let survey = Survey::of(&story, &story.players, &mut Budget::new(8_000_000, &NEVER)).unwrap();
    let [breach] = &survey.breaches[..] else { panic!("{survey:?}") };
    assert_eq!(
        story.task.act_text(*breach.sequence.last().unwrap()),
        "(burn julian drawing_room unsent_letter)"
    );
    assert!(!survey.is_complete && !breach.is_shortest && breach.sequence.len() > survey.depth);
}

proptest! {
    #![proptest_config(crate::seeded::config(8))]

    #[test]
    fn whatever_the_player_does_the_plan_reaches_the_ending_and_a_save_goes_on_alike(picks in prop::collection::vec(0..100usize, 16)) {
        let story = shipped("mystery");
        let (task, mut mediator, mut restored) = (&story.task, mediator(&story), Mediator::new(story.clone()));
        for pick in picks {
            restored.restore(&mediator.save()).unwrap();
            let choice = mediator.choices()[pick % mediator.choices().len()].act;
            let line = if pick % 4 == 0 { "next".into() } else { task.act_text(choice) };
            prop_assert_eq!(take_turn(&mut mediator, &line).outcome, take_turn(&mut restored, &line).outcome);
            prop_assert_eq!(mediator.save(), restored.save());
            let whole = [mediator.history(), mediator.course().steps()].concat();
            if pick % 8 == 1 {
                let (players, plot) = (mediator.players().objects(), mediator.course().plan().unwrap().plot());
                super::intentions::confirm(&shipped_sources("mystery"), &story, players, mediator.history(), &plot);
            }
            prop_assert!(task.run(&task.start, &whole).is_some_and(|end| task.goal().holds(&end)));
        }
    }
}

#[test]
fn a_save_from_before_intentions_were_stored_gets_them_from_its_history() {
    let story = shipped("mystery");
    let mut mediator = mediator(&story);
    play(&mut mediator, &["next"; 4]);
    assert!(mediator.save().contains("(intends julian (unmasked ambrose))"));
    let mut old: serde_json::Value = serde_json::from_str(&mediator.save()).unwrap();
    old["format"] = "playact-mediator/1".into();
    old["facts"].as_array_mut().unwrap().retain(|fact| !fact.to_string().contains("intends"));
    old.as_object_mut().unwrap().retain(|key, _| key != "players" && key != "reasons");
    let mut restored = Mediator::new(story);
    restored.restore(&old.to_string()).unwrap();
    assert_eq!(restored.save(), mediator.save());
}
