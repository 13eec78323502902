use playact::Entity;
use serde_json::{Value as Json, json};

use super::fixture::{World, chore, once, reflex, with};

fn cued(cue: Json, goal: &str) -> World {
    World::of_role(json!({"behaviors": [{"name": "Cued", "cue": cue, "goals": [goal]}]}))
}

fn person(id: &str, x: i32) -> Entity {
    Entity::new(id, "person").at(x, 0).with("name", id)
}

fn start_times(world: &World) -> Vec<f64> {
    world
        .happenings
        .iter()
        .filter(|it| it.event == playact::Beat::Start)
        .map(|it| it.time)
        .collect()
}

#[test]
fn an_event_passes_on_who_did_it_and_its_attributes() {
    let mut world =
        cued(json!({"event": "Took", "if": "event.thing == 'chest'"}), "Say(who.name + event.how)");
    world
        .put(person("bob", 3))
        .event(&json!({"name": "Took", "by": "bob", "thing": "cup", "how": "?"}))
        .run(5);
    world.event(&json!({"name": "Took", "by": "ann", "thing": "chest", "how": "?"})).run(5);
    world.event(&json!({"name": "Took", "by": "bob", "thing": "chest", "how": "!"})).run(5);
    assert_eq!(world.finished_actions("ann"), "bob!1");
}

#[test]
fn an_event_reaches_its_witnesses_or_else_those_within_hearing() {
    let parts: Vec<Json> =
        (0..100).map(|number| json!({"actor": format!("p{number}"), "role": "R"})).collect();
    let cast = json!({"roles": [{"name": "R", "behaviors": [reflex("Bell", 0)]}], "parts": parts, "hearing": 2});
    let hearers = |event: Json| {
        World::new(&cast)
            .event(&event)
            .run(1)
            .doing
            .keys()
            .map(ToString::to_string)
            .collect::<Vec<_>>()
    };
    assert_eq!(hearers(json!({"name": "Bell", "by": "p16"})), ["p14", "p15", "p17", "p18"]);
    assert_eq!(hearers(json!({"name": "Bell", "by": "p16", "witnesses": ["p90"]})), ["p90"]);
    assert_eq!(hearers(json!({"name": "Bell"})).len(), 100);
}

#[test]
fn a_range_fires_once_for_each_who_comes_in_whatever_the_size_of_the_world() {
    for crowd in [0, 200] {
        let cue = json!({"near": "'chest'", "within": 3, "kind": "person", "if": "not who.friend"});
        let mut world = cued(cue, "Say(who.name)");
        world.entities.extend((0..crowd).map(|number| person(&format!("p{number}"), 54 + number)));
        world.put(person("pal", 50).with("friend", true)).put(Entity::new("cat", "pet").at(50, 1));
        world
            .put(person("bob", 46))
            .run(5)
            .put(person("bob", 47))
            .run(10)
            .put(person("cy", 53))
            .run(10);
        world.put(person("bob", 40)).run(1).put(person("bob", 49)).run(10);
        assert_eq!(world.finished_actions("ann"), "bob1 cy1 bob1");
    }
}

#[test]
fn a_range_can_wait_for_the_character_itself_to_arrive() {
    let mut world = cued(json!({"near": "'chest'", "within": 3, "who": "actor"}), "Say('here')");
    world.put(person("bob", 50)).run(5).put(person("ann", 48)).run(10);
    assert_eq!(start_times(&world), [5.0]);
}

#[test]
fn timers_count_from_when_the_role_was_taken() {
    let times = |cue| {
        let mut world = cued(cue, "Say('x')");
        start_times(world.remove("ann").run(7).put(person("ann", 0)).run(35))
    };
    assert_eq!(times(json!({"after": 10})), [17.0]);
    assert_eq!(times(json!({"every": 10})), [17.0, 27.0, 37.0]);
    assert!(times(json!({"every": 10, "if": "globals.day"})).is_empty());
}

#[test]
fn a_condition_fires_when_it_comes_to_hold_and_is_dropped_if_it_lapses_while_it_waits() {
    let chest = |open: bool| Entity::new("chest", "thing").with("open", open);
    let shut =
        json!({"name": "Shut", "cue": {"if": "any(thing where open)"}, "goals": ["Say('shut')"]});
    let mut world = World::of_role(json!({"behaviors": [shut, reflex("Bell", 1)]}));
    world
        .run(2)
        .put(chest(true))
        .run(10)
        .put(chest(false))
        .run(1)
        .put(chest(true))
        .run(10)
        .put(chest(false))
        .run(1);
    world.raise("Bell").put(chest(true)).run(1).put(chest(false)).run(10);
    assert_eq!(world.finished_actions("ann"), "shut1 shut1 bell1");
}

#[test]
fn conditions_see_motives_and_the_past() {
    let faint = json!({"name": "Faint", "cue": {"if": "fear > 50 and since('Boo') > 5"}, "goals": ["Say('faint')"]});
    let fright = json!({"name": "Fright", "cue": {"event": "Boo"}, "effects": {"fear": 30}});
    let mut world =
        World::of_role(json!({"motives": [{"name": "fear"}], "behaviors": [faint, fright]}));
    world.raise("Boo").run(10).raise("Boo").run(10);
    assert_eq!(start_times(&world), [0.0, 10.0, 16.0]);
}

#[test]
fn the_end_of_a_behavior_is_a_cue_and_a_cooldown_mutes_one() {
    let cheer = json!({"name": "Cheer", "cue": {"finished": "Sweep"}, "goals": ["Say('yes')"]});
    let bell = with(reflex("Bell", 0), json!({"cooldown": 10}));
    let mut world = World::of_role(json!({"behaviors": [once(chore("Sweep")), cheer, bell]}));
    world.run(15).raise("Bell").run(5).raise("Bell").run(10).raise("Bell").run(5);
    assert_eq!(world.finished_actions("ann"), "sweep1 sweep2 sweep3 yes1 bell1 bell1");
}

#[test]
fn of_the_spoken_cues_only_the_likest_fires_and_an_empty_one_catches_the_rest() {
    let answer = |name: &str, cue: Json| json!({"name": name, "cue": cue, "goals": [format!("Say('{name}')")]});
    let behaviors = [
        answer("what", json!({"said": []})),
        answer("love", json!({"said": ["Who do you love?"]})),
        answer("me", json!({"said": ["Do you love me?"]})),
        answer("fire", json!({"said": ["Fire!"], "overhears": true})),
    ];
    let mut world = World::of_role(json!({"behaviors": behaviors}));
    for (to, text) in [
        ("ann", "whom do you adore"),
        ("ann", "do u lvoe me"),
        ("ann", "Nice hat"),
        ("cy", "Who do you love?"),
        ("cy", "Fire, fire!"),
    ] {
        world.event(&json!({"name": "Spoke", "by": "bob", "to": to, "text": text})).run(5);
    }
    assert_eq!(world.finished_actions("ann"), "love1 me1 what1 fire1");
}

#[test]
fn each_roll_is_drawn_anew() {
    let mut world = World::of_role(
        json!({"behaviors": [{"name": "Dice", "goals": ["Say('' + round(roll) + round(roll))"]}]}),
    );
    let finished_actions = world.run(200).finished_actions("ann");
    assert!(
        ["001", "011", "101", "111"].iter().all(|pair| finished_actions.contains(pair)),
        "{finished_actions}"
    );
}
