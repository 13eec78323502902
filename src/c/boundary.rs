//! What every function does at the boundary: check its arguments, catch a panic, and keep the error
//! for the caller.

use std::{
    any::Any,
    cell::RefCell,
    ffi::{CStr, CString, c_char},
    panic::{AssertUnwindSafe, catch_unwind},
    ptr,
};

use crate::game::Error;

/// No failure.
pub const PLAYACT_OK: i32 = 0;
/// An argument is null, is not UTF-8, or is a session of the wrong kind. Nothing has changed.
pub const PLAYACT_BAD_ARGUMENT: i32 = 1;
/// A file's text, a request or a path was refused, or a search was cancelled. Nothing has changed.
pub const PLAYACT_REFUSED: i32 = 2;
/// A fault in Playact itself. The session that had it fails every later call, and can still be
/// freed.
pub const PLAYACT_BROKEN: i32 = 3;

/// Why a call failed, as `playact_last_error` and `playact_last_error_code` tell it.
pub(super) struct CallError {
    code: i32,
    message: String,
}

impl CallError {
    pub fn bad_argument(message: impl Into<String>) -> Self {
        Self { code: PLAYACT_BAD_ARGUMENT, message: message.into() }
    }

    pub fn broken(message: impl Into<String>) -> Self {
        Self { code: PLAYACT_BROKEN, message: message.into() }
    }

    fn of_panic(payload: &(dyn Any + Send)) -> Self {
        let cause = payload
            .downcast_ref::<String>()
            .map(String::as_str)
            .or_else(|| payload.downcast_ref().copied());
        Self::broken(format!(
            "a fault in Playact itself: {}",
            cause.unwrap_or("its cause is unknown")
        ))
    }
}

impl From<Error> for CallError {
    fn from(error: Error) -> Self {
        Self { code: PLAYACT_REFUSED, message: error.to_string() }
    }
}

thread_local! {
    static LAST_ERROR: RefCell<(i32, CString)> = RefCell::default();
}

/// Why the last call that failed on this thread did, or "" if none has. The text is valid until
/// another call fails on this thread, or the thread ends. Its wording is for people, and may
/// change.
#[unsafe(no_mangle)]
pub extern "C" fn playact_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().1.as_ptr()).unwrap_or(c"".as_ptr())
}

/// The kind of that failure: one of the PLAYACT_ codes. Later versions may add codes.
#[unsafe(no_mangle)]
pub extern "C" fn playact_last_error_code() -> i32 {
    LAST_ERROR.try_with(|last| last.borrow().0).unwrap_or(PLAYACT_OK)
}

/// Runs a function's body. If it fails or panics, the error is kept and its code returned.
pub(super) fn guarded<T>(body: impl FnOnce() -> Result<T, CallError>) -> Result<T, i32> {
    // Only sessions change, and one that a panic leaves half changed is never used again.
    let result = catch_unwind(AssertUnwindSafe(body))
        .unwrap_or_else(|payload| Err(CallError::of_panic(&*payload)));
    result.map_err(|CallError { code, message }| {
        let message = CString::new(message.replace('\0', "\\u0000")).unwrap_or_default();
        // A thread that is ending has nowhere to keep it.
        let _ = LAST_ERROR.try_with(|last| last.replace((code, message)));
        code
    })
}

/// The body of a function that returns a new handle. C may use that on any thread.
pub(super) fn create<T: Send + Sync>(body: impl FnOnce() -> Result<T, CallError>) -> *mut T {
    guarded(body).map_or(ptr::null_mut(), |value| Box::into_raw(Box::new(value)))
}

/// The body of a function that returns a code.
pub(super) fn perform(body: impl FnOnce() -> Result<(), CallError>) -> i32 {
    guarded(body).err().unwrap_or(PLAYACT_OK)
}

/// # Safety
/// The handle is null or came from [`create`], and is not used again.
pub(super) unsafe fn free<T>(handle: *mut T) {
    if !handle.is_null() {
        perform(|| {
            drop(unsafe { Box::from_raw(handle) });
            Ok(())
        });
    }
}

/// # Safety
/// The handle is null or came from [`create`], and is not freed while the reference is in use.
pub(super) unsafe fn handle<'a, T>(handle: *const T, name: &str) -> Result<&'a T, CallError> {
    unsafe { handle.as_ref() }.ok_or_else(|| null(name))
}

/// # Safety
/// The text is null or ends with a NUL, and does not change while the reference is in use.
pub(super) unsafe fn text<'a>(text: *const c_char, name: &str) -> Result<&'a str, CallError> {
    if text.is_null() {
        return Err(null(name));
    }
    unsafe { CStr::from_ptr(text) }.to_str().map_err(|error| {
        CallError::bad_argument(format!(
            "the argument `{name}` is not UTF-8 text, at byte {}",
            error.valid_up_to() + 1
        ))
    })
}

fn null(name: &str) -> CallError {
    CallError::bad_argument(format!("the argument `{name}` is null"))
}
