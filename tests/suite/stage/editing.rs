use playact::internal::sandbox::stage::{Scene, mystery};

use super::fixture::{COTTAGE, lines};

fn scripted() -> Scene {
    let mut scene = Scene::from_json(COTTAGE).unwrap();
    scene.piece_mut("ann").unwrap().script = lines(&["Take(gem)", "Speak(bob, \"gem\")"]);
    scene
}

#[test]
fn renaming_or_removing_a_thing_leaves_no_reference_behind() {
    // A formula that is rewritten comes out with double quotes.
    let mystery =
        Scene::from_json(&mystery::scene().unwrap().to_json().replace("'study'", r#"\"study\""#))
            .unwrap();
    for scene in [scripted(), mystery] {
        for piece in &scene.things {
            let (mut renamed, mut removed) = (scene.clone(), scene.clone());
            renamed.rename(&piece.id, &"other".into()).unwrap();
            assert!(
                renamed.problems().is_empty() && renamed.cast.part(&piece.id).is_none(),
                "{}",
                piece.id
            );
            renamed.rename(&"other".into(), &piece.id).unwrap();
            assert_eq!(renamed, scene);
            removed.remove(&piece.id);
            let dangling = removed
                .problems()
                .into_iter()
                .find(|it| it.error.cause().contains("the scene has no"));
            assert_eq!(dangling, None);
        }
    }
}

#[test]
fn words_that_equal_an_id_are_not_references() {
    let mut scene = scripted();
    scene.remove(&"gem".into());
    assert_eq!(scene.piece("ann").unwrap().script, lines(&["Speak(bob, \"gem\")"]));
    assert!(scene.rename(&"ann".into(), &"bob".into()).is_err());
}

#[test]
fn a_room_takes_its_things_along_and_a_prop_goes_into_what_it_is_put_on() {
    let mut scene = scripted();
    scene.shift("pantry", [18, 2]);
    scene.shift("poker", [6, 1]);
    let [cy, poker] = ["cy", "poker"].map(|id| scene.piece(id).unwrap());
    assert_eq!((cy.at, poker.at, poker.inside.as_deref()), (Some([20, 5]), None, Some("shelf")));
}

#[test]
fn a_new_id_goes_into_conditions_and_formulas_but_not_into_kinds_or_events() {
    let with_id = |id: &str| {
        let condition = format!(
            "actor.holding == \"{id}\" and ever(\"gem\", \"{id}\") and actor.kind != \"gem\""
        );
        let behavior = serde_json::json!({"name": "Go", "goals": [format!("GoTo(\"{id}\")")], "if": condition});
        let cast = serde_json::json!({"roles": [{"name": "Thief", "behaviors": [behavior]}]});
        (condition.parse().ok(), serde_json::from_value(cast).unwrap())
    };
    let mut scene = scripted();
    (scene.piece_mut("ann").unwrap().script[0].when, scene.cast) = with_id("gem");
    scene.rename(&"gem".into(), &"ruby".into()).unwrap();
    assert_eq!((scene.piece("ann").unwrap().script[0].when.clone(), scene.cast), with_id("ruby"));
}
