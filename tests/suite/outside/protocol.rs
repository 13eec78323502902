//! What each request means, on a session with no stream beneath it.

use playact::internal::messages::AgentsSession;
use serde_json::{Value as Json, json};

use super::fixture::{self, action, assert_mentions, start, tick};

struct Game(AgentsSession);

impl Game {
    fn after(requests: &[Json]) -> Self {
        let mut game = Self(AgentsSession::new(&fixture::library(), 0));
        for request in requests {
            drop(game.ask(request));
        }
        game
    }

    #[track_caller]
    fn ask(&mut self, request: &Json) -> Json {
        serde_json::from_str(&self.0.answer(&request.to_string()).unwrap()).unwrap()
    }

    #[track_caller]
    fn refusal(&mut self, request: &Json) -> String {
        self.0.answer(&request.to_string()).unwrap_err().to_string()
    }
}

fn named(name: &str, goal: &str, actor: &str) -> Json {
    json!({"start": {"name": name, "goal": goal, "actors": [actor]}})
}

fn ending(mut tick: Json, actor: &str) -> Json {
    tick["ended"] = json!([{"actor": actor, "ok": true}]);
    tick
}

fn changed(time: u32, entities: Json, gone: &[&str]) -> Json {
    json!({"time": time, "state": {"changes": true, "entities": entities, "gone": gone}})
}

fn picked(time: u32, plant: &str) -> Json {
    changed(time, json!([{"id": plant, "kind": "plant", "picked": true}]), &[])
}

#[test]
fn one_agent_gets_actions_and_a_status_and_nothing_else() {
    let (mut game, running) =
        (Game::after(&[]), |actions: Json| json!({"actions": actions, "status": "running"}));
    assert_eq!(game.ask(&start("Tend(bean)", &["ann"])), running(json!([])));
    assert_eq!(game.ask(&tick(0)), running(json!([action("ann", "Water", "bean")])));
    assert_eq!(game.ask(&tick(1)), running(json!([])));
    assert_eq!(game.ask(&ending(tick(2), "ann")), running(json!([action("ann", "Pick", "bean")])));
    assert_eq!(
        game.ask(&ending(picked(3, "bean"), "ann")),
        json!({"actions": [], "status": "succeeded"})
    );
}

#[test]
fn ids_come_back_in_the_form_that_the_game_gave() {
    let mut game = Game::after(&[json!({"start": {"goal": "Harvest()", "actors": ["7"]}})]);
    let entities = json!([{"id": 7, "kind": "farmer"}, {"id": 8, "kind": "plant"}, {"id": "9", "kind": "plant"}]);
    let reply = game.ask(&json!({"time": 0, "state": {"entities": entities}}));
    assert_eq!(reply["actions"], json!([{"actor": 7, "name": "Pick", "args": {"plant": 8}}]));
    let reply = game.ask(&ending(picked(1, "8"), "7"));
    assert_eq!(reply["actions"], json!([{"actor": 7, "name": "Pick", "args": {"plant": "9"}}]));
    game.ask(&json!({"stop": {}}));
    assert_eq!(game.ask(&changed(2, json!([]), &[]))["cancel"], json!([7]));
}

#[test]
fn a_condition_takes_in_actors_as_they_come() {
    let mut game = Game::after(&[json!({"start": {"goal": "Harvest()", "actors": "hired"}})]);
    assert_eq!(game.ask(&tick(0))["actions"], json!([]));
    let hand = json!([{"id": "cy", "kind": "farmer", "hired": true, "x": 8, "y": 2}]);
    assert_eq!(game.ask(&changed(1, hand, &[]))["actions"], json!([action("cy", "Pick", "leek")]));
}

#[test]
fn named_agents_run_together_and_each_has_its_status() {
    let mut game =
        Game::after(&[named("west", "Tend(bean)", "ann"), named("east", "Tend(leek)", "bob")]);
    assert_eq!(
        game.ask(&tick(0))["actions"],
        json!([action("ann", "Water", "bean"), action("bob", "Pick", "leek")])
    );
    let reply = game.ask(&ending(picked(1, "leek"), "bob"));
    assert_eq!(reply["status"], "running");
    assert_eq!(
        reply["agents"],
        json!({"west": {"status": "running"}, "east": {"status": "succeeded"}})
    );
}

#[test]
fn endless_recursion_fails_with_its_reason() {
    let mut game = Game::after(&[named("slow", "Dither()", "ann")]);
    let reply = (0..5).map(|time| game.ask(&tick(time))).last().unwrap();
    assert_eq!(reply["status"], "failed");
    assert_mentions(reply["failure"].as_str().unwrap(), &["recursion", "Dither()"]);
    assert_eq!(reply["agents"]["slow"]["failure"], reply["failure"]);
}

#[test]
fn stopping_an_agent_cancels_its_actions_only() {
    let mut game = Game::after(&[
        named("west", "Tend(bean)", "ann"),
        named("east", "Tend(leek)", "bob"),
        tick(0),
    ]);
    game.ask(&json!({"stop": {"name": "west"}}));
    let expected = json!({"actions": [], "status": "running", "cancel": ["ann"], "agents": {"east": {"status": "running"}}});
    assert_eq!(game.ask(&tick(1)), expected);
}

#[test]
fn replacing_the_only_agent_cancels_what_the_new_one_leaves_alone() {
    let mut game =
        Game::after(&[start("Harvest()", &["ann", "bob"]), tick(0), start("Tend(bean)", &["ann"])]);
    let reply = game.ask(&tick(1));
    assert_eq!(
        (&reply["actions"], &reply["cancel"]),
        (&json!([action("ann", "Water", "bean")]), &json!(["bob"]))
    );
    assert_eq!(game.ask(&tick(2)), json!({"actions": [], "status": "running"}));
}

#[test]
fn an_agent_can_be_given_another_goal_or_other_actors() {
    let mut game = Game::after(&[start("Tend(bean)", &["ann"]), tick(0)]);
    game.ask(&json!({"change": {"goal": "Tend(leek)"}}));
    assert_eq!(game.ask(&tick(1))["actions"], json!([action("ann", "Pick", "leek")]));
    game.ask(&json!({"change": {"actors": ["bob"]}}));
    let reply = game.ask(&tick(2));
    assert_eq!(
        (&reply["actions"], &reply["cancel"]),
        (&json!([action("bob", "Pick", "leek")]), &json!(["ann"]))
    );
}

#[test]
fn why_explains_an_actor_or_an_agent() {
    let mut game = Game::after(&[start("Harvest()", &["ann"]), tick(0)]);
    let mut why =
        |about: Json| game.ask(&json!({"why": about}))["why"].as_str().unwrap().to_string();
    assert_mentions(
        &why(json!({"actor": "ann"})),
        &["Harvest() needs Tend(bean)", "Water(bean)", "crop.dry"],
    );
    assert_mentions(&why(json!({"actor": "bob"})), &["nothing to do"]);
    assert_mentions(&why(json!({})), &["Water(bean) by ann [running]", "Pick(crop) [waiting]"]);
}

#[test]
fn time_may_start_again_once_every_running_agent_has() {
    let starts = [named("west", "Tend(bean)", "ann"), named("east", "Tend(leek)", "bob")];
    let mut game = Game::after(&starts);
    let first = game.ask(&tick(50));
    game.ask(&starts[0]);
    assert_mentions(&game.refusal(&tick(0)), &["time runs backwards"]);
    game.ask(&starts[1]);
    assert_eq!(game.ask(&tick(0)), first);
}

#[test]
fn blocked_cells_hold_through_a_start_and_a_restore_but_not_into_a_new_level() {
    let dug = |game: &mut Game, time| {
        game.ask(&start("Sow()", &["ann"]));
        game.ask(&tick(time))["actions"][0]["args"]["at"].clone()
    };
    let mut walled = tick(5);
    walled["state"]["blocked"] = json!([[1, 0]]);
    let saved = Game::after(&[start("Harvest()", &["bob"]), walled]).ask(&json!({"save": {}}));
    let mut game = Game::after(&[json!({"restore": saved["saved"]})]);
    let beside_the_wall = dug(&mut game, 6);
    assert!(beside_the_wall.is_array() && beside_the_wall != json!([1, 0]), "{beside_the_wall}");
    assert_eq!(dug(&mut game, 0), json!([1, 0]));
}

#[test]
fn a_listed_actor_may_die_but_must_have_lived() {
    let mut game = Game::after(&[start("Harvest()", &["ann", "bobb"])]);
    assert_mentions(&game.refusal(&tick(0)), &["the actor bobb is unknown"]);
    game.ask(&json!({"change": {"actors": ["ann", "bob"]}}));
    game.ask(&tick(0));
    game.ask(&changed(1, json!([]), &["bob"]));
    let saved = game.ask(&json!({"save": {}}));
    let mut game = Game::after(&[json!({"restore": saved["saved"]})]);
    assert_eq!(game.ask(&ending(changed(2, json!([]), &[]), "bob"))["status"], "running");
}

#[test]
fn a_tick_before_any_start_is_refused() {
    assert_mentions(&Game::after(&[]).refusal(&tick(0)), &["no agent has been started"]);
}

#[test]
fn a_refusal_names_its_cause_and_changes_nothing() {
    let twins = json!({"time": 9, "state": {"entities": [{"id": 1, "kind": "a"}, {"id": "1", "kind": "b"}]}});
    let bad = [
        (json!({}), "no request"),
        (json!({"state": {}}), "needs a \"time\""),
        (json!({"time": "noon", "state": {}}), "noon"),
        (
            json!({"time": 9, "state": {"entities": [{"kind": "plant"}]}}),
            "entity 1: an entity needs an \"id\"",
        ),
        (json!({"time": 9, "state": {}, "events": [{"loud": true}]}), "an event needs a \"name\""),
        (twins, "two entities have the id 1"),
        (tick(4), "time runs backwards, from 5 to 4"),
        (ending(changed(9, json!([]), &["bean"]), "ghost"), "the actor ghost is unknown"),
        (start("harvest()", &["ann"]), "did you mean Harvest?"),
        (start("Tend()", &["ann"]), "does not fit"),
        (json!({"start": {"goal": "Harvest()"}}), "needs \"actors\""),
        (json!({"start": {"goal": "Harvest()", "actors": 3}}), "a list of ids, or a condition"),
        (json!({"start": {"goal": "Harvest()", "actors": "mine and"}}), "\"actors\""),
        (json!({"change": {"goal": "Nap()", "actors": ["bob"]}}), "no goal called Nap"),
        (json!({"change": {"goal": "Sow()", "actors": 3}}), "a list of ids"),
        (json!({"change": {}}), "it needs"),
        (json!({"stop": {"name": "nobody"}}), "no agent is called \"nobody\""),
        (json!({"stop": {"agent": "main"}}), "unknown field"),
        (json!({"stop": {}, "save": {}}), "several requests"),
        (json!({"why": {"actor": "ghost"}}), "no entity ghost"),
        (json!({"restore": "{\"format\": \"playact-save/9\"}"}), "newer"),
        (json!({"restore": "{\"format\": \"playact-save/1\", \"lev"}), "cut short"),
    ];
    let (mut game, save) =
        (Game::after(&[start("Tend(bean)", &["ann"]), tick(5)]), json!({"save": {}}));
    let before = game.ask(&save);
    for (request, cause) in bad {
        assert_mentions(&game.refusal(&request), &[cause]);
        assert_eq!(game.ask(&save), before, "after {request}");
    }
    let reply = game.ask(&ending(changed(6, json!([]), &[]), "ann"));
    assert_eq!(reply["actions"], json!([action("ann", "Pick", "bean")]));
}
