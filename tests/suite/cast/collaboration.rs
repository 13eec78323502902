use playact::{Entity, State, Tick};
use serde_json::{Value as Json, json};

use super::fixture::{World, chore, once, reflex, with};

fn talk() -> Json {
    json!({"name": "Talk", "topic": "news", "goals": ["Say('ask')", "Say('more')"], "once": true})
}

fn listen() -> Json {
    json!({"name": "Listen", "topic": "news", "reactive": true, "goals": ["Say('oh')", "Say('well')"]})
}

/// Ann has the first behaviors, and Bob and Cy the second.
fn company(first: &[Json], second: &[Json]) -> World {
    let part = |actor: &str, role: &str| json!({"actor": actor, "role": role});
    World::new(&json!({
        "roles": [{"name": "A", "behaviors": first}, {"name": "B", "behaviors": second}],
        "parts": [part("ann", "A"), part("bob", "B"), part("cy", "B")],
        "patience": 20
    }))
}

fn order(world: &World) -> String {
    let finished_actions = world
        .done
        .iter()
        .map(|(actor, call)| format!("{actor}:{}", call.args[0].as_text().unwrap()));
    finished_actions.collect::<Vec<_>>().join(" ")
}

fn alarm(actor: &str) -> Json {
    json!({"name": "Bell", "witnesses": [actor]})
}

#[test]
fn partners_take_turns_and_finish_together() {
    let mut world = company(&[talk()], &[listen()]);
    assert_eq!(order(world.run(13)), "ann:ask bob:oh ann:more bob:well");
    assert_eq!(world.story("ann"), "role A, start Talk with bob, done Talk with bob");
    assert_eq!(world.story("bob"), "role B, start Listen with ann, done Listen with ann");
}

#[test]
fn partners_who_act_together_wait_for_each_other_between_goals() {
    let lead = with(talk(), json!({"together": true, "goals": ["Chore('lift')", "Say('set')"]}));
    let mut world = company(&[lead], &[listen()]);
    assert_eq!(order(world.run(13)), "ann:lift bob:oh ann:lift ann:lift ann:set bob:well");
}

#[test]
fn whoever_has_no_further_turn_is_let_go() {
    let mut world = company(&[talk()], &[with(listen(), json!({"goals": ["Say('oh')"]}))]);
    assert!(
        world.run(7).story("bob").ends_with("done Listen with ann")
            && !world.story("ann").contains("done")
    );
    assert_eq!(order(world.run(3)), "ann:ask bob:oh ann:more");
}

#[test]
fn the_partner_is_the_nearest_on_the_topic_who_is_in_range_and_meets_both_conditions() {
    let partner = |talk_has: Json, listen_has: Json| {
        let mut world = company(&[with(talk(), talk_has)], &[with(listen(), listen_has)]);
        world
            .run(1)
            .happenings
            .iter()
            .find(|it| it.name == "Talk")
            .map(|it| it.with.as_ref().unwrap().to_string())
    };
    assert_eq!(partner(json!({}), json!({})).unwrap(), "bob");
    assert_eq!(partner(json!({"if": "partner.x > 1"}), json!({})).unwrap(), "cy");
    assert_eq!(
        partner(json!({}), json!({"if": "actor != 'bob' and partner == 'ann'"})).unwrap(),
        "cy"
    );
    assert_eq!(partner(json!({"within": 0.5}), json!({})), None);
    assert_eq!(partner(json!({}), json!({"within": 0.5})), None);
    assert_eq!(partner(json!({}), json!({"topic": "sport"})), None);
}

#[test]
fn there_is_no_eye_contact_with_someone_who_is_only_remembered() {
    let starts = |believed: i32| {
        let view = |bob: i32| {
            Tick::new(
                0,
                State::new([
                    Entity::new("ann", "person").at(0, 0),
                    Entity::new("bob", "person").at(bob, 0),
                ]),
            )
        };
        let (mut troupe, views) =
            (company(&[talk()], &[listen()]).troupe, [view(believed), view(1)]);
        troupe.tick_with(&Tick::default(), &|index, _| views.get(index)).unwrap();
        troupe.happenings().iter().any(|it| it.name == "Talk")
    };
    assert!(starts(1) && !starts(2));
}

#[test]
fn a_collaboration_survives_either_partner_being_interrupted() {
    for (actor, at) in [("ann", 1), ("bob", 1), ("ann", 4), ("bob", 4)] {
        let mut world = company(&[talk(), reflex("Bell", 0)], &[listen(), reflex("Bell", 0)]);
        world.run(at).event(&alarm(actor)).run(25);
        assert_eq!(
            order(&world).replace(&format!("{actor}:bell "), ""),
            "ann:ask bob:oh ann:more bob:well"
        );
        for side in ["ann", "bob"] {
            assert!(
                ["interrupt", "resume"]
                    .iter()
                    .all(|word| world.story(side).matches(word).count() == 1)
            );
        }
    }
}

#[test]
fn a_waiting_partner_who_leaves_does_not_hold_up_what_the_other_is_at() {
    let finished_actions = |leaves_at: u32| {
        let fire = with(chore("Bell"), json!({"cue": {"event": "Bell"}}));
        let mut world = company(&[talk(), fire], &[listen()]);
        world
            .run(1)
            .event(&alarm("ann"))
            .run(leaves_at)
            .remove("bob")
            .run(10 - leaves_at)
            .finished_actions("ann")
    };
    for leaves_at in 1..8 {
        assert_eq!(finished_actions(leaves_at), "bell1 bell2 bell3", "at {leaves_at}");
    }
}

#[test]
fn a_partner_who_is_removed_or_kept_away_too_long_frees_the_other() {
    for removed in [true, false] {
        let sweep = once(chore("Sweep"));
        let mut world = company(&[with(talk(), json!({"cue": {"after": 4}}))], &[sweep, listen()]);
        world.run(6);
        if removed {
            world.remove("ann");
        } else {
            world.troupe.take_over(&"ann".into()).unwrap();
        }
        assert!(
            world
                .run(40)
                .story("bob")
                .ends_with("abandoned Listen with ann, resume Sweep, done Sweep")
        );
        assert!(world.story("ann").ends_with("abandoned Talk with bob"));
        assert_eq!(world.finished_actions("bob").replace("oh1 ", ""), "sweep1 sweep2 sweep3");
    }
}

#[test]
fn small_talk_never_interrupts_a_latent_behavior_or_other_small_talk() {
    let mut world =
        company(&[with(talk(), json!({"if": "partner == 'bob'"}))], &[listen(), reflex("Bell", 0)]);
    assert!(
        world
            .raise("Bell")
            .run(5)
            .story("bob")
            .starts_with("role B, start Bell, done Bell, start Listen")
    );
    let chatty = [with(talk(), json!({"once": false})), listen()];
    assert!(
        !company(&chatty, &chatty)
            .run(200)
            .happenings
            .iter()
            .any(|it| it.event == playact::Beat::Interrupt)
    );
}

#[test]
fn a_chatterbox_cannot_keep_another_from_its_own_behaviors() {
    let nap = json!({"name": "Nap", "goals": ["Nap()"]});
    let mut world = company(
        &[with(talk(), json!({"once": false, "if": "partner == 'bob'"}))],
        &[nap, listen()],
    );
    assert!(
        world.run(200).finished_actions("bob").matches("wake").count() >= 5
            && world.starts("Talk") >= 5
    );
}

#[test]
fn a_latent_collaboration_waits_for_a_partner_without_holding_anything_up() {
    let mut world =
        company(&[chore("Sweep"), with(talk(), json!({"cue": {"event": "Hint"}}))], &[listen()]);
    world.remove("bob").remove("cy").raise("Hint").run(8);
    assert_eq!(world.finished_actions("ann"), "sweep1 sweep2");
    assert!(
        world
            .put(Entity::new("cy", "person"))
            .run(1)
            .story("ann")
            .ends_with("interrupt Sweep, start Talk with cy")
    );
}
