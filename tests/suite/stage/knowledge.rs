use std::sync::Arc;

use playact::{Value, internal::sandbox::stage::Destination};

use super::fixture::{Play, cottage};

#[test]
fn a_character_knows_its_room_and_nothing_shut_away() {
    let mut stage = cottage();
    let ann = stage.the("ann");
    let mut ids: Vec<String> =
        stage.view(ann).entities().iter().map(|it| it.id.to_string()).collect();
    ids.sort();
    assert_eq!(
        ids.join(" "),
        "ann bob box hatch lamp latchkey note parlour poker shelf stool tap west"
    );
    assert!(stage.does("bob", "Use(box)"));
    assert_eq!(
        [stage.belief("ann", "gem", "inside"), stage.belief("cy", "gem", "inside")],
        [Some("box".into()), None]
    );
}

#[test]
fn a_theft_is_found_out_only_by_looking() {
    let mut stage = cottage();
    assert!(
        stage.does("ann", "Use(box)")
            && stage.does("ann", "Use(box)")
            && stage.does("ann", "Walk([20, 2])")
    );
    assert!(stage.does("bob", "Take(gem)") && stage.does("bob", "Use(box)"));
    stage.put("bob", Destination::Inside("cellar".into())).unwrap();
    assert!(stage.heard("ann").is_empty() && stage.does("ann", "Walk([3, 3])"));
    assert_eq!(stage.belief("ann", "gem", "inside"), Some("box".into()));
    assert_eq!(stage.belief("ann", "gem", "visible"), Some(false.into()));
    assert!(!stage.does("ann", "Take(gem)"));
    assert_eq!(stage.belief("ann", "gem", "inside"), Some(Value::Null));
    assert_eq!(stage.belief("ann", "gem", "missing"), Some(true.into()));
}

#[test]
fn feelings_and_private_attributes_are_known_only_to_their_owner() {
    let stage = cottage();
    for (attribute, own) in [("debt", Value::from(5)), ("loves", "bob".into())] {
        assert_eq!(stage.belief("ann", "ann", attribute), Some(own));
        assert_eq!(stage.belief("bob", "ann", attribute), Some(Value::Null));
    }
    assert_eq!(stage.belief("ann", "bob", "feeling"), Some(80.into()));
}

#[test]
fn a_speaker_searches_for_a_listener_who_has_moved() {
    let mut stage = cottage();
    assert!(stage.does("bob", "Walk([15, 3])") && stage.does("bob", "Walk([22, 1])"));
    assert_eq!(
        stage.belief("ann", "bob", "room"),
        Some("passage".into()),
        "she saw him go in there"
    );
    stage.heard("bob");
    assert!(stage.does("ann", "Speak(bob, \"There you are.\")"));
    assert_eq!(stage.heard("bob").last().unwrap(), "Spoke");
    stage.put("bob", Destination::Offstage).unwrap();
    assert!(!stage.does("ann", "Speak(bob, \"Hello?\")"));
}

#[test]
fn a_line_carries_six_cells_and_through_an_open_door() {
    for (listening_at, door_open, hears) in [
        ([11, 2], false, true),
        ([2, 2], false, false),
        ([14, 3], true, true),
        ([14, 3], false, false),
    ] {
        let mut stage = cottage();
        for (id, cell) in [("ann", [11, 3]), ("bob", [12, 3]), ("cy", listening_at)] {
            stage.put(id, Destination::At(cell)).unwrap();
        }
        stage.set("west", "open", door_open).unwrap();
        assert!(stage.does("ann", "Speak(bob, \"Hush.\")"));
        assert_eq!(stage.heard("cy").contains(&"Spoke".into()), hears, "{listening_at:?}");
    }
}

#[test]
fn talk_tells_of_loves_and_hatreds() {
    for (line, expected) in [
        ("I love you.", "ann loves bob: true"),
        ("Bob, I HATE Cy!", "ann hates cy: false"),
        ("Cy adores me. Bob loathes Cy.", "cy loves ann: false, bob hates cy: true"),
        ("I don’t love Cy.", ""),
        ("Do you hate Cy?", ""),
        ("I love cheese.", ""),
    ] {
        let mut stage = cottage();
        stage.tell(stage.the("ann"), "cy").unwrap();
        assert!(stage.does("ann", &format!("Speak(bob, \"{line}\")")));
        let claims = stage.claims(stage.the("bob")).iter();
        let claims = claims.map(|it| {
            format!("{} {} {}: {}", it.who, it.passion.as_str(), it.toward, stage.is_true(it))
        });
        assert_eq!(claims.collect::<Vec<_>>().join(", "), expected, "{line}");
        assert!(stage.claims(stage.the("cy")).is_empty());
    }
}

#[test]
fn what_is_read_is_known_to_the_reader_alone() {
    let mut stage = cottage();
    stage.tell(stage.the("ann"), "cy").unwrap();
    assert!(stage.does("ann", "Use(note)"));
    assert_eq!(
        (stage.belief("ann", "bob", "hates"), stage.heard("bob")),
        (Some("cy".into()), vec!["Used".into()])
    );
}

#[test]
fn naming_a_thing_tells_the_listener_where_it_is() {
    let mut stage = cottage();
    stage.tell(stage.the("cy"), "ann").unwrap();
    assert!(stage.does("cy", "Speak(ann, \"Fetch the cheese, you fool.\")"));
    let spoke = stage.tick_for(stage.the("ann")).events.pop().unwrap();
    assert_eq!(spoke.get("thing"), Some(&"cheese".into()));
    assert_eq!(stage.feeling(stage.the("ann"), stage.the("cy")), -20);
    assert!(stage.does("ann", "Take(cheese)"));
}

#[test]
fn news_reaches_one_room_and_views_share_what_did_not_change() {
    let mut stage = cottage();
    let (bob, cy) = (stage.the("bob"), stage.the("cy"));
    let before = stage.tick_for(bob).state;
    stage.tick_for(cy);
    assert!(stage.does("ann", "Walk([9, 4])"));
    assert!(stage.news(bob).changed && !stage.news(cy).any());
    let pairs = before.entities().iter().zip(stage.view(bob).entities());
    let changed: Vec<&str> =
        pairs.filter(|(a, b)| !Arc::ptr_eq(a, b)).map(|(a, _)| a.id.as_str()).collect();
    assert_eq!(changed, ["ann"]);
}
