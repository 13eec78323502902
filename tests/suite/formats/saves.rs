//! A frozen save goes on as the run that it was taken from did. None of these runs leaves anything to chance.

use std::sync::atomic::AtomicBool;

use playact::{Cast, Mediator, Ruling, Troupe};
use serde_json::json;

use super::{
    fixture::{assert_kept, conversation, frozen, frozen_folder},
    rewriting::story,
};
use crate::program::{assert_mentions, feed};

#[track_caller]
fn check(command: &str, save: &str) {
    let (requests, replies): (Vec<_>, Vec<_>) =
        conversation(&format!("{save}.lines")).into_iter().unzip();
    let restore = json!({"restore": frozen(&format!("{save}.json"))});
    let lines: String = [restore].iter().chain(&requests).map(|line| format!("{line}\n")).collect();
    let mut answers = feed(&frozen_folder(), command, lines).answers();
    assert_eq!(answers.remove(0)["error"], json!(null));
    assert_kept(&replies.into(), &answers.into(), save);
}

/// One agent is in a pause, one has greeted a guest whom it must not greet again, and one is at its second try.
#[test]
fn agents_go_on() {
    check("serve library-1.json --stdio", "save-1");
}

/// One character's work was interrupted by a greeting, and another cue waits for that to end.
#[test]
fn characters_go_on() {
    check("serve cast-1.json --stdio", "troupe-1");
}

/// One agent has failed, and another was started and has yet to see a tick.
#[test]
fn agents_go_on_between_a_start_and_its_first_tick() {
    check("serve library-1.json --stdio", "save-1.failed");
}

/// Two characters are in a conversation, and a third has been cast and has yet to appear.
#[test]
fn partners_go_on() {
    check("serve cast-1.json --stdio", "troupe-1.chatting");
}

/// A denial is to run out after two more plot points.
#[test]
fn a_drama_goes_on() {
    check("serve drama-1.json --policy policy-1.json --stdio", "drama-save-1");
}

#[test]
fn characters_outlast_the_tuning_of_their_roles_but_not_other_behaviors() {
    let restored = |from: &str, to: &str| {
        let cast = frozen("cast-1.json");
        assert!(cast.contains(from));
        Troupe::new(&Cast::from_json(&cast.replace(from, to)).unwrap())
            .restore(&frozen("troupe-1.json"))
    };
    for (from, to) in [
        ("Works, and chats.", "Toils."),
        ("\"rate\": 0.5", "\"rate\": 2"),
        ("Good morning", "Hail"),
    ] {
        assert_eq!(restored(from, to), Ok(()), "{from}");
    }
    for (from, to) in
        [("\"Shelter\"", "\"Hide\""), ("\"priority\": 2", "\"priority\": 1"), ("worry", "dread")]
    {
        assert_mentions(&restored(from, to).unwrap_err().to_string(), &["other roles"]);
    }
}

/// The marrow has been picked, and eating it has failed in a way that lasts.
#[test]
fn a_story_goes_on() {
    let mut mediator = Mediator::new(&story());
    mediator.restore(&frozen("mediator-1.json")).unwrap();
    assert_eq!(mediator.plan().unwrap(), ["(show ann marrow)", "(award bo marrow)"]);
    let mut rule = |action| mediator.decide(action, &AtomicBool::new(false)).unwrap();
    assert_eq!(rule("(pick ann marrow)").ruling, Ruling::Impossible);
    assert_eq!(rule("(show ann marrow)").ruling, Ruling::Allow);
    // It could do no harm by now, so only the failure that was saved stops it.
    assert_eq!(rule("(eat ann marrow)").happened.unwrap(), "(find-it-sour ann marrow)");
    assert_eq!(mediator.cues(), ["(award bo marrow)"]);

    // In version 2, Bo is a player too.
    mediator.restore(&frozen("mediator-2.json")).unwrap();
    assert_eq!(mediator.players(), ["bo", "ann"]);
    mediator.observe("(show ann marrow)").unwrap();
    assert!(mediator.cues().is_empty() && mediator.choices().contains(&"(award bo marrow)".into()));
}
