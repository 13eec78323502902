use playact::{Entity, Mediator, Ruling, State, Story};

use super::fixture::{NEVER, shipped_sources};

fn story(name: &str) -> Story {
    let [domain, problem, story] = shipped_sources(name).texts;
    Story::from_texts(&story, &domain, &problem).unwrap()
}

/// As a game does between frames, until there is no work left.
fn speculate(mediator: &mut Mediator) {
    while let Some(speculation) = mediator.speculation() {
        std::thread::spawn(move || speculation.run(&NEVER)).join().unwrap();
    }
}

#[test]
fn a_game_mediates_with_a_thread_of_its_own_and_saves() {
    let island = story("island");
    let mut mediator = Mediator::new(&island);
    assert_eq!(mediator.plan(), None);
    speculate(&mut mediator);
    assert_eq!(mediator.choices(), ["(go bob beach drawbridge)", "(go bob beach vending)"]);
    assert_eq!(
        mediator.attempt("(go bob beach vending)", 0.0).unwrap().unwrap().ruling,
        Ruling::Accommodate
    );
    speculate(&mut mediator);
    let verdict = mediator.attempt("(buy bob chips coin vending)", 1.0).unwrap().unwrap();
    let sentence = island.sentence(verdict.happened.as_ref().unwrap()).unwrap();
    assert_eq!(sentence, "The vending machine rattles, and gives Bob his coin back.");

    let mut later = Mediator::new(&story("island"));
    later.restore(&mediator.save()).unwrap();
    assert_eq!((later.plan(), later.save()), (mediator.plan(), mediator.save()));
    assert!(later.save().contains(r#"{"action":"buy","object":"vending","mode":"refund"}"#));
    assert_eq!(later.decide("(buy bob chips coin vending)", &NEVER).unwrap(), verdict);
}

#[test]
fn following_the_cues_and_the_plan_ends_the_story() {
    let mut mediator = Mediator::new(&story("mystery"));
    speculate(&mut mediator);
    let length = mediator.plan().unwrap().len();
    for _ in 0..length {
        match mediator.cues().first() {
            Some(step) => mediator.observe(step).unwrap(),
            None => assert_eq!(
                mediator.decide(&mediator.plan().unwrap()[0], &NEVER).unwrap().ruling,
                Ruling::Allow
            ),
        }
    }
    assert_eq!(mediator.plan(), Some(vec![]));
}

#[test]
fn a_fact_that_changes_by_itself_can_lose_the_ending_and_bring_it_back() {
    let mut mediator = Mediator::new(&story("island"));
    for (holds, failure) in [(false, Some("(not (stranded bob)) cannot be reached")), (true, None)]
    {
        mediator.observe_fact("(has bob coin)", holds).unwrap();
        speculate(&mut mediator);
        assert_eq!((mediator.failure().as_deref(), mediator.plan().is_some()), (failure, holds));
    }
}

#[test]
fn an_action_is_bound_to_goals_and_the_facts_to_a_state() {
    let goals = story("mystery").goals("(examine julian edmund hall)").unwrap();
    assert_eq!(goals, ["GoTo(edmund)", r#"Reply(julian, "Edmund is dead!")"#]);

    let mut mediator = Mediator::new(&story("island"));
    let things =
        [("bob", "arcade"), ("palm", "shore"), ("vending", "arcade"), ("toll_box", "quay")];
    let things = things.map(|(id, room)| Entity::new(id, "thing").with("room", room));
    mediator.observe_state(&State::new(
        things.into_iter().chain([Entity::new("coin", "thing").with("holder", "bob")]),
    ));
    speculate(&mut mediator);
    assert!(mediator.save().contains(r#""history":["(go bob beach vending)"]"#));
    assert_eq!(mediator.plan().unwrap()[0], "(go bob vending drawbridge)");
}

#[test]
fn an_action_is_seen_in_a_state_that_changed_more_than_it_says() {
    let mut mediator = Mediator::new(&story("island"));
    for action in ["(go bob beach drawbridge)", "(open-bridge bob coin drawbridge)"] {
        mediator.observe(action).unwrap();
    }
    let things =
        [("bob", "mainland"), ("palm", "shore"), ("vending", "arcade"), ("toll_box", "quay")];
    let things = things.map(|(id, room)| Entity::new(id, "thing").with("room", room));
    let bridge = Entity::new("bridge", "door").with("open", true);
    mediator.observe_state(&State::new(
        things.into_iter().map(|it| it.with("works", "bridge")).chain([bridge]),
    ));
    assert!(mediator.save().contains(r#""(leave-island bob drawbridge)"]"#), "{}", mediator.save());
}

#[test]
fn nobody_gains_a_thing_by_being_absent() {
    let mut mediator = Mediator::new(&story("island"));
    let before = mediator.save();
    mediator.observe_state(&State::new([Entity::new("chips", "thing")]));
    assert!(
        before.contains("(has bob coin)") && !mediator.save().contains("\"(has bob chips)"),
        "{}",
        mediator.save()
    );
}

#[test]
fn an_error_says_why_and_changes_nothing() {
    let mut mediator = Mediator::new(&story("island"));
    speculate(&mut mediator);
    let before = mediator.save();
    let errors = [
        (
            mediator.restore(&Mediator::new(&story("mystery")).save()).unwrap_err(),
            "saved from another story",
        ),
        (mediator.restore(&before[..40]).unwrap_err(), "cut short"),
        (mediator.attempt("(fly bob)", 0.0).unwrap_err(), "there is no action fly"),
        (mediator.observe("(leave-island bob drawbridge)").unwrap_err(), "is not possible now"),
        (mediator.observe_fact("(rich bob)", true).unwrap_err(), "is not a fact that can change"),
        (
            Story::from_texts(&shipped_sources("island").texts[2], "(", "").unwrap_err(),
            "domain.pddl: line 1, column 1",
        ),
    ];
    for (error, expected) in &errors {
        assert!(error.to_string().contains(expected), "{error}");
    }
    assert_eq!(mediator.save(), before);
}
