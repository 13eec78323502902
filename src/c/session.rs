//! Sessions: whatever runs in one game and answers its requests.

use std::{
    ffi::c_char,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    thread,
};

use serde_json::json;

use super::{
    PlayactAnswer, PlayactCast, PlayactDrama, PlayactLibrary, PlayactStory, RequestHandler,
    boundary::{CallError, create, free, guarded, handle, perform, text},
};
use crate::{
    embed::DramaManager,
    messages::{self, AgentsSession, CastSession, DramaSession, StorySession, TraceSession},
};

/// A runtime, a troupe, a mediator, a drama manager or a recorder.
pub struct PlayactSession {
    handler: Mutex<Box<dyn RequestHandler>>,
    /// Set by a panic in thinking ahead, which holds no lock that it could poison.
    is_broken: AtomicBool,
    /// The flag of the calls under way. Cancelling sets it, and leaves a new one for later calls.
    cancel: Mutex<Arc<AtomicBool>>,
}

struct BreaksOnPanic<'a>(&'a AtomicBool);

impl Drop for BreaksOnPanic<'_> {
    fn drop(&mut self) {
        self.0.fetch_or(thread::panicking(), SeqCst);
    }
}

impl PlayactSession {
    pub fn new(handler: impl RequestHandler + 'static) -> Self {
        Self {
            handler: Mutex::new(Box::new(handler)),
            is_broken: false.into(),
            cancel: Mutex::default(),
        }
    }

    fn handler(&self) -> Result<MutexGuard<'_, Box<dyn RequestHandler>>, CallError> {
        let sound = self.handler.lock().ok().filter(|_| !self.is_broken.load(SeqCst));
        sound.ok_or_else(|| {
            CallError::broken("an earlier fault in Playact broke this session; make a new one")
        })
    }

    fn cancel(&self) -> MutexGuard<'_, Arc<AtomicBool>> {
        self.cancel.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn ask(&self, request: &str) -> Result<PlayactAnswer, CallError> {
        let cancel = self.cancel().clone();
        Ok(PlayactAnswer::new(self.handler()?.respond(messages::trimmed(request)?, &cancel)?))
    }

    fn ask_about_save(&self, request: &serde_json::Value) -> Result<PlayactAnswer, CallError> {
        let saves = self.handler()?.saves();
        if saves {
            self.ask(&request.to_string())
        } else {
            Err(CallError::bad_argument("a recorder has no save"))
        }
    }

    fn think(&self) -> Result<bool, CallError> {
        let cancel = self.cancel().clone();
        let planning = self.handler()?.planning().map_err(CallError::bad_argument)?;
        let _watch = BreaksOnPanic(&self.is_broken);
        Ok(planning.is_some_and(|planning| planning.step(&cancel)))
    }
}

/// A session that runs agents on goals. The seed settles the choices that are left to chance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_runtime_new(
    library: *const PlayactLibrary,
    seed: u64,
) -> *mut PlayactSession {
    create(|| {
        Ok(PlayactSession::new(AgentsSession::new(
            &unsafe { handle(library, "library") }?.library.0,
            seed,
        )))
    })
}

/// A session that runs a cast's characters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_troupe_new(
    cast: *const PlayactCast,
    seed: u64,
) -> *mut PlayactSession {
    create(|| {
        Ok(PlayactSession::new(CastSession::new(&unsafe { handle(cast, "cast") }?.cast, seed)))
    })
}

/// A session that keeps a story's ending within reach, whatever the player does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_mediator_new(story: *const PlayactStory) -> *mut PlayactSession {
    create(|| Ok(PlayactSession::new(StorySession::new(&unsafe { handle(story, "story") }?.story))))
}

/// A session that manages a drama by the text that `playact drama compile` wrote.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_manager_with_policy(
    drama: *const PlayactDrama,
    policy: *const c_char,
) -> *mut PlayactSession {
    create(|| {
        let (drama, policy) = unsafe { (&handle(drama, "drama")?.drama, text(policy, "policy")?) };
        Ok(PlayactSession::new(DramaSession::new(DramaManager::with_policy(drama, policy)?)))
    })
}

/// A session that manages a drama by search, playing out about `budget` plot points for each
/// decision. The commands use 30000. It rehearses first, which can take seconds: make it once, and
/// ask it to restart.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_manager_with_search(
    drama: *const PlayactDrama,
    budget: u64,
) -> *mut PlayactSession {
    create(|| {
        let drama = &unsafe { handle(drama, "drama") }?.drama;
        Ok(PlayactSession::new(DramaSession::new(DramaManager::with_search(drama, budget))))
    })
}

/// A session that records one demonstration of the game that has this name in its game file. Its
/// requests are a trace's entries. It answers each with {"append": text}, which the caller adds to
/// the end of the trace's file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_recorder_new(game: *const c_char) -> *mut PlayactSession {
    create(|| Ok(PlayactSession::new(TraceSession::new(unsafe { text(game, "game") }?))))
}

/// Answers a request, which is a JSON object as in the line protocol and may have line breaks. A
/// request that is refused fails, and changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_ask(
    session: *mut PlayactSession,
    request: *const c_char,
) -> *mut PlayactAnswer {
    create(|| unsafe { handle(session.cast_const(), "session")?.ask(text(request, "request")?) })
}

/// Answers {"saved": text to keep in the game's own save}. Any session but a recorder can be saved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_save(session: *mut PlayactSession) -> *mut PlayactAnswer {
    create(|| {
        unsafe { handle(session.cast_const(), "session") }?.ask_about_save(&json!({"save": {}}))
    })
}

/// Goes on from such a text, in any session of the same kind and content. Returns PLAYACT_OK or the
/// error's code.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_restore(
    session: *mut PlayactSession,
    saved: *const c_char,
) -> i32 {
    perform(|| {
        let (session, saved) =
            unsafe { (handle(session.cast_const(), "session")?, text(saved, "saved")?) };
        session.ask_about_save(&json!({"restore": saved})).map(drop)
    })
}

/// Has a mediator make one decision ahead of time: a plan, or its ruling on something that the
/// player may do next. Returns 1 if there was one to make, 0 if there is none until the story moves
/// on, and -1 on failure. It holds up no other call while it searches, so a thread of the game's
/// own can call it over and over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_think(mediator: *mut PlayactSession) -> i32 {
    guarded(|| unsafe { handle(mediator.cast_const(), "mediator") }?.think()).map_or(-1, i32::from)
}

/// Cuts short the searches that other threads have under way in a mediator, without waiting for
/// them. Later calls, and other kinds of session, are not affected. Returns PLAYACT_OK or the
/// error's code.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_cancel(session: *mut PlayactSession) -> i32 {
    perform(|| {
        let session = unsafe { handle(session.cast_const(), "session") }?;
        std::mem::take(&mut *session.cancel()).store(true, SeqCst);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_session_free(session: *mut PlayactSession) {
    unsafe { free(session) }
}
