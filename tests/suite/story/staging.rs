use std::sync::Arc;

use playact::internal::{
    load::sample_stories::SAMPLES,
    sandbox::{
        stage::{Scene, Stage, built_in_library},
        story::Session,
    },
    story::Ruling,
};

use super::fixture::{NEVER, shipped};

fn on_stage(name: &str) -> Session {
    let scene = Scene::from_json(SAMPLES.iter().find(|it| it.name == name).unwrap().scene.unwrap())
        .unwrap();
    Session::on_stage(shipped(name), &scene, Arc::new(built_in_library("mystery").unwrap()))
        .unwrap()
}

fn stage(session: &Session) -> &Stage {
    &session.show.as_ref().unwrap().stage
}

fn attribute(session: &Session, id: &str, name: &str) -> String {
    stage(session).entity(id).unwrap().attributes.get(name).unwrap().to_string().replace('"', "")
}

fn told(session: &Session) -> Vec<String> {
    session.log.iter().map(|it| session.mediator.story().task.act_text(it.act)).collect()
}

#[track_caller]
fn run_until(session: &mut Session, mut is_done: impl FnMut(&mut Session) -> bool) {
    for _ in 0..5000 {
        session.mediator.settle(&NEVER).unwrap();
        if session.requested_act.is_some()
            && let Some(speculation) = session.mediator.speculation()
        {
            speculation.run(&NEVER);
        }
        session.step();
        assert_eq!(session.show.as_ref().unwrap().failures, [""; 0]);
        if is_done(session) {
            return;
        }
    }
    panic!("it never got there: {:#?}, {:?}", told(session), session.mediator.course().trouble());
}

fn is_free(session: &Session) -> bool {
    session.requested_act.is_none() && session.show.as_ref().unwrap().is_player_free()
}

#[track_caller]
fn perform(session: &mut Session, action: &str) {
    session.requested_act = session.mediator.story().task.read_act(action).unwrap();
    run_until(session, |session| is_free(session));
}

/// The player takes each of their steps as its turn comes.
fn play_along(session: &mut Session) {
    run_until(session, |session| {
        if is_free(session) {
            session.requested_act = session
                .mediator
                .course()
                .ready()
                .into_iter()
                .find(|it| session.mediator.is_players(*it));
        }
        session.is_over()
    });
}

#[test]
fn on_the_island_a_walk_is_observed_the_coin_comes_back_and_the_bridge_comes_down() {
    let session = &mut on_stage("island");
    session.walk([12, 2]);
    run_until(session, |session| !session.log.is_empty());
    assert_eq!(
        (told(session), session.log[0].ruling),
        (vec!["(go bob beach vending)".into()], Some(Ruling::Accommodate))
    );
    perform(session, "(buy bob chips coin vending)");
    assert_eq!(
        (session.log[1].ruling, attribute(session, "coin", "holder")),
        (Some(Ruling::Intervene), "bob".into())
    );
    play_along(session);
    let ending = [("span", "open"), ("coin", "holder"), ("bob", "room")]
        .map(|(id, name)| attribute(session, id, name));
    assert_eq!(ending, ["true", "null", "mainland"]);
}

#[test]
fn in_the_mystery_the_others_perform_their_steps_by_learned_behaviors() {
    let (session, mut events) = (&mut on_stage("mystery"), Vec::new());
    run_until(session, |session| {
        events.extend(
            stage(session).events().iter().map(|event| format!("{:?} {:?}", event.kind, event.by)),
        );
        told(session).iter().any(|act| act.starts_with("(murder ambrose edmund brass_candlestick"))
    });
    assert!(
        ["Took", "Struck"]
            .iter()
            .all(|kind| events.iter().any(|it| it.starts_with(kind) && it.contains("ambrose"))),
        "{events:?}"
    );
    play_along(session);
    assert_eq!(attribute(session, "edmund", "down"), "true");
    assert!(told(session).last().unwrap().starts_with("(accuse julian ambrose"));
}

#[test]
fn when_the_player_takes_the_weapon_the_killer_fetches_another() {
    let session = &mut on_stage("mystery");
    perform(session, "(walk julian hall dining_room)");
    perform(session, "(take julian dining_room brass_candlestick)");
    play_along(session);
    let holders = ["brass_candlestick", "carving_knife"].map(|id| attribute(session, id, "holder"));
    assert_eq!(holders, ["julian", "ambrose"], "{:#?}", told(session));
}

#[test]
fn the_mystery_reaches_its_ending_after_a_player_has_got_in_everyones_way() {
    for seed in 1..4 {
        let session = &mut on_stage("mystery");
        run_until(session, |session| {
            let (time, choices) = (stage(session).time() as usize, session.mediator.choices());
            let pick = time / 40 * (2 * seed + 5) + seed;
            match time % 40 {
                0 if pick % 3 == 0 => {
                    session.walk([[22, 5], [12, 4], [13, 12], [22, 13]][pick % 4])
                }
                0 => {
                    session.requested_act =
                        Some(choices[choices.len() - 1 - pick % choices.len().min(3)].act)
                }
                _ => {}
            }
            time > 800
        });
        play_along(session);
        assert_eq!(attribute(session, "edmund", "down"), "true", "{:#?}", told(session));
    }
}

#[test]
fn an_object_that_the_scene_lacks_is_named() {
    let scene = Scene::from_json(SAMPLES[1].scene.unwrap()).unwrap();
    let refusal = Session::on_stage(
        shipped("island"),
        &scene,
        Arc::new(built_in_library("mystery").unwrap()),
    )
    .err();
    assert_eq!(
        refusal.unwrap().to_string(),
        "the scene mystery has no bob to stand for the object bob"
    );
}
