//! One character: motives, priorities, resuming and roles.

use playact::{
    Entity, State, Tick,
    internal::{
        cast::{Catalogue, Part, Troupe},
        library::Situation,
    },
};
use serde_json::json;

use super::fixture::{World, casting, chore, library, once, reflex, with};
use playact::internal::library::Flag;

#[test]
fn an_interrupted_behavior_resumes_at_the_step_that_was_cut_short() {
    let mut world = World::of_role(json!({"behaviors": [once(chore("Sweep")), reflex("Bell", 0)]}));
    world.run(4).raise("Bell").run(20);
    assert_eq!(
        world.story("ann"),
        "role R, start Sweep, interrupt Sweep, start Bell, done Bell, resume Sweep, done Sweep"
    );
    assert_eq!(world.finished_actions("ann"), "sweep1 bell1 sweep2 sweep3");
}

#[test]
fn a_pause_and_a_limit_do_not_run_on_while_their_behavior_is_interrupted() {
    for behavior in [json!({"goals": ["Nap()"]}), json!({"limit": 13})] {
        let end = |interrupted: bool| {
            let behaviors =
                [with(behavior.clone(), json!({"name": "Idle", "once": true})), reflex("Bell", 0)];
            let mut world = World::of_role(json!({"behaviors": behaviors}));
            world
                .run(4)
                .raise(if interrupted { "Bell" } else { "Other" })
                .run(30)
                .happenings
                .last()
                .unwrap()
                .time
        };
        assert_eq!([end(false), end(true)], [13.0, 16.0]);
    }
}

#[test]
fn a_higher_latent_behavior_interrupts_and_any_other_waits() {
    let mut world = World::of_role(
        json!({"behaviors": [reflex("Low", 0), reflex("Peer", 1), reflex("Mid", 1), reflex("High", 2)]}),
    );
    world.raise("Mid").run(1).raise("Low").raise("Peer").raise("High").run(20);
    assert_eq!(world.finished_actions("ann"), "high1 mid1 peer1 low1");
}

#[test]
fn a_cue_that_has_waited_beyond_patience_is_forgotten() {
    let long = with(chore("Long"), json!({"cue": {"event": "Long"}}));
    let role = json!({"name": "R", "behaviors": [long, reflex("Bell", 0)]});
    let mut world = World::new(
        &json!({"roles": [role], "parts": [{"actor": "ann", "role": "R"}], "patience": 4}),
    );
    world.raise("Long").run(1).raise("Bell").run(20);
    assert_eq!(world.finished_actions("ann"), "long1 long2 long3");
}

#[test]
fn behaviors_are_drawn_in_proportion_to_their_appeal_raised_to_the_focus() {
    let share = |focus: u8| {
        let say = |name: &str, appeal: u32| json!({"name": name, "goals": ["Say('x')"], "appeal": appeal});
        let mut world = World::of_role(
            json!({"focus": focus, "behaviors": [say("A", 30), say("B", 10), say("C", 0)]}),
        );
        world.run(3000);
        assert_eq!(world.starts("C"), 0);
        world.starts("A") as f64 / 1000.0
    };
    assert!(
        (share(1) - 0.75).abs() < 0.05 && (share(2) - 0.9).abs() < 0.04,
        "{} {}",
        share(1),
        share(2)
    );
}

#[test]
fn time_and_finished_behaviors_move_motives_within_their_bounds() {
    let eat = with(
        chore("Eat"),
        json!({"appeal": -50, "urges": {"hunger": 1}, "effects": {"hunger": -500}}),
    );
    let mut world = World::of_role(
        json!({"motives": [{"name": "hunger", "start": 10, "rate": 2}], "behaviors": [eat]}),
    );
    let hunger = |world: &mut World| world.troupe.snapshot(&"ann".into()).unwrap().motives[0].level;
    assert_eq!((hunger(world.run(21)), world.starts("Eat")), (50.0, 0));
    assert_eq!((hunger(world.run(1)), world.starts("Eat")), (52.0, 1));
    assert_eq!(hunger(world.run(9)), 0.0);
}

#[test]
fn a_behavior_that_fails_is_left_alone_for_a_while_and_has_no_effects() {
    let doomed = json!({"name": "Doomed", "goals": ["Say('fail')"], "effects": {"pride": 50}});
    let mut world = World::of_role(json!({"motives": [{"name": "pride"}], "behaviors": [doomed]}));
    assert_eq!(world.run(35).story("ann"), "role R, start Doomed, failed Doomed");
    assert_eq!(world.troupe.snapshot(&"ann".into()).unwrap().motives[0].level, 0.0);
    assert_eq!(world.run(30).starts("Doomed"), 2);
}

#[test]
fn a_goal_that_is_met_on_the_way_ends_its_behavior_which_is_not_chosen_again() {
    let mut world =
        World::of_role(json!({"behaviors": [{"name": "Light", "goals": ["Light('chest')"]}]}));
    world.run(1).put(Entity::new("chest", "thing").with("lit", true)).run(50);
    assert_eq!(
        (world.story("ann").as_str(), world.finished_actions("ann").as_str()),
        ("role R, start Light, done Light", "")
    );
}

fn shifts(urgent: bool) -> World {
    let change = json!({"cue": {"event": "Dusk"}, "role": "Night", "options": {"job": "'n' + job"}, "urgent": urgent});
    let (job, zeal) =
        (json!([{"name": "job", "type": "text"}]), json!([{"name": "zeal", "start": 5}]));
    let day = json!({"name": "Day", "options": job, "motives": zeal, "behaviors": [chore("Sweep"), reflex("Bell", 0)], "changes": [change]});
    let night = json!({"name": "Night", "options": job, "motives": zeal, "behaviors": [once(json!({"name": "Job", "goals": ["Say(job)"]}))]});
    let part =
        json!({"actor": "ann", "role": "Day", "options": {"job": "ap"}, "motives": {"zeal": 70}});
    let mut world = World::new(&json!({"roles": [day, night], "parts": [part]}));
    world.run(1).raise("Bell").run(1).raise("Dusk").run(20);
    world
}

#[test]
fn a_change_of_role_waits_for_a_latent_behavior_and_carries_options_and_motives_over() {
    let world = shifts(false);
    assert!(
        world.story("ann").ends_with("done Bell, abandoned Sweep, role Night, start Job, done Job")
    );
    assert_eq!(world.finished_actions("ann"), "bell1 nap1");
    assert_eq!(world.troupe.snapshot(&"ann".into()).unwrap().motives[0].level, 70.0);
    assert!(shifts(true).story("ann").contains("abandoned Bell, abandoned Sweep, role Night"));
}

#[test]
fn a_character_that_is_taken_over_resumes_when_it_is_handed_back() {
    let mut world = World::of_role(json!({"behaviors": [once(chore("Sweep"))]}));
    world.run(4).troupe.take_over(&"ann".into()).unwrap();
    world.doing.clear();
    world.run(500).troupe.hand_back(&"ann".into()).unwrap();
    assert_eq!(
        world.run(10).story("ann"),
        "role R, start Sweep, interrupt Sweep, resume Sweep, done Sweep"
    );
    assert_eq!(world.finished_actions("ann"), "sweep1 sweep2 sweep3");
}

#[test]
fn a_character_that_is_handed_back_before_the_next_tick_is_given_its_action_again() {
    let mut world = World::of_role(json!({"behaviors": [once(chore("Sweep"))]}));
    world.run(4).troupe.take_over(&"ann".into()).unwrap();
    world.troupe.hand_back(&"ann".into()).unwrap();
    world.doing.clear();
    assert_eq!(world.run(10).finished_actions("ann"), "sweep1 sweep2 sweep3");
}

#[test]
fn characters_are_cast_and_dismissed_in_mid_run() {
    let mut world = World::of_role(json!({"behaviors": [chore("Sweep")]}));
    world.run(2).troupe.dismiss(&"ann".into()).unwrap();
    world.run(1).put(Entity::new("bob", "person")).troupe.cast(&Part::new("bob", "R")).unwrap();
    world.run(4);
    assert_eq!(
        [world.story("ann"), world.finished_actions("ann")],
        ["role R, start Sweep, abandoned Sweep", ""]
    );
    assert_eq!(
        [world.story("bob"), world.finished_actions("bob")],
        ["role R, start Sweep", "sweep1"]
    );
    assert_eq!(world.troupe.actors_by_index().count(), 1, "the vacant place is used again");
    assert!(
        world
            .troupe
            .cast(&Part::new("bob", "Q"))
            .unwrap_err()
            .to_string()
            .contains("no role or pattern called Q")
    );
}

#[test]
fn why_goes_from_the_weighing_of_behaviors_down_to_the_action() {
    let sweep = with(chore("Sweep"), json!({"appeal": 10, "urges": {"duty": 0.5}}));
    let behaviors =
        [sweep, with(chore("Sleep"), json!({"urges": {"duty": -1}})), reflex("Bell", 0)];
    let mut world =
        World::of_role(json!({"motives": [{"name": "duty", "start": 80}], "behaviors": behaviors}));
    let why = world.run(1).troupe.why(&"ann".into()).unwrap();
    for line in [
        "Sweep: appeal 50 (duty +40), a chance of 100%",
        "Sleep: appeal -80 (duty -80), but it had no appeal",
        "needs Do(sweep, 1)",
    ] {
        assert!(why.contains(line), "{why}");
    }
    let why = world.raise("Bell").run(1).troupe.why(&"ann".into()).unwrap();
    assert!(
        why.contains("cued when Bell happens") && why.contains("proactive) is interrupted"),
        "{why}"
    );
}

#[test]
fn a_character_whose_behavior_stalls_falls_back_on_time() {
    let mut library = library();
    let say = library.behaviors.iter_mut().find(|behavior| behavior.goal == "Say").unwrap();
    (say.patience, say.steps[0].precedents) = (Some(5.0), vec![Situation::default()]);
    say.steps[0].guard = "actor.keen".parse().ok();
    say.steps[0].set_flag(Flag::Waits, true);
    let role = json!({"name": "R", "behaviors": [{"name": "Greet", "goals": ["Say('hi')"]}]});
    let cast = casting(&json!({"roles": [role], "parts": [{"actor": "ann", "role": "R"}]}));
    let mut troupe = Troupe::new(library.into(), &cast, &Catalogue::default(), 0);
    let state = State::new([Entity::new("ann", "person")]);
    for time in 0..8 {
        let decision = troupe.tick(&Tick::new(time, state.clone())).unwrap();
        assert_eq!(
            [decision.actions.len(), decision.fallback.len()],
            [usize::from(time == 6); 2],
            "at {time}"
        );
    }
}

#[test]
fn a_character_leaves_alone_what_a_team_mate_is_doing() {
    let sweep =
        with(chore("Sweep"), json!({"if": "underway('Chore', 'sweep') == 0", "once": true}));
    let parts = ["ann", "bob"].map(|actor| json!({"actor": actor, "role": "R"}));
    let mut world =
        World::new(&json!({"roles": [{"name": "R", "behaviors": [sweep]}], "parts": parts}));
    assert_eq!(world.run(5).starts("Sweep"), 1);
    assert_eq!(world.run(100).starts("Sweep"), 2);
}

#[test]
fn a_steps_guard_sees_team_mates() {
    let mut library = library();
    let chore = library.behaviors.iter_mut().find(|it| it.goal == "Chore").unwrap();
    chore.steps[0].guard = "underway('Do') == 0".parse().ok();
    let parts = ["ann", "bob"].map(|actor| json!({"actor": actor, "role": "R"}));
    let roles = [json!({"name": "R", "behaviors": [once(self::chore("Sweep"))]})];
    let cast = casting(&json!({"roles": roles, "parts": parts}));
    let mut world = World::seeded(&cast, 0);
    world.troupe = Troupe::new(library.into(), &cast, &Catalogue::default(), 0);
    world.run(4);
    assert_eq!(
        [world.finished_actions("ann"), world.finished_actions("bob")],
        ["sweep1", "sweep2"]
    );
}

#[test]
fn a_limit_ends_a_behavior_in_the_middle_of_a_pause() {
    let behavior = json!({"name": "Idle", "goals": ["Nap()"], "limit": 4, "once": true});
    let mut world = World::of_role(json!({"behaviors": [behavior]}));
    assert_eq!(world.run(30).happenings.last().unwrap().time, 4.0);
}
