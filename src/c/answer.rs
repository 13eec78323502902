//! Answers, which a program without a JSON library can read too.

use std::{
    collections::HashMap,
    ffi::{CString, c_char},
    ptr,
    sync::{Mutex, OnceLock, PoisonError},
};

use serde_json::Value as Json;

use super::boundary::{CallError, free, guarded, handle, text};
use crate::game::Error;

/// A JSON object that Playact answered with.
pub struct PlayactAnswer {
    whole: CString,
    /// Only once a part is asked for, since most engines parse the whole themselves.
    parsed: OnceLock<Json>,
    /// The texts that were lent out, by path. Their bytes stay in place when the map grows.
    lent: Mutex<HashMap<String, CString>>,
}

impl PlayactAnswer {
    pub(super) fn new(json: String) -> Self {
        // JSON has no bare NUL.
        Self {
            whole: CString::new(json).unwrap_or_default(),
            parsed: OnceLock::new(),
            lent: Mutex::default(),
        }
    }

    fn part(&self, path: &str) -> Option<&Json> {
        let parsed = self
            .parsed
            .get_or_init(|| serde_json::from_slice(self.whole.as_bytes()).unwrap_or_default());
        parsed.pointer(path).filter(|part| !part.is_null())
    }

    fn lend(&self, path: &str) -> Result<*const c_char, CallError> {
        if path.is_empty() {
            return Ok(self.whole.as_ptr());
        }
        let mut lent = self.lent.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(text) = lent.get(path) {
            return Ok(text.as_ptr());
        }
        let part = self.part(path).ok_or_else(|| lacks("nothing", path))?;
        let text = CString::new(part.as_str().map_or_else(|| part.to_string(), String::from));
        let text = text.map_err(|_| lacks("text with a NUL in it", path))?;
        Ok(lent.entry(path.into()).or_insert(text).as_ptr())
    }
}

fn lacks(what: &str, path: &str) -> CallError {
    let hint = if path.is_empty() || path.starts_with('/') { "" } else { "; a path starts with /" };
    Error::new(format!("the answer has {what} at \"{path}\"{hint}")).into()
}

/// The part of an answer at a path, which is a JSON pointer such as "/actions/0/name". A string is
/// given as its own text, and anything else as JSON, so the path "" gives the whole answer. The
/// text is valid until the answer is freed. Fails if there is nothing at the path, or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_answer_text(
    answer: *const PlayactAnswer,
    path: *const c_char,
) -> *const c_char {
    guarded(|| unsafe { handle(answer, "answer")?.lend(text(path, "path")?) })
        .unwrap_or(ptr::null())
}

/// The number at a path, whatever the C locale, with 1 and 0 for true and false. Fails with NaN if
/// there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_answer_number(
    answer: *const PlayactAnswer,
    path: *const c_char,
) -> f64 {
    let number = guarded(|| {
        let (answer, path) = unsafe { (handle(answer, "answer")?, text(path, "path")?) };
        let number = answer
            .part(path)
            .and_then(|part| part.as_f64().or_else(|| part.as_bool().map(f64::from)));
        number.ok_or_else(|| lacks("no number", path))
    });
    number.unwrap_or(f64::NAN)
}

/// The length of the list at a path. It is 0 if there is none, since answers leave some empty lists
/// out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_answer_count(
    answer: *const PlayactAnswer,
    path: *const c_char,
) -> usize {
    let count = guarded(|| {
        let (answer, path) = unsafe { (handle(answer, "answer")?, text(path, "path")?) };
        Ok(answer.part(path).and_then(Json::as_array).map_or(0, Vec::len))
    });
    count.unwrap_or(0)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn playact_answer_free(answer: *mut PlayactAnswer) {
    unsafe { free(answer) }
}
