//! The four keys, and what a scene can have at stake.

use playact::internal::{
    sandbox::stage::{self, Destination, Line, Scene, SceneOutcome, Stage, heist},
    trace::Trace,
};

use super::fixture::{Play, action, cottage};

fn cell(stage: &Stage, id: &str) -> [i32; 2] {
    stage.entity(id).unwrap().position.unwrap().cell()
}

fn wait(stage: &mut Stage, ticks: u32) {
    for _ in 0..ticks {
        stage.step();
    }
}

fn hold(stage: &mut Stage, actor: &str, key: &str, ticks: u32) {
    stage.act(&action(actor, &format!("{key}()"))).unwrap();
    wait(stage, ticks);
    stage.release(stage.the(actor));
}

fn heist() -> Stage {
    Stage::new(&Scene::from_json(heist::SCENE_FILE).unwrap()).unwrap()
}

#[test]
fn a_key_walks_at_the_usual_pace_until_it_is_let_go() {
    let mut stage = cottage();
    hold(&mut stage, "ann", "Right", 7);
    wait(&mut stage, 20);
    assert_eq!(cell(&stage, "ann"), [5, 3]);
    assert_eq!(
        Vec::from_iter(stage.tick_for(stage.the("ann")).ended.iter().map(|it| it.ok)),
        [true]
    );
}

#[test]
fn a_key_opens_doors_and_stops_at_walls_furniture_and_locks() {
    for (from, key, to, facing) in [
        ([2, 3], "Right", [22, 3], "east"),
        ([5, 4], "Up", [5, 2], "north"),
        ([3, 3], "Down", [3, 5], "south"),
        ([1, 4], "Left", [1, 4], "west"),
    ] {
        let mut stage = cottage();
        stage.put("ann", Destination::At(from)).unwrap();
        hold(&mut stage, "ann", key, 100);
        assert_eq!(
            (cell(&stage, "ann"), stage.truth("ann", "facing")),
            (to, facing.into()),
            "{key}"
        );
    }
}

#[test]
fn a_take_with_keys_is_played_again_with_its_pauses() {
    let play = |stage: &mut Stage| {
        hold(stage, "ann", "Right", 8);
        wait(stage, 15);
        hold(stage, "ann", "Down", 2);
        wait(stage, 15);
    };
    let (mut first, mut second, mut take) = (cottage(), cottage(), Trace::new("take", stage::NAME));
    let ann = first.the("ann");
    first.record(ann);
    play(&mut first);
    take.entries = first.take_entries(ann);
    second.set_script(ann, Line::of_take(&take, "ann"));
    wait(&mut second, 40);
    assert_eq!([cell(&first, "ann"), cell(&second, "ann")], [[5, 4]; 2]);
}

#[test]
fn guards_keep_to_their_rounds_and_catch_whoever_is_in_their_light() {
    let mut stage = heist();
    let wren = stage.the("wren");
    wait(&mut stage, 500);
    assert_eq!(stage.outcome(wren), None);
    stage.put("wren", Destination::At([11, 8])).unwrap();
    wait(&mut stage, 200);
    assert_eq!(stage.outcome(wren), None, "the edge of the light is safe");
    stage.put("wren", Destination::At([10, 8])).unwrap();
    wait(&mut stage, 100);
    assert_eq!(stage.outcome(wren), Some(SceneOutcome::Caught));
    assert!(stage.heard("wren").contains(&"Caught".into()));
}

#[test]
fn the_chest_is_reached_from_beside_it_and_not_from_a_corner() {
    let mut stage = heist();
    for (at, outcome) in [([23, 7], None), ([22, 8], None), ([24, 7], Some(SceneOutcome::Reached))]
    {
        stage.put("wren", Destination::At(at)).unwrap();
        assert_eq!(stage.outcome(stage.the("wren")), outcome, "{at:?}");
    }
}

#[test]
fn stakes_of_the_wrong_type_are_refused() {
    for (right, wrong, cause) in [
        (r#""catch_radius": 2"#, r#""catch_radius": "far""#, r#""catch_radius" must be a number"#),
        (
            r#""reach_to_win": true"#,
            r#""reach_to_win": 1"#,
            r#""reach_to_win" must be true or false"#,
        ),
    ] {
        let error =
            Scene::from_json(&heist::SCENE_FILE.replace(right, wrong)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
