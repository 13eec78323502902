//! Whatever is wrong is reported where it stands, and the rest runs.

use playact::{
    Entity, State,
    internal::cast::{self, Catalogue, GoalCall, Role},
};
use serde_json::{Value as Json, json};

use super::fixture::{World, casting, chore, library, once, with};

/// Ann's role also sweeps, which must go on whatever else is wrong.
#[track_caller]
fn check(role: Json, options: Json, expected: &str) {
    let mut role = with(json!({"name": "R", "behaviors": []}), role);
    role["behaviors"].as_array_mut().unwrap().push(once(chore("Sweep")));
    let cast =
        json!({"roles": [role], "parts": [{"actor": "ann", "role": "R", "options": options}]});
    let mut world = World::new(&cast);
    let faults = cast::faults(
        &casting(&cast),
        &Catalogue::default(),
        &library(),
        Some(&State::new(world.entities.clone())),
    );
    assert!(matches!(&faults[..], [only] if only.to_string().starts_with(expected)), "{faults:#?}");
    assert_eq!(world.run(30).story("ann"), "role R, start Sweep, done Sweep");
}

#[track_caller]
fn check_behavior(behavior: Json, cause: &str) {
    let behavior = with(json!({"name": "Bad", "goals": ["Nap()"]}), behavior);
    check(json!({"behaviors": [behavior]}), json!({}), &format!("role R, behavior Bad: {cause}"));
}

#[test]
fn a_behavior_at_fault_is_left_out() {
    check_behavior(
        json!({"goals": ["chore('x')"]}),
        "the library has no goal called chore; did you mean Chore?",
    );
    check_behavior(json!({"goals": ["Chore('x'"]}), "the library has no goal called Chore('x'");
    check_behavior(json!({"goals": ["Untaught"]}), "the library has no behavior for Untaught");
    check_behavior(json!({"goals": ["Chore()"]}), "Chore() does not fit the goal Chore(what)");
    check_behavior(json!({"goals": ["Chore(3)"]}), "3 is not text");
    check_behavior(
        json!({"goals": ["Light(lamp)"]}),
        "the role has no option or motive called lamp",
    );
    check_behavior(
        json!({"goals": ["Light('lamp')"]}),
        "there is no prop or character called lamp",
    );
    check_behavior(
        json!({"goals": ["Light(partner)"]}),
        "\"partner\" speaks of partner, which only",
    );
    check_behavior(json!({"goals": []}), "it needs a goal");
    check_behavior(json!({"if": "1 +"}), "cannot read \"1 +\" at character 4");
    check_behavior(json!({"urges": {"greed": 1}}), "the role has no motive called greed");
    check_behavior(json!({"reactive": true}), "a reactive behavior needs a topic");
    check_behavior(json!({"cooldown": -1}), "its cooldown cannot be less than 0");
    check_behavior(json!({"cue": {}}), "a cue needs one of");
    check_behavior(json!({"cue": {"after": 1, "every": 1}}), "a cue has only one of");
    check_behavior(json!({"cue": {"near": "actor"}}), "a cue with near needs within");
    check_behavior(json!({"cue": {"finished": "Swep"}}), "the role has no behavior called Swep");
    check_behavior(json!({"cue": {"said": ["?"]}}), "an example phrase has no words");
}

#[test]
fn a_change_to_a_missing_role_or_option_is_left_out() {
    let change = |change: Json| json!({"changes": [with(json!({"cue": {"after": 1}}), change)]});
    check(
        change(json!({"role": "Q"})),
        json!({}),
        "role R, change to Q: there is no role or pattern called Q",
    );
    check(
        change(json!({"role": "R", "options": {"a": 1}})),
        json!({}),
        "role R, change to R: R has no option called a",
    );
}

#[test]
fn what_speaks_of_an_option_that_is_unset_or_names_nothing_is_switched_off() {
    // The cue would fire at once if the missing lamp were taken to be unlit.
    let light = json!({"name": "Light", "cue": {"if": "not lamp.lit"}, "goals": ["Say('dark')"]});
    let role = json!({"options": [{"name": "lamp", "type": "entity"}], "behaviors": [light]});
    check(role.clone(), json!({}), "ann as R, option lamp: R needs it to be set");
    check(
        role.clone(),
        json!({"lamp": "torch"}),
        "ann as R, option lamp: there is no prop or character called torch",
    );
    check(
        role.clone(),
        json!({"lamp": true}),
        "ann as R, option lamp: it must be an entity, and true is not",
    );
    check(
        json!({}),
        json!({"lamp": "chest"}),
        "ann as R, option lamp: R has no option called lamp",
    );

    let part = json!({"actor": "ann", "role": "R", "options": {"lamp": "torch"}});
    let mut world =
        World::new(&json!({"roles": [with(role, json!({"name": "R"}))], "parts": [part]}));
    assert_eq!(
        world.run(5).put(Entity::new("torch", "thing")).run(5).finished_actions("ann"),
        "dark1"
    );
}

#[test]
fn a_part_at_fault_leaves_the_others_playing() {
    let parts = json!([{"actor": "ann", "role": "Q"}, {"actor": "bob", "role": "R"}, {"actor": "bob", "role": "R"}]);
    let cast = json!({"roles": [{"name": "R", "behaviors": [chore("Sweep")]}], "parts": parts});
    let faults = cast::faults(&casting(&cast), &Catalogue::default(), &library(), None);
    let locations: Vec<String> = faults.iter().map(|fault| fault.location.to_string()).collect();
    assert_eq!(locations, ["ann as Q", "bob as R"]);
    let mut world = World::new(&cast);
    world.entities.remove(2);
    assert_eq!(world.run(4).finished_actions("bob"), "sweep1");
}

#[test]
fn roles_are_written_as_they_were_read() {
    let errand = GoalCall::from(r#"Say(offset(a, 1, 2), "a, \"b)", [1, 2])"#);
    assert_eq!((errand.args.len(), GoalCall::from(errand.to_string())), (3, errand));
    for pattern in playact::internal::sandbox::casting::patterns::catalogue().patterns {
        assert_eq!(Role::from_json(&pattern.to_json()).unwrap(), pattern);
    }
}

#[test]
fn a_whole_number_may_be_written_with_a_point() {
    let read = |focus: &str| {
        serde_json::from_str::<Role>(&format!(r#"{{"name": "R", "focus": {focus}}}"#))
    };
    assert_eq!(read("2.0").unwrap().focus, Some(2));
    assert!(
        read("300").unwrap_err().to_string().contains("not from 0 to 255") && read("2.5").is_err()
    );
}
