//! Teaching the thief with the keys.

use std::sync::{Arc, atomic::AtomicBool};

use playact::internal::{
    learn::{Options, learn},
    library::{Library, script},
    sandbox::stage::{self, Cell, Pursuits, Scene, SceneOutcome, Stage, heist},
    trace::{Status, Trace},
};

use super::fixture::{Play, action};

const KEYS: [(&str, Cell); 4] =
    [("Right()", [1, 0]), ("Up()", [0, -1]), ("Down()", [0, 1]), ("Left()", [-1, 0])];

fn courtyard(start: Cell, delay: u32) -> Stage {
    let mut scene = Scene::from_json(heist::SCENE_FILE).unwrap();
    scene.piece_mut("wren").unwrap().at = Some(start);
    let mut stage = Stage::new(&scene).unwrap();
    for _ in 0..delay {
        stage.step();
    }
    stage
}

/// A player who looks up only now and then, heads for the chest, shies from the guards and sometimes slips.
fn play(seed: u32, margin: f64) -> Option<Trace> {
    let mut stage = courtyard([2, 8], seed * 17 % 90);
    let (wren, mut down, mut random) = (stage.the("wren"), None, seed);
    let mut draw = |below: u32| {
        random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (random >> 16) % below
    };
    stage.record(wren);
    while stage.outcome(wren).is_none() && stage.time() < 1000 {
        let at = |id: &str| stage.entity(id).unwrap().position.unwrap().cell();
        let cost = |step: Cell| {
            let to = [0, 1].map(|axis| at("wren")[axis] + step[axis]);
            let apart = |id: &str| f64::from(to[0] - at(id)[0]).hypot(f64::from(to[1] - at(id)[1]));
            apart("chest")
                + ["osric", "hilda"]
                    .map(|id| 5.0 * (margin - apart(id)).max(0.0))
                    .iter()
                    .sum::<f64>()
        };
        let best = KEYS.into_iter().min_by(|a, b| cost(a.1).total_cmp(&cost(b.1)));
        let key = match draw(16) {
            0 => None,
            1 => Some(KEYS[draw(4) as usize]),
            _ => best.filter(|best| cost(best.1) < cost([0, 0])),
        };
        match key {
            _ if key == down => {}
            Some((key, _)) => stage.act(&action("wren", key)).unwrap(),
            None => stage.release(wren),
        }
        down = key;
        for _ in 0..2 + draw(3) {
            if stage.outcome(wren).is_none() {
                stage.step();
            }
        }
    }
    let mut trace = Trace::new(format!("play-{seed}"), stage::NAME);
    trace.entries = stage.take_entries(wren);
    (stage.outcome(wren) == Some(SceneOutcome::Reached)).then_some(trace)
}

/// Without a goal, goals are suggested.
fn taught(first_seed: u32, margin: f64, goal: Option<&str>) -> Library {
    let mut traces: Vec<Trace> =
        (first_seed..first_seed + 99).filter_map(|seed| play(seed, margin)).take(3).collect();
    assert_eq!(traces.len(), 3);
    for shown in traces.iter_mut().flat_map(Trace::actions_mut) {
        if let Some(goal) = &goal {
            shown.annotate(goal.parse().unwrap(), Status::Authored);
        }
    }
    let options = Options { suggest: goal.is_none() };
    learn(&stage::game(), &Vec::from_iter(&traces), options, &AtomicBool::new(false)).unwrap()
}

/// The starts from which a library does not get to the chest, of 24.
fn losses(library: &Library) -> Vec<(Cell, u32, Option<SceneOutcome>)> {
    let library = Arc::new(library.for_shipping());
    let rehearse = |(start, delay): (Cell, u32)| {
        let (mut stage, mut pursuits) =
            (courtyard(start, delay), Pursuits::new(library.clone(), 0));
        let wren = stage.the("wren");
        pursuits.pursue(&mut stage, wren, library.top.as_ref().unwrap()).unwrap();
        while stage.outcome(wren).is_none() && stage.time() < 600 {
            pursuits.play(&mut stage);
            stage.step();
        }
        (start, delay, stage.outcome(wren))
    };
    let starts = [[2, 8], [1, 1], [5, 15], [5, 6], [13, 1], [13, 9]];
    let runs = starts.into_iter().flat_map(|start| [0, 23, 46, 69].map(|delay| (start, delay)));
    runs.map(rehearse).filter(|run| run.2 != Some(SceneOutcome::Reached)).collect()
}

#[test]
fn three_plays_teach_the_way_to_the_chest_round_the_guards() {
    for (seed, margin, goal) in
        [(200, 2.5, None), (100, 4.0, Some("PlayPart()")), (1, 6.0, Some("Reach(chest)"))]
    {
        let library = taught(seed, margin, goal);
        let (steps, text) =
            (library.behaviors.iter().flat_map(|it| &it.steps).count(), script::text(&library));
        assert!(steps <= 2 && text.contains("  WalkTo("), "{text}");
        assert!(
            library.behaviors.iter().all(|behavior| behavior.cases.len() == 3),
            "each play counts: {text}"
        );
        assert_eq!(losses(&library), [], "{goal:?}");
    }
}

#[test]
fn it_is_the_learned_clearance_that_keeps_her_from_being_caught() {
    let mut library = taught(1, 4.0, None);
    assert_eq!(library.game.controls.speed, 0.333, "a step takes three ticks");
    for obstacle in &mut library.game.controls.obstacles {
        obstacle.clearance = 0.0;
    }
    assert!(losses(&library).iter().filter(|run| run.2 == Some(SceneOutcome::Caught)).count() >= 8);
}
