//! The C functions with Rust's text, and handles that free themselves.

use std::{
    ffi::{CStr, CString, c_char},
    fs,
    path::Path,
};

use playact::internal::c::*;
use serde_json::{Value as Json, json};

pub use crate::outside::fixture::{action, entry, library_json, start, tick};

pub fn c(text: impl ToString) -> CString {
    CString::new(text.to_string()).unwrap()
}

pub fn asset(name: &str) -> CString {
    c(fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("assets").join(name)).unwrap())
}

pub fn lent(text: *const c_char) -> Option<String> {
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_str().unwrap().into())
}

pub fn last_error() -> String {
    lent(playact_last_error()).unwrap()
}

#[track_caller]
pub fn assert_failed(failed: bool, code: i32, words: &str) {
    assert!(failed, "the call succeeded");
    assert!(last_error().contains(words), "{}", last_error());
    assert_eq!(playact_last_error_code(), code);
}

/// Reads and frees an answer.
#[track_caller]
pub fn taken(answer: *mut PlayactAnswer) -> Json {
    assert!(!answer.is_null(), "{}", last_error());
    let text = lent(unsafe { playact_answer_text(answer, c"".as_ptr()) }).unwrap();
    unsafe { playact_answer_free(answer) };
    serde_json::from_str(&text).unwrap()
}

pub struct Session(*mut PlayactSession);

// As the header promises.
unsafe impl Sync for Session {}

impl Session {
    #[track_caller]
    pub fn new(session: *mut PlayactSession) -> Self {
        assert!(!session.is_null(), "{}", last_error());
        Self(session)
    }

    pub fn raw(&self) -> *mut PlayactSession {
        self.0
    }

    pub fn answer(&self, request: impl ToString) -> *mut PlayactAnswer {
        unsafe { playact_ask(self.0, c(request).as_ptr()) }
    }

    #[track_caller]
    pub fn ask(&self, request: impl ToString) -> Json {
        taken(self.answer(request))
    }

    #[track_caller]
    pub fn refuses(&self, request: impl ToString, words: &str) {
        assert_failed(self.answer(request).is_null(), PLAYACT_REFUSED, words);
    }

    pub fn inspect(&self) -> Json {
        self.ask(json!({"inspect": {}}))
    }

    pub fn think(&self) -> i32 {
        unsafe { playact_think(self.0) }
    }

    #[track_caller]
    pub fn restore_from(&self, other: &Self) {
        let saved = c(taken(unsafe { playact_save(other.0) })["saved"].as_str().unwrap());
        assert_eq!(
            unsafe { playact_restore(self.0, saved.as_ptr()) },
            PLAYACT_OK,
            "{}",
            last_error()
        );
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        unsafe { playact_session_free(self.0) }
    }
}

/// Like the other sessions here, it outlives the handle that it was made from.
pub fn runtime() -> Session {
    unsafe {
        let library = playact_library_read(c(library_json()).as_ptr());
        let runtime = Session::new(playact_runtime_new(library, 0));
        playact_library_free(library);
        runtime
    }
}

pub fn cast(goal: &str) -> *mut PlayactCast {
    let farmer = json!({
        "name": "Farmer",
        "options": [{"name": "crop", "type": "entity"}],
        "motives": [{"name": "worry", "start": 20, "rate": 0.5}],
        "behaviors": [{"name": "Tend", "goals": [goal]}],
    });
    let cast = json!({"roles": [farmer], "parts": [{"actor": "ann", "role": "Farmer", "options": {"crop": "bean"}}]});
    let file = json!({"format": "playact-cast/1", "cast": cast, "library": library_json()});
    let cast = unsafe { playact_cast_read(c(file).as_ptr()) };
    assert!(!cast.is_null(), "{}", last_error());
    cast
}

pub fn troupe() -> Session {
    let cast = cast("Tend(crop)");
    let troupe = Session::new(unsafe { playact_troupe_new(cast, 0) });
    unsafe { playact_cast_free(cast) };
    troupe
}

pub fn island() -> *mut PlayactStory {
    let [story, domain, problem] = ["island.story.json", "domain.pddl", "problem.pddl"]
        .map(|name| asset(&format!("stories/island/{name}")));
    unsafe { playact_story_read(story.as_ptr(), domain.as_ptr(), problem.as_ptr()) }
}

pub fn mediator() -> Session {
    let story = island();
    let mediator = Session::new(unsafe { playact_mediator_new(story) });
    unsafe { playact_story_free(story) };
    mediator
}

/// It hides the key as soon as it can.
pub fn manager() -> Session {
    let policy = json!({"format": "playact-policy/1", "drama": "dungeon-small", "nodes": [{"do": ["hide_key"]}]});
    unsafe {
        let drama = playact_drama_read(asset("dramas/dungeon-small.drama.json").as_ptr());
        let manager = Session::new(playact_manager_with_policy(drama, c(policy).as_ptr()));
        playact_drama_free(drama);
        manager
    }
}
