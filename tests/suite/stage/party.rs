//! The engagement party, played as Julian with everyone else in their role.

use std::sync::Arc;

use playact::internal::sandbox::{
    casting,
    stage::{Destination, Ensemble, EventKind, Layer, mystery},
};

use super::fixture::{Play, action};

fn party() -> Ensemble {
    let (scene, library) = (mystery::scene().unwrap(), Arc::new(mystery::library().unwrap()));
    let mut party = Ensemble::new(&scene, library, 0, |_| Layer::Role).unwrap();
    party.hand_to_player(party.stage.the("julian")).unwrap();
    party
}

/// Has Julian do something, and gives the first thing that is then said or given to him by `other`.
#[track_caller]
fn answer(party: &mut Ensemble, other: &str, call: &str) -> String {
    party.stage.act(&action("julian", call)).unwrap();
    for _ in 0..900 {
        party.step();
        let events =
            party.stage.events().iter().filter(|_| !party.stage.is_busy(party.stage.the("julian")));
        let mut own = events
            .filter(|it| it.by.as_deref() == Some(other) && it.to.as_deref() == Some("julian"));
        if let Some(event) = own.next() {
            return event
                .text
                .as_ref()
                .map_or_else(|| party.stage.narrate(event), ToString::to_string);
        }
    }
    panic!("{other} never answers {call}");
}

#[track_caller]
fn ask(party: &mut Ensemble, other: &str, line: &str) -> String {
    answer(party, other, &format!("Speak({other}, \"{line}\")"))
}

#[test]
fn the_cast_has_no_fault() {
    let faults = casting::faults(&mystery::scene().unwrap(), &mystery::library().unwrap());
    assert!(faults.is_empty(), "{faults:?}");
}

#[test]
fn a_guest_answers_lines_that_are_only_like_the_examples() {
    let start = party();
    for (other, line, expected) in [
        ("beatrice", "Hi there!", "Good evening, Julian."),
        ("beatrice", "And who might you be?", "Allow me, Julian. My name is Beatrice."),
        (
            "beatrice",
            "Tell me, whom do you really love?",
            "Can you keep a secret, Julian? I love Edmund.",
        ),
        (
            "beatrice",
            "Is there anybody here that you dislike?",
            "Between ourselves, Julian, I hate Clara.",
        ),
        ("beatrice", "Heard any good gosip?", "They smile for show. Edmund hates Julian."),
        ("beatrice", "Could you bring me the cake?", "Beatrice gave the cake to Julian."),
        ("beatrice", "What an idiot.", "You are a fool, Julian, and the whole house knows it."),
        (
            "beatrice",
            "Trains run on coal.",
            "I do not follow. Ask me whom I love or hate, or for gossip.",
        ),
        ("clara", "Who do you love?", "Do you truly not know? I love you."),
        ("edmund", "Who do you love?", "I would not tell you of all people."),
        ("edmund", "Who do you hate?", "You ask me that? I hate you."),
    ] {
        assert_eq!(ask(&mut start.clone(), other, line), expected, "{line}");
    }
}

#[test]
fn talk_uncovers_the_hidden_loves_and_hatreds() {
    let mut party = party();
    let julian = party.stage.the("julian");
    assert_eq!(party.stage.secrets(julian), (0, 10));
    for other in ["beatrice", "clara", "edmund", "ambrose", "finch"] {
        for line in ["Who do you love?", "Who do you hate?", "Any gossip?"] {
            ask(&mut party, other, line);
        }
    }
    assert_eq!(party.stage.secrets(julian), (10, 10), "{:#?}", party.stage.claims(julian));
    assert_eq!(party.stage.belief("julian", "finch", "hates"), Some("ambrose".into()));
}

#[test]
fn an_insult_shuts_a_mouth_and_a_blow_is_returned() {
    let mut party = party();
    ask(&mut party, "finch", "You fool.");
    assert_eq!(ask(&mut party, "finch", "Who do you love?"), "I would not tell you of all people.");
    answer(&mut party, "finch", "Strike(finch)");
    for _ in 0..100 {
        party.step();
    }
    assert_eq!(party.stage.truth("julian", "health"), 2.into());
}

#[test]
fn a_murder_raises_the_alarm_among_those_who_see_it() {
    let mut party = party();
    party.stage.put("carving_knife", Destination::Inside("julian".into())).unwrap();
    party.stage.put("julian", Destination::At([15, 5])).unwrap();
    party.stage.act(&action("julian", "Strike(edmund)")).unwrap();
    let mut cries = Vec::new();
    for _ in 0..60 {
        party.step();
        cries.extend(
            party
                .stage
                .events()
                .iter()
                .filter(|it| it.kind == EventKind::Spoke)
                .map(|it| party.stage.narrate(it)),
        );
    }
    cries.retain(|cry| cry.contains("Murder"));
    assert_eq!(cries, ["Clara: “Murder! Somebody help Edmund!”"]);
}

#[test]
fn a_guest_who_is_taken_over_in_mid_action_does_what_the_player_says() {
    let mut party = party();
    let busy = loop {
        party.step();
        if let Some(who) = party.stage.characters().find(|who| party.stage.is_busy(*who)) {
            break who;
        }
    };
    let id = party.stage.id(busy).clone();
    party.hand_to_player(busy).unwrap();
    party.stage.act(&action(&id, "Animate(shrug)")).unwrap();
    for _ in 0..8 {
        party.step();
    }
    assert_eq!(
        [party.stage.truth(&id, "gesture"), party.stage.truth("julian", "player")],
        ["shrug".into(), false.into()]
    );
}

#[test]
fn left_alone_the_guests_mingle_and_the_player_stands_still() {
    let (mut party, mut kinds, mut speakers) =
        (party(), Vec::new(), std::collections::BTreeSet::new());
    for _ in 0..2500 {
        party.step();
        kinds.extend(party.stage.events().iter().map(|event| event.kind.clone()));
        speakers.extend(party.stage.events().iter().filter_map(|event| event.by.clone()));
    }
    assert!(
        [EventKind::Spoke, EventKind::Sat, EventKind::Entered]
            .iter()
            .all(|kind| kinds.contains(kind)),
        "{kinds:?}"
    );
    assert_eq!(Vec::from_iter(speakers), ["ambrose", "beatrice", "clara", "edmund", "finch"]);
}
