use playact::internal::sandbox::stage::{Lessons, Scene, mystery};

use super::fixture::COTTAGE;

#[track_caller]
fn check(from: &str, to: &str, expected: &str) {
    assert!(COTTAGE.contains(from));
    let error = Scene::from_json(&COTTAGE.replacen(from, to, 1)).unwrap_err().to_string();
    assert!(error.contains(expected), "{error}");
}

#[test]
fn an_error_names_the_thing_the_field_and_the_cause() {
    check("[14, 1]", "[12, 1]", "thing 2 (room passage), \"at\": it overlaps the room parlour");
    check("[13, 3]", "[5, 3]", "thing 5 (door west), \"at\": [5, 3] is not in a wall");
    check("[8, 1]", "[5, 1]", "thing 10 (seat stool), \"at\": other furniture stands at [5, 1]");
    check(
        "[5, 1]",
        "[12, 2]",
        "(container shelf), \"at\": at [12, 2] it does not stand within one room",
    );
    check("[2, 3]", "[0, 0]", "(character ann), \"at\": [0, 0] is in no room");
    check("[12, 5]", "[2147483647, 5]", "over the limit of 4,096 cells a side");
    check(
        "\"inside\": \"box\"",
        "\"inside\": \"Box\"",
        "\"inside\": the scene has no Box; did you mean box?",
    );
    check(
        "\"key\": \"latchkey\"",
        "\"key\": \"ann\"",
        "\"key\": ann is a character, where a prop is needed",
    );
    check(
        "\"id\": \"cy\"",
        "\"id\": \"ann\"",
        "thing 21 (character ann), \"id\": thing 19 has this id too",
    );
    check("\"bob\": 80", "\"bob\": 800", "not from -100 to 100");
    check("\"debt\"", "\"room\"", "\"private\": the stage keeps a character's \"room\" itself");
    check(
        "\"id\": \"stool\"",
        "\"id\": \"stool\", \"locked\": true",
        "\"locked\": a seat cannot have this",
    );
    check(
        "\"id\": \"cy\"",
        r#""id": "cy", "script": [{"do": "Sit(gem)"}]"#,
        "\"script\", line 1: Sit's \"seat\" must be a seat",
    );
    check("\"seat\"", "\"sofa\"", "line 11, column 17: unknown variant `sofa`");
    check("scene/1", "scene/2", "version 2 is newer");
}

#[test]
fn a_scene_is_written_back_with_all_that_it_had() {
    let odd = COTTAGE.replace("\"id\": \"cy\"", "\"id\": \"cy\", \"feelngs\": 3").replacen(
        "\"name\"",
        "\"mood\": 1, \"name\"",
        1,
    );
    for text in [odd.as_str(), mystery::SCENE_FILE] {
        let scene = Scene::from_json(text).unwrap();
        assert_eq!(Scene::from_json(&scene.to_json()).unwrap(), scene);
    }
    let warnings: Vec<String> =
        Scene::from_json(&odd).unwrap().warnings().iter().map(|it| it.error.to_string()).collect();
    assert_eq!(warnings.len(), 2);
    assert_eq!(
        warnings[1],
        "thing 21 (character cy): \"feelngs\" means nothing here, and is passed over"
    );
}

#[test]
fn whole_numbers_may_have_a_point_and_null_is_as_left_out() {
    let written = COTTAGE.replace("[12, 5]", "[12.0, 5.0], \"name\": null").replace("80", "80.0");
    assert_eq!(Scene::from_json(&written), Scene::from_json(COTTAGE));
    check("[12, 5]", "[12.5, 5]", "12.5 is not a whole number");
}

#[test]
fn the_manual_s_scene_and_lesson_play() {
    let manual = include_str!("../../../docs/reference/stage.md");
    let blocks: Vec<&str> =
        manual.split("```json").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    let traces = Lessons::from_json(blocks[1])
        .unwrap()
        .record(&Scene::from_json(blocks[0]).unwrap())
        .unwrap();
    let ruby = traces[0].entries.last().unwrap().tick.state.find("ruby").unwrap();
    assert_eq!(ruby.attributes.get("holder"), Some(&"ida".into()));
}

#[test]
fn a_lesson_that_does_not_go_as_written_is_refused() {
    for (lesson, expected) in [
        (
            r#""name": "a", "lines": [{"do": "Animate(bow)"}, {"do": "Use(hatch)"}]"#,
            "lesson 1 (a), line 2: Use(hatch) failed at tick",
        ),
        (r#""name": "a", "lines": [{"do": "Give(gem, bob)"}]"#, "line 1: Ann does not have gem"),
        (
            r#""name": "a", "lines": [{"when": "false", "do": "Sit(stool)"}]"#,
            "line 1: it has not started",
        ),
        (
            r#""name": "a", "moved": {"dee": [2, 2]}, "lines": []"#,
            "\"moved\": the scene has no dee",
        ),
    ] {
        let text = format!(
            r#"{{"format": "playact-lessons/1", "lessons": [{{"actor": "ann", {lesson}}}]}}"#
        );
        let recorded =
            Lessons::from_json(&text).and_then(|it| it.record(&Scene::from_json(COTTAGE).unwrap()));
        let error = recorded.unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
