use std::{
    ptr::{null, null_mut},
    sync::{
        atomic::{AtomicBool, Ordering::SeqCst},
        mpsc,
    },
    thread,
};

use playact::{Error, internal::c::*};
use serde_json::json;

use super::fixture::*;

/// Answers with the request, unless that tells it to panic or to wait until it is cancelled.
struct FakeHandler(mpsc::Sender<()>);

impl RequestHandler for FakeHandler {
    fn respond(&mut self, request: &str, cancel: &AtomicBool) -> Result<String, Error> {
        assert!(!request.contains("panic"), "the puppet\0fell");
        if request.contains("wait") {
            self.0.send(()).unwrap();
            while !cancel.load(SeqCst) {
                thread::yield_now();
            }
        }
        Ok(request.into())
    }
}

fn puppet() -> (Session, mpsc::Receiver<()>) {
    let (waits, waiting) = mpsc::channel();
    (Session::new(Box::into_raw(Box::new(PlayactSession::new(FakeHandler(waits))))), waiting)
}

#[test]
fn the_version_is_the_package_s() {
    assert_eq!(lent(playact_version()).unwrap(), env!("CARGO_PKG_VERSION"));
}

#[test]
fn every_function_refuses_null() {
    let (session, text) = (runtime(), c"{}".as_ptr());
    let check = |failed, argument: &str| {
        assert_failed(failed, PLAYACT_BAD_ARGUMENT, &format!("`{argument}` is null"))
    };
    unsafe {
        check(playact_library_read(null()).is_null(), "json");
        check(playact_library_about(null()).is_null(), "library");
        check(playact_cast_read(null()).is_null(), "json");
        check(playact_cast_about(null()).is_null(), "cast");
        check(playact_story_read(text, text, null()).is_null(), "problem");
        check(playact_cast_library(null()).is_null(), "cast");
        check(playact_story_about(null()).is_null(), "story");
        check(playact_drama_read(null()).is_null(), "json");
        check(playact_story_describe(null(), text).is_null(), "story");
        check(playact_runtime_new(null(), 0).is_null(), "library");
        check(playact_troupe_new(null(), 0).is_null(), "cast");
        check(playact_manager_with_policy(null(), text).is_null(), "drama");
        check(playact_mediator_new(null()).is_null(), "story");
        check(playact_manager_with_search(null(), 1).is_null(), "drama");
        check(playact_recorder_new(null()).is_null(), "game");
        check(playact_ask(null_mut(), text).is_null(), "session");
        check(playact_ask(session.raw(), null()).is_null(), "request");
        check(playact_save(null_mut()).is_null(), "session");
        check(playact_restore(session.raw(), null()) == PLAYACT_BAD_ARGUMENT, "saved");
        check(playact_think(null_mut()) == -1, "mediator");
        check(playact_answer_text(null(), text).is_null(), "answer");
        check(playact_cancel(null_mut()) == PLAYACT_BAD_ARGUMENT, "session");
        check(playact_answer_number(null(), text).is_nan(), "answer");
        check(playact_answer_count(null(), text) == 0, "answer");
        playact_library_free(null_mut());
        playact_cast_free(null_mut());
        playact_story_free(null_mut());
        playact_drama_free(null_mut());
        playact_session_free(null_mut());
        playact_answer_free(null_mut());
    }
}

#[test]
fn bad_text_and_the_wrong_kind_are_errors() {
    let session = runtime();
    unsafe {
        assert_failed(
            playact_recorder_new(c"caf\xe9".as_ptr()).is_null(),
            PLAYACT_BAD_ARGUMENT,
            "at byte 4",
        );
        assert_failed(
            playact_cast_read(c(library_json()).as_ptr()).is_null(),
            PLAYACT_REFUSED,
            "Playact library",
        );
        assert_failed(
            playact_restore(session.raw(), c"{}".as_ptr()) == PLAYACT_REFUSED,
            PLAYACT_REFUSED,
            "save",
        );
    }
    assert_failed(session.think() == -1, PLAYACT_BAD_ARGUMENT, "only a mediator");
}

#[test]
fn a_panic_is_an_error_and_breaks_only_its_session() {
    let ((broken, _), (sound, _)) = (puppet(), puppet());
    assert_failed(
        broken.answer(json!({"panic": 1})).is_null(),
        PLAYACT_BROKEN,
        "the puppet\\u0000fell",
    );
    assert_failed(broken.answer("{}").is_null(), PLAYACT_BROKEN, "an earlier fault");
    assert_failed(broken.think() == -1, PLAYACT_BROKEN, "an earlier fault");
    assert_eq!(sound.ask("{}"), json!({}));
}

#[test]
fn a_cancel_reaches_a_call_on_another_thread() {
    let (session, waiting) = puppet();
    thread::scope(|scope| {
        let call = scope.spawn(|| session.ask(json!({"wait": 1})));
        waiting.recv().unwrap();
        assert_eq!(unsafe { playact_cancel(session.raw()) }, PLAYACT_OK);
        assert_eq!(call.join().unwrap(), json!({"wait": 1}));
    });
}

#[test]
fn threads_share_a_session_and_keep_their_own_errors() {
    let session = runtime();
    thread::scope(|scope| {
        for name in ["ann", "bob", "cy", "di"] {
            let session = &session;
            scope.spawn(move || {
                assert_eq!((last_error(), playact_last_error_code()), (String::new(), PLAYACT_OK));
                session.refuses(json!({"stop": {"name": name}}), name);
                session
                    .ask(json!({"start": {"name": name, "goal": "Harvest()", "actors": [name]}}));
                assert!(last_error().contains(name));
            });
        }
    });
    assert_eq!(session.inspect()["agents"].as_object().unwrap().len(), 4);
}

#[test]
fn an_answer_is_read_by_paths() {
    let answer = puppet()
        .0
        .answer(json!({"list": [{"name": "Żółw \"1\""}, 2.5, true], "none": null, "nul": "a\0b"}));
    unsafe {
        let text = |path: &str| playact_answer_text(answer, c(path).as_ptr());
        let number = |path: &str| playact_answer_number(answer, c(path).as_ptr());
        let count = |path: &str| playact_answer_count(answer, c(path).as_ptr());
        let name = text("/list/0/name");
        assert_eq!(lent(text("/list/0")).unwrap(), r#"{"name":"Żółw \"1\""}"#);
        assert_eq!(
            [lent(text("/list/1")).unwrap(), lent(text("/list/2")).unwrap()],
            ["2.5", "true"]
        );
        assert_eq!(
            ([number("/list/1"), number("/list/2")], [count("/list"), count("/other")]),
            ([2.5, 1.0], [3, 0])
        );
        assert_failed(text("/none").is_null(), PLAYACT_REFUSED, "nothing at \"/none\"");
        assert_failed(text("list").is_null(), PLAYACT_REFUSED, "a path starts with /");
        assert_failed(text("/nul").is_null(), PLAYACT_REFUSED, "NUL");
        assert_failed(number("/list").is_nan(), PLAYACT_REFUSED, "no number");
        assert_eq!(lent(name).unwrap(), "Żółw \"1\"");
        playact_answer_free(answer);
    }
}
